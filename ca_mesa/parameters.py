"""Declare a parameter once: name, default, allowed values and help.

Constructors, the command line and the app all read these declarations. This module imports
nothing heavy, so that ``--help`` is quick.
"""

import dataclasses
import functools
import inspect
import numbers
import operator
import secrets
from dataclasses import dataclass
from typing import Any, Self

from ca_mesa.domains import (
    Domain,
    OrNone,
    Whole,
    as_text,
    check_names,
    refuse,
)

SEED = Whole(0, 2**63 - 1)
SEED_BITS = 48  # 15 digits at most, which spreadsheets and JavaScript keep whole


@dataclass(frozen=True)
class Declaration:
    name: str
    default: Any
    domain: Domain
    help: str


def parameter(default: Any, domain: Domain, help: str) -> Any:
    """A field of a frozen dataclass of parameters."""
    return dataclasses.field(default=default, metadata={"domain": domain, "help": help})


def declarations(cls: Any) -> dict[str, Declaration]:
    return _declarations(cls)


@functools.cache
def _declarations(cls: Any) -> dict[str, Declaration]:
    return {
        field.name: Declaration(field.name, field.default, **field.metadata)
        for field in dataclasses.fields(cls)
        if field.metadata
    }


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The parameters of one run of any model. Make them with ``checked``."""

    run_seed: int = parameter(None, OrNone(SEED), "Fixes every draw; none picks a new one")

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Fill in the defaults and the seed, or raise a ParameterError."""
        raise NotImplementedError

    @classmethod
    def cleaned(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Each value checked on its own, and the seed chosen."""
        declared, given = declarations(cls), dict(given)
        rng = given.pop("rng", None)
        check_names(given, declared)
        values = {name: declared[name].domain.clean(name, value) for name, value in given.items()}
        return values | {"run_seed": choose_seed(values.get("run_seed"), rng)}

    def as_dict(self) -> dict[str, Any]:
        """Keywords that repeat the run."""
        return dict(vars(self))

    def changed(self) -> dict[str, Any]:
        """The same, without those that are at their defaults."""
        defaults = type(self)
        return {k: v for k, v in vars(self).items() if v != getattr(defaults, k)}


def without_nones(given: dict[str, Any], cls: Any) -> dict[str, Any]:
    """For a model in which None always means the usual value."""
    return {n: v for n, v in given.items() if v is not None or n not in declarations(cls)}


def differences_in_words(*runs: Settings) -> list[str]:
    """For each run, the settings in which it differs from the others."""
    values = [run.as_dict() for run in runs]
    names = [name for name in values[0] if any(v[name] != values[0][name] for v in values)]
    texts = (
        (f"{n} = {as_text(getattr(v[n], 'name', v[n]))[:30]}" for n in names if v[n] is not None)
        for v in values
    )
    return [", ".join(own) or "the same setting" for own in texts]


def spell_out_keywords(function: Any, cls: Any) -> None:
    """Show the declared parameters in a function's signature, for ``help()`` and editors."""
    signature = inspect.signature(function)
    own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    declared = inspect.signature(cls).parameters.values()
    function.__signature__ = signature.replace(parameters=[*own, *declared])


def expose_parameters(model: Any, cls: Any) -> None:
    """``model.k`` and the rest, read-only, since a run cannot change them."""
    spell_out_keywords(model.__init__, cls)
    for name, declared in declarations(cls).items():
        if not hasattr(model, name):
            getter = operator.attrgetter(f"parameters.{name}")
            setattr(model, name, property(getter, doc=declared.help))


def choose_seed(run_seed: int | None, rng: Any = None) -> int:
    """The seed to record: ``run_seed``, one from Mesa's ``rng``, or a new one."""
    if run_seed is not None:
        if rng is not None:
            raise refuse("rng", rng, f"must be left out when run_seed={run_seed} is given")
        return run_seed
    if rng is None:
        return secrets.randbits(SEED_BITS)
    if isinstance(rng, numbers.Number):
        return SEED.clean("rng", rng)
    import numpy as np

    try:
        return int(np.random.default_rng(rng).integers(1 << SEED_BITS))
    except (TypeError, ValueError):
        raise refuse("rng", rng, f"must be {SEED}, or a NumPy generator") from None
