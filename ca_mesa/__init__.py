"""How social learning makes herds and inequality: agent-based models on Mesa."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ca_mesa.herding.agents import Chooser as Chooser
    from ca_mesa.herding.model import CumulativeAdvantage as CumulativeAdvantage
    from ca_mesa.herding.simulation import Run as Run
    from ca_mesa.herding.simulation import simulate as simulate
    from ca_mesa.parameters import ParameterError as ParameterError
    from ca_mesa.staged.schedule import SteppingError as SteppingError

__version__ = "0.1.0"

# Each name loads on first use, so that --help needs no Numba and simulate needs no Mesa.
_HOMES = {
    "Chooser": "herding.agents",
    "CumulativeAdvantage": "herding.model",
    "ParameterError": "parameters",
    "Run": "herding.simulation",
    "SteppingError": "staged.schedule",
    "simulate": "herding.simulation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
