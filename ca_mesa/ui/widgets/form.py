"""The settings, as native inputs that work by keyboard and report when an edit is finished."""

from collections.abc import Callable
from typing import Any

import solara


@solara.component_vue("form.vue", vuetify=False)
def Fields(
    sides: list[list[dict[str, Any]]],
    presets: list[str],
    event_edit: Callable[[list[str]], None],
    event_preset: Callable[[str], None],
    event_upload: Callable[..., None],
) -> None:
    """``sides`` holds the fields of one run, or of two."""
