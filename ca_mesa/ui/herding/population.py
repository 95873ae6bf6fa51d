"""Who follows which rule, as controls. A browser picks from a menu, and can name no file."""

import contextlib
import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

from ca_mesa.domains import OrNone, ParameterError, Real, refuse
from ca_mesa.herding.kinds import Kind
from ca_mesa.herding.library import LIBRARY
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.populations import STOCK, Mix, kind_made_by
from ca_mesa.parameters import Declaration, declarations
from ca_mesa.ui.addresses import Texts
from ca_mesa.ui.controls import UNSET, Control, in_words, steps
from ca_mesa.ui.forms import Form

MENU = "chooser_class"
_SHARE, _OWN = "share_of_", "own_"
_MIX = "Mix in other rules"
_ASSUMED = {
    "n_high": "They assume: high objects",
    "p_high": "They assume: pH",
    "p_low": "They assume: pL",
}
_own_classes: dict[str, type] = {}  # from the command line


def option_for(maker: Any) -> str:
    """The menu's option for a class or a library's name. A class of one's own joins the menu."""
    if isinstance(maker, str):
        return maker
    if not isinstance(maker, type):
        raise refuse(MENU, maker, "must be one class, or shares of classes, in the app")
    _own_classes[option := _OWN + kind_made_by(maker).name] = maker
    return option


class HerdingForm(Form):
    """Its controls depend on the rules that are in the run."""

    def declared(self, texts: Texts) -> Mapping[str, Declaration]:
        return _declared(_makers(texts), _options())

    def controls_for(self, texts: Texts) -> dict[str, Control]:
        controls, options = super().controls_for(texts), _options()
        if texts.get("qualities", "") not in UNSET:
            controls |= {n: dataclasses.replace(controls[n], label=w) for n, w in _ASSUMED.items()}
        menu, *shares = _menu_and_shares(options)
        every = menu, *_class_controls(_makers(texts)), *controls.values(), *shares
        return {control.name: control for control in every}

    def unread(self, texts: Texts) -> set[str]:
        kinds, unread = _kinds(_makers(texts)), set[str]()
        if not any(kind.has_confidence for kind in kinds):
            unread.add("certainty")
        if not any(kind.uses_trust for kind in kinds):
            unread |= {"rationality", "deviator_epsilon0"}
        if not any(kind.is_bayesian for kind in kinds):
            unread.add("head_start")
        if texts.get("qualities", "") not in UNSET and not any(k.uses_assumptions for k in kinds):
            unread |= set(_ASSUMED)
        return unread

    def keywords(self, values: dict[str, Any]) -> dict[str, Any]:
        """The rule of the menu takes those who are not mixed in."""
        main, given = values.get(MENU, STOCK), {n: values[n] for n in _shares() if values.get(n)}
        keywords = {name: value for name, value in values.items() if name not in _shares()}
        rest = round(1 - sum(given.values()), 9)
        for name in given:
            if _shares()[name] == main:
                raise refuse(name, given[name], "must be left out, since the rest follow this rule")
            if rest <= 0:
                raise refuse(name, given[name], "must, with the other shares, add up to under 1")
        mix = {_maker(_shares()[name]): share for name, share in given.items()}
        return keywords | {MENU: mix | {_maker(main): rest} if mix else _maker(main)}

    def values_of(self, p: Any) -> dict[str, Any]:
        values, given = super().values_of(p), p.chooser_class
        if isinstance(given, Mix):
            shares = {option_for(maker): share for maker, share in given.shares if share}
            main = max(shares, key=shares.__getitem__)
            values |= {_SHARE + option: shares[option] for option in shares if option != main}
            return values | {MENU: main}
        return values | ({} if given == STOCK else {MENU: option_for(given)})


def _options() -> tuple[str, ...]:
    return *_own_classes, *LIBRARY


def _shares() -> dict[str, str]:
    return {_SHARE + option: option for option in _options()}


def _maker(option: str) -> Any:
    return _own_classes.get(option, option)


def _makers(texts: Texts) -> tuple[Any, ...]:
    """Only what the menu offers: any other text could be a file's name."""
    main = texts.get(MENU, STOCK)
    others = (option for name, option in _shares().items() if texts.get(name, "") not in UNSET)
    options = main if main in _options() else STOCK, *others
    return tuple(dict.fromkeys(map(_maker, options)))


@functools.lru_cache(256)
def _kinds(makers: tuple[Any, ...]) -> list[Kind]:
    return [kind_made_by(maker) for maker in makers]


@functools.lru_cache(256)
def _declared(makers: tuple[Any, ...], options: tuple[str, ...]) -> dict[str, Declaration]:
    domain, help = OrNone(Real(0, 1)), "The share of choosers who follow this rule instead"
    shares = (Declaration(_SHARE + option, None, domain, help) for option in options)
    return {share.name: share for share in shares} | Parameters.declared({MENU: makers})


@functools.cache
def _menu_and_shares(options: tuple[str, ...]) -> list[Control]:
    words = in_words(options) | {
        option: f"{c.__name__} (yours)" for option, c in _own_classes.items()
    }
    stops: tuple[str | float, ...] = "none", 0.01, 0.02, *steps(0.05, 0.95)
    shares = (
        Control(_SHARE + one, words[one], stops, only_if=(MENU, [*{*options} - {one}]), group=_MIX)
        for one in options
    )
    return [Control(MENU, "Their rule", options=words, editor=_about), *shares]


@functools.lru_cache(256)
def _class_controls(makers: tuple[Any, ...]) -> list[Control]:
    declared = Parameters.declared({MENU: makers})
    labels = in_words([name for name in declared if name not in declarations(Parameters)])
    return [Control(n, label, _stops(declared[n]), blank="usual") for n, label in labels.items()]


def _about(text: str) -> dict[str, Any]:
    (kind,) = _kinds(_makers({MENU: text}))
    words = (kind.cls and kind.cls.__doc__) or ""
    return {"remark": " ".join(words.strip().partition("\n\n")[0].split())}


def _stops(declared: Declaration) -> list[float]:
    """Twentieths for a share, and otherwise multiples of the default: those that are allowed."""
    usual, stops = declared.default or 0, []
    multiples = [round(usual * times, 9) for times in (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 8)]
    for stop in sorted({*multiples, *(steps(0, 1) if usual < 1 else ())}):
        with contextlib.suppress(ParameterError):
            stops.append(declared.domain.clean(declared.name, stop))
    return stops if len(stops) > 2 else []
