"""Settings as an address holds them: texts, which are checked, capped and shown as fields."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ca_mesa.domains import OneOf, ParameterError, as_text, check_names, refuse
from ca_mesa.networks.choice import NAMES
from ca_mesa.parameters import SEED, declarations
from ca_mesa.ui import uploads

Texts = dict[str, str]
RIGHT = "right."  # marks a setting of the second of two runs
SET, UNSET = ("any",), ("", "none", "0")  # for only_if
MAX_AGENTS, MAX_LINKS = 5000, 400_000
_LONGEST_TEXT = 100_000


@dataclass(frozen=True)
class Control:
    """The field for one parameter. Any allowed value may be typed; ``stops`` make a slider."""

    name: str
    label: str
    stops: Sequence[float] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    only_if: tuple[str, Sequence[str]] | None = None  # another control has one of these values
    start: str | None = None  # in place of the model's default
    most: float | None = None  # a cap below the model's own
    group: str = ""  # named groups start folded
    cleared_by: str = ""  # a change of that control makes this one's value meaningless
    editor: Callable[[str], dict[str, Any]] | None = None  # more for the field to show


@dataclass(frozen=True)
class Form:
    parameters: Any
    controls: Sequence[Control]
    size: str  # the parameter that counts agents
    check: Callable[[Any], None] = lambda _: None
    starts: Mapping[str, str] = field(default_factory=dict)
    presets: Mapping[str, str] = field(default_factory=dict)  # words, and the query

    def filled(self, given: Texts) -> Texts:
        """With the starting values of the controls that apply."""
        texts = dict(given)
        for control in self.controls:
            start = self.starts.get(control.name, control.start)
            if start is not None and self._applies(control, texts):
                texts.setdefault(control.name, start)
        return texts

    def changed(self, given: Texts, changes: Mapping[str, str]) -> Texts:
        """Without the older settings that no longer apply. An empty text means the default."""
        texts = {name: text for name, text in {**given, **changes}.items() if text}
        for control in self.controls:
            is_void = control.cleared_by in changes or not self._applies(
                control, self.filled(texts)
            )
            if is_void and control.name not in changes:
                texts.pop(control.name, None)
        return {c.name: texts[c.name] for c in self.controls if c.name in texts}

    def checked(self, given: Texts) -> Any:
        controls = {control.name: control for control in self.controls}
        check_names([name[:40] for name in given], controls, "setting")
        values = {name: self._value(controls[name], t) for name, t in self.filled(given).items()}
        p = self.parameters.checked(**values)
        n_agents = getattr(p, self.size)
        if n_agents > MAX_AGENTS:
            raise refuse(self.size, n_agents, f"must be at most {MAX_AGENTS:,} in the app")
        if (n_links := p.n_links(n_agents)) > MAX_LINKS:
            name = "k" if p.k else "network"
            reason = f"makes {n_links:,} one-way links; the app takes {MAX_LINKS:,}"
            raise refuse(name, p.k or str(p.network), reason)
        self.check(p)
        return p

    def texts_of(self, p: Any) -> Texts:
        """The settings that replay a run."""
        with_start = {c.name for c in self.controls if c.start is not None} | set(self.starts)
        values = {
            name: getattr(p, name) for name in {*p.changed(), *with_start} if hasattr(p, name)
        }
        if not isinstance(p.network, str):
            values["network"] = uploads.keep(p.network)
        return self.changed({name: as_text(value) for name, value in values.items()}, {})

    def fields(self, given: Texts, error: str = "", prefix: str = "") -> list[dict[str, Any]]:
        """What the browser shows. An error stands under the field that it names, or the first."""
        texts, declared = self.filled(given), declarations(self.parameters)
        shown = [c for c in self.controls if c.name in texts or self._applies(c, texts)]
        blamed = re.split(r"\W", error)[0]
        blamed = blamed if any(c.name == blamed for c in shown) else shown[0].name
        fields = []
        for control in shown:
            text = self._text(control.name, texts)
            options = dict(control.options)
            if options and text not in options:
                options[text] = "Your own"
            fields.append(
                {
                    "name": prefix + control.name,
                    "label": control.label,
                    "help": f"{declared[control.name].help}.",
                    "text": text,
                    "stops": list(control.stops),
                    "options": list(options.items()),
                    "group": control.group,
                    "error": error if control.name == blamed else "",
                    **(control.editor(text) if control.editor else {}),
                }
            )
        return fields

    def _text(self, name: str, texts: Texts) -> str:
        default = declarations(self.parameters)[name].default
        return texts.get(name, "" if default is None else as_text(default).removesuffix(".0"))

    def _applies(self, control: Control, texts: Texts) -> bool:
        if control.only_if is None:
            return True
        name, values = control.only_if
        other = next(other for other in self.controls if other.name == name)
        text = self._text(name, texts).lower()
        is_met = text not in UNSET if values == SET else text in values
        return is_met and self._applies(other, texts)

    def _value(self, control: Control, text: str) -> Any:
        name, domain = control.name, declarations(self.parameters)[control.name].domain
        if len(text) > _LONGEST_TEXT:
            raise refuse(name, text, f"must be at most {_LONGEST_TEXT:,} characters in the app")
        if name == "network" and text.startswith(uploads.PREFIX):
            return uploads.find(text)
        value = domain.parse(text)
        if name == "run_seed":  # none would draw one that the address does not hold
            return SEED.clean(name, value)
        if control.options and isinstance(value, str):  # so that no text is ever taken for a path
            return OneOf(tuple(control.options)).clean(name, value)
        if control.most is not None and isinstance(value, int | float) and value > control.most:
            raise refuse(name, value, f"must be at most {control.most:,} in the app")
        return value


def read_query(query: str) -> Texts:
    return {name: text.strip() for name, text in parse_qsl(query)}


def address(path: str, texts: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(texts, safe=',')}" if texts else path


def _network_editor(text: str) -> dict[str, Any]:
    try:
        network = uploads.find(text)
    except ParameterError:
        return {"upload": uploads.MAX_BYTES}
    return {"upload": uploads.MAX_BYTES, "remark": network.description}


def network_controls(only_if: tuple[str, Sequence[str]] | None = None) -> list[Control]:
    names = {name: name.replace("_", " ").capitalize() for name in NAMES}
    names |= {"regular": "Random, with k each", "ring": "Ring lattice"}
    return [
        Control("k", "Neighbours (k)", (0, 2, 4, 8, 16, 32, 64), only_if=("network", NAMES[:-1])),
        Control("network", "Network", options=names, only_if=only_if, editor=_network_editor),
        Control(
            "rewiring",
            "Share of links redrawn",
            (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
            only_if=("network", ("small_world", "communities")),
            start="0.1",
        ),
        Control(
            "n_communities",
            "Communities",
            (2, 3, 4, 5, 8, 10, 20),
            only_if=("network", ("communities",)),
            start="5",
            most=100,
        ),
    ]


def steps(least: float, most: float, step: float = 0.05) -> list[float]:
    return [round(least + i * step, 6) for i in range(round((most - least) / step) + 1)]
