# The public names. Each loads on first use: --help needs no Numba, and simulate no Mesa.
from .contagion.model import ContagionModel as ContagionModel
from .contagion.model import Employee as Employee
from .contagion.simulation import spread as spread
from .domains import ParameterError as ParameterError
from .domains import Real as Real
from .domains import Whole as Whole
from .experiments import SweepError as SweepError
from .experiments.design import Design as Design
from .experiments.results import Results as Results
from .experiments.sobol import sensitivity as sensitivity
from .experiments.summaries import summarise as summarise
from .experiments.sweeps import sweep as sweep
from .figures.sensitivity import plot_sensitivity as plot_sensitivity
from .figures.summary import plot_summary as plot_summary
from .fitting.fits import fit as fit
from .herding.agents import Chooser as Chooser
from .herding.memory import per_chooser as per_chooser
from .herding.memory import per_object as per_object
from .herding.model import CumulativeAdvantage as CumulativeAdvantage
from .herding.simulation import Run as Run
from .herding.simulation import simulate as simulate
from .herding.worlds import unpredictability as unpredictability
from .learning.agents import Learner as Learner
from .learning.analysis import analyse as analyse
from .learning.games import Game as Game
from .learning.model import LearningModel as LearningModel
from .learning.simulation import learn as learn
from .networks.files import read_network as read_network
from .staged.schedule import SteppingError as SteppingError
from .studies.rule_table import compare_rules as compare_rules
from .tables import Doubt as Doubt

__version__: str
_IMPORTED_AT: float
