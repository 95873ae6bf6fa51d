"""The rooms on the web: light pages and websockets, which use no Solara."""
