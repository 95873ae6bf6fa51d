"""A model's controls together: which of them apply, what an edit changes, and what runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ca_mesa.domains import ParameterError, as_text, check_names, refuse
from ca_mesa.parameters import SEED, Declaration, declarations
from ca_mesa.ui import typed, uploads
from ca_mesa.ui.addresses import Texts
from ca_mesa.ui.controls import MAX_AGENTS, MAX_LINKS, SET, UNSET, Control


@dataclass(frozen=True)
class Form:
    parameters: Any
    controls: Sequence[Control]
    size: str  # the parameter that counts agents
    check: Callable[[Any], None] = lambda _: None
    presets: Mapping[str, str] = field(default_factory=dict)  # words, and the query

    def declared(self, texts: Texts) -> Mapping[str, Declaration]:
        return declarations(self.parameters)

    def controls_for(self, texts: Texts) -> dict[str, Control]:
        return {control.name: control for control in self.controls}

    def unread(self, texts: Texts) -> set[str]:
        """Controls that do not apply, for reasons beyond their ``only_if``."""
        return set()

    def keywords(self, values: dict[str, Any]) -> dict[str, Any]:
        """The model's, from the controls' values."""
        return values

    def values_of(self, p: Any) -> dict[str, Any]:
        """The controls' values, from the model's parameters."""
        values, starting = p.as_dict(), (c.name for c in self.controls if c.start)
        values = {name: values[name] for name in (*p.changed(), *starting) if name in values}
        return values | ({} if isinstance(p.network, str) else {"network": uploads.keep(p.network)})

    def applying(self, texts: Texts) -> list[str]:
        """The names of the controls that have a bearing on the run."""
        controls, unread, usual = self.controls_for(texts), self.unread(texts), self.usual(texts)

        def applies(control: Control) -> bool:
            if control.only_if is None or control.name in unread:
                return control.name not in unread
            name, values = control.only_if
            text = texts.get(name, usual[name]).lower()
            is_met = text not in UNSET if values == SET else text in values
            return is_met and applies(controls[name])

        return [name for name, control in controls.items() if applies(control)]

    def usual(self, texts: Texts) -> Texts:
        """Each control's text where none is given."""
        controls, declared = self.controls_for(texts), self.declared(texts)
        return {n: c.start or typed.as_shown(declared[n].default) for n, c in controls.items()}

    def plain(self, texts: Texts) -> Texts:
        """In the order of the controls, with numbers in their plain form. Unknown names stay."""
        controls, declared = self.controls_for(texts), self.declared(texts)
        known = (name for name in controls if name in texts)
        return {n: controls[n].plain(texts[n], declared[n].domain) for n in known} | {
            name: text for name, text in texts.items() if name not in controls
        }

    def changed(self, given: Texts, changes: Texts, unused: Texts) -> tuple[Texts, Texts]:
        """The new texts, and those that are now unused. An empty text means the default.

        A value is put aside when its control ceases to apply, and returns with the control.
        """
        merged = {name: text for name, text in (unused | given | changes).items() if text}
        controls = self.controls_for(merged)
        for name, control in controls.items():
            if control.cleared_by in changes and name not in changes:
                menu = controls[control.cleared_by]
                if changes[menu.name] in menu.options:
                    merged.pop(name, None)
        aside = {*self.applying(given), *unused} - {*self.applying(merged), *changes}
        texts = {name: text for name, text in merged.items() if name not in aside}
        return self.plain(texts), {name: merged[name] for name in aside if name in merged}

    def read(self, given: Texts) -> tuple[Any, list[ParameterError]]:
        """The parameters, or None and what is wrong with each field."""
        controls, declared = self.controls_for(given), self.declared(given)
        starts = {name: controls[name].start for name in self.applying(given)}
        values, errors = {}, []
        for name, text in (starts | given).items():
            try:
                check_names([name], controls, "setting")
                if text is not None:
                    # With no seed, the run would draw one that the address does not hold.
                    domain = SEED if name == "run_seed" else declared[name].domain
                    values[name] = controls[name].value(text, domain)
            except ParameterError as error:
                error.field = name
                errors.append(error)
        try:
            return (None, errors) if errors else (self._within_limits(values), [])
        except ParameterError as error:
            return None, [error]

    def checked(self, given: Texts) -> Any:
        """The parameters, or the first ParameterError."""
        p, errors = self.read(given)
        if errors:
            raise errors[0]
        return p

    def texts_of(self, p: Any) -> Texts:
        """The settings that replay a run."""
        texts = {name: as_text(value) for name, value in self.values_of(p).items()}
        return {name: texts[name] for name in self.applying(texts) if name in texts}

    def _within_limits(self, values: dict[str, Any]) -> Any:
        n_agents = values.get(self.size) or 0
        if values.get("network") == "complete" and n_agents * (n_agents - 1) > MAX_LINKS:
            raise refuse(self.size, n_agents, f"must be at most {MAX_LINKS**0.5:.0f} if all link")
        if n_agents * (k := values.get("k") or 0) > MAX_LINKS and k < n_agents:
            reason = f"must be at most {MAX_LINKS // n_agents} with {self.size}={n_agents:,}"
            raise refuse("k", k, reason)
        p = self.parameters.checked(**self.keywords(values))
        if (n_agents := getattr(p, self.size)) > MAX_AGENTS:
            raise refuse("network", str(p.network), f"must have at most {MAX_AGENTS:,} nodes")
        if (n_links := p.n_links(n_agents)) > MAX_LINKS:
            name = next(n for n in ("deviator_k", "k", "network") if getattr(p, n, None))
            reason = f"makes {n_links:,} one-way links; the app takes {MAX_LINKS:,}"
            raise refuse(name, str(getattr(p, name)), reason)
        self.check(p)
        return p
