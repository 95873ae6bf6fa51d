"""A form's fields as the browser shows them, with each refusal in the form's own words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ca_mesa.domains import ParameterError
from ca_mesa.ui import typed
from ca_mesa.ui.addresses import Texts
from ca_mesa.ui.controls import Control
from ca_mesa.ui.forms import Form


@dataclass
class Field:
    name: str
    label: str
    text: str
    help: str = ""
    blank: str = ""
    stops: Sequence[float | str] = ()
    options: Sequence[tuple[str, str]] = ()
    group: str = ""
    is_changed: bool = True  # from the page's default
    is_own: bool = False  # on the right: it does not follow the left
    error: str = ""
    error_at: tuple[int, ...] = ()  # a cell of its table
    editor: dict[str, Any] = field(default_factory=dict)


def fields_of(form: Form, texts: Texts, p: Any, errors: Sequence[ParameterError]) -> list[Field]:
    """A field that was left empty shows the value that runs, if ``p`` does."""
    controls, declared = form.controls_for(texts), form.declared(texts)
    shown, running = {*form.applying(texts), *texts}, p.as_dict() if p else {}
    usuals, fields = form.usual(texts), {}
    for name, control in controls.items():
        if name not in shown:
            continue
        text, usual = texts.get(name, usuals[name]), usuals[name]
        options, is_changed = dict(control.options), text != usual
        if options:
            if text == "none" and running.get(name) in options:
                options[text] = f"{options[text]}: {options[running[name]].lower()}"
            options.setdefault(text, "Your own")
        else:
            if name in running and (name not in texts or text == "none"):
                text = typed.as_shown(running[name])
            text = "" if text == usual == "none" else text
        fields[name] = Field(
            name,
            control.label,
            text,
            f"{declared[name].help}.",
            control.blank,
            control.stops,
            list(options.items()),
            control.group,
            is_changed,
            editor=control.editor(text) if control.editor else {},
        )
    unknown = {name: Field(name, name[:40], texts[name]) for name in texts if name not in controls}
    fields = unknown | fields
    for error in errors:
        at = fields.get(error.field or "") or next(iter(fields.values()))
        at.error, at.error_at = _in_words(error, at, controls), error.index
    return list(fields.values())


def _in_words(error: ParameterError, at: Field, controls: Mapping[str, Control]) -> str:
    """With labels in place of the names that only Python and the command line use."""
    if at.name not in controls:
        return f"This page has no such setting; {error.reason.rpartition(': ')[2]}"

    def labelled(found: re.Match[str]) -> str:
        name, value = found[1], found[2]
        if name not in controls or (value is None and name.isalpha()):  # a plain word
            return found[0]
        label, options = f"“{controls[name].label}”", controls[name].options
        if value is None:
            return label
        return f"{label} at {options.get(value.strip(chr(39)), value).partition(':')[0]}"

    reason = error.reason if error.field == at.name else str(error)
    reason = re.sub(r"(\w+)(?:=('\w+'|[\d.,]*\d))?", labelled, reason).removesuffix(".")
    if error.index and "table" not in at.editor and "," in at.text:
        reason = f"number {error.index[0] + 1} in the list {reason}"
    return f"{reason[0].upper()}{reason[1:]}."
