"""The app, for ``solara run app.py``. ``ca-mesa app`` serves the same pages."""

from ca_mesa.ui.app import routes

__all__ = ["routes"]
