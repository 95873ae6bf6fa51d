"""The two widgets that Solara lacks: a live screen, and a compact form."""
