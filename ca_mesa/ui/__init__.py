"""The Solara app."""

from solara.server import settings

# However the app is started, Solara imports it before it would first report home.
settings.telemetry.mixpanel_enable = False
