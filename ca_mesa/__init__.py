"""How social learning makes herds and inequality: agent-based models on Mesa."""

import importlib
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ca_mesa.contagion.model import ContagionModel as ContagionModel
    from ca_mesa.contagion.model import Employee as Employee
    from ca_mesa.contagion.simulation import spread as spread
    from ca_mesa.domains import ParameterError as ParameterError
    from ca_mesa.domains import Real as Real
    from ca_mesa.domains import Whole as Whole
    from ca_mesa.experiments import SweepError as SweepError
    from ca_mesa.experiments.design import Design as Design
    from ca_mesa.experiments.results import Results as Results
    from ca_mesa.experiments.sobol import sensitivity as sensitivity
    from ca_mesa.experiments.summaries import summarise as summarise
    from ca_mesa.experiments.sweeps import sweep as sweep
    from ca_mesa.figures.sensitivity import plot_sensitivity as plot_sensitivity
    from ca_mesa.figures.summary import plot_summary as plot_summary
    from ca_mesa.fitting.fits import fit as fit
    from ca_mesa.herding.agents import Chooser as Chooser
    from ca_mesa.herding.memory import per_chooser as per_chooser
    from ca_mesa.herding.memory import per_object as per_object
    from ca_mesa.herding.model import CumulativeAdvantage as CumulativeAdvantage
    from ca_mesa.herding.simulation import Run as Run
    from ca_mesa.herding.simulation import simulate as simulate
    from ca_mesa.herding.worlds import unpredictability as unpredictability
    from ca_mesa.learning.agents import Learner as Learner
    from ca_mesa.learning.analysis import analyse as analyse
    from ca_mesa.learning.games import Game as Game
    from ca_mesa.learning.model import LearningModel as LearningModel
    from ca_mesa.learning.simulation import learn as learn
    from ca_mesa.networks.files import read_network as read_network
    from ca_mesa.staged.schedule import SteppingError as SteppingError
    from ca_mesa.studies.rule_table import compare_rules as compare_rules
    from ca_mesa.tables import Doubt as Doubt

__version__ = "0.2.0"
_IMPORTED_AT = time.time()  # a source file that is newer may not be the code that runs

# Each name loads on first use, so that --help needs no Numba and simulate needs no Mesa.
_HOMES = {
    "Chooser": "herding.agents",
    "ContagionModel": "contagion.model",
    "CumulativeAdvantage": "herding.model",
    "Design": "experiments.design",
    "Employee": "contagion.model",
    "Game": "learning.games",
    "Learner": "learning.agents",
    "LearningModel": "learning.model",
    "ParameterError": "domains",
    "Results": "experiments.results",
    "Run": "herding.simulation",
    "SteppingError": "staged.schedule",
    "SweepError": "experiments",
    "analyse": "learning.analysis",
    "compare_rules": "studies.rule_table",
    "fit": "fitting.fits",
    "learn": "learning.simulation",
    "plot_sensitivity": "figures.sensitivity",
    "plot_summary": "figures.summary",
    "read_network": "networks.files",
    "Doubt": "tables",
    "Real": "domains",
    "Whole": "domains",
    "per_chooser": "herding.memory",
    "per_object": "herding.memory",
    "unpredictability": "herding.worlds",
    "sensitivity": "experiments.sobol",
    "simulate": "herding.simulation",
    "spread": "contagion.simulation",
    "summarise": "experiments.summaries",
    "sweep": "experiments.sweeps",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
