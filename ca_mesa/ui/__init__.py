"""The Solara app. A page is a form of settings and a scene; a scene is plain Python."""
