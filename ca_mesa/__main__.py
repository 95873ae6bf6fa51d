from ca_mesa.cli.main import main

if __name__ == "__main__":
    main()
