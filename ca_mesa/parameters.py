"""Declare a parameter once: name, default, allowed values and help.

Constructors, the command line and the app all read these declarations. This module imports
nothing heavy, so that ``--help`` is quick.
"""

import dataclasses
import functools
import inspect
import numbers
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ca_mesa.domains import (
    Domain,
    OrNone,
    Whole,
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
    def declared(cls, given: Mapping[str, Any]) -> dict[str, Declaration]:
        """The parameters that go with these settings. A class of agent may bring its own."""
        return declarations(cls)

    @classmethod
    def cleaned(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Each value checked on its own, and the seed chosen."""
        declared, given = cls.declared(given), dict(given)
        mesas = {name: given.pop(name, None) for name in ("rng", "seed")}
        check_names(given, declared)
        values = {name: declared[name].domain.clean(name, value) for name, value in given.items()}
        return values | {"run_seed": choose_seed(values.get("run_seed"), **mesas)}

    def as_dict(self) -> dict[str, Any]:
        """Keywords that repeat the run."""
        return dict(vars(self))

    def changed(self) -> dict[str, Any]:
        """The same, without those that are at their defaults."""
        declared = self.declared(values := self.as_dict())
        return {name: value for name, value in values.items() if value != declared[name].default}


def without_nones(given: dict[str, Any], cls: Any) -> dict[str, Any]:
    """For a model in which None always means the usual value."""
    return {n: v for n, v in given.items() if v is not None or n not in declarations(cls)}


def spell_out_keywords(function: Any, cls: Any, **more: Any) -> None:
    """Show the declared parameters in a function's signature, for ``help()`` and editors."""
    signature = inspect.signature(function)
    *own, others = signature.parameters.values()
    own += [
        inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, default=v) for n, v in more.items()
    ]
    declared = map(inspect.signature(cls).parameters.__getitem__, declarations(cls))
    others = others.replace(name="kwargs")  # by any other name, Mesa 3.3's SolaraViz requires it
    function.__signature__ = signature.replace(parameters=[*own, *declared, others])


def choose_seed(run_seed: int | None, rng: Any = None, seed: Any = None) -> int:
    """The seed to record: ``run_seed``, one from Mesa's ``rng`` or ``seed``, or a new one."""
    ways = {"run_seed": run_seed, "seed": seed, "rng": rng}
    given = [(name, value) for name, value in ways.items() if value is not None]
    if not given:
        return secrets.randbits(SEED_BITS)
    name, value = given[0]
    if given[1:]:
        raise refuse(*given[1], f"must be left out when {name}={value} is given")
    if name != "rng" or isinstance(value, numbers.Number):
        return SEED.clean(name, value)
    import numpy as np

    try:
        return int(np.random.default_rng(rng).integers(1 << SEED_BITS))
    except (TypeError, ValueError):
        raise refuse("rng", rng, f"must be {SEED}, or a NumPy generator") from None
