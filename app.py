"""The app, for ``solara run app.py``. ``ca-mesa app`` serves the same page."""

from ca_mesa.ui.page import Page

__all__ = ["Page"]
