"""The one constructor of all three Mesa models, and going back or branching off."""

import array
import copy
import functools
import operator
import random
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import mesa
import numpy as np

from ca_mesa.domains import Whole, check_names, refuse
from ca_mesa.parameters import choose_seed, declarations, spell_out_keywords
from ca_mesa.records import measures_of
from ca_mesa.staged.agent import StagedAgent
from ca_mesa.staged.base import Guard
from ca_mesa.staged.collector import RoundCollector
from ca_mesa.staged.grid import FixedGrid
from ca_mesa.staged.population import Maker, maker_per_node, populate
from ca_mesa.staged.replays import own_containers
from ca_mesa.staged.schedule import Schedule, SteppingError
from ca_mesa.staged.stepping import Report, SteppedModel

_KEYWORDS = ("model_reporters", "agent_reporters", "agenttype_reporters", "rng", "seed")


class StagedModel(SteppedModel[Report]):
    """A model's subclass is also its View, and names the classes below."""

    _settings: ClassVar[Any]
    _outcomes: ClassVar[type]
    _engine_class: ClassVar[Any]
    _agent_class: ClassVar[type[StagedAgent]]
    _class_keyword: ClassVar[str]

    parameters: Any
    run_seed: Any
    shares: Any
    _record: Any
    _network: Any
    _replayed_parameters: Any = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "_settings" not in vars(cls):
            return
        declared = declarations(cls._settings)
        own = [cls._class_keyword] * (cls._class_keyword not in declared)
        spell_out_keywords(cls.__init__, cls._settings, **dict.fromkeys(own, cls._agent_class))
        for name, one in declared.items():
            if not hasattr(cls, name):
                setattr(cls, name, _fixed(name, one.help))

    def __init__(
        self,
        *,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        agenttype_reporters: Mapping[type, Mapping[str, Any]] | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        keyword, declared = self._class_keyword, self._settings.declared(parameters)
        check_names(parameters, [*declared, keyword, *_KEYWORDS])
        classes = None if keyword in declared else parameters.pop(keyword, self._agent_class)
        p = self._replayed_parameters or self._settings.checked(**parameters, rng=rng)
        engine = self._engine_class(p)
        self.__dict__.update(
            _engine=engine, _state=engine.state, _trail=array.array("q"), _forks=[]
        )
        self._schedule = Schedule(self._agent_class, len(engine.network))
        super().__init__(p.run_seed)
        reporters = model_reporters, agent_reporters, agenttype_reporters
        self._collector = RoundCollector(self, self._stock_columns(), *reporters)
        engine.measure()
        self._populate(classes)

    def __copy__(self) -> Self:
        """A deep one: a model that shared its state with another could not step."""
        return copy.deepcopy(self)

    @property
    def datacollector(self) -> RoundCollector:
        """Mesa's DataCollector. The model fills it, with a row per round."""
        return self._collector

    @datacollector.setter
    def datacollector(self, collector: mesa.DataCollector) -> None:
        self._collector = RoundCollector.adopt(self, collector)

    @functools.cached_property
    def grid(self) -> FixedGrid:
        """The ``NetworkGrid``, made on first use: it can take longer to build than a run."""
        return FixedGrid(self._network, self._schedule.agents)

    @property
    def max_rounds(self) -> int:
        """Stop after this many rounds. Raise it, and a run that ended there can go on."""
        return int(self._state.max_rounds)

    @max_rounds.setter
    def max_rounds(self, value: int) -> None:
        s, engine, had_ended = self._state, self._engine, self._engine.has_ended
        p = self._settings.checked(**engine.parameters.as_dict() | {"max_rounds": value})
        if p.max_rounds <= s.round and p.max_rounds != s.max_rounds:
            raise refuse("max_rounds", value, f"must be above the {s.round:,} rounds played")
        engine.parameters, s.max_rounds = p, p.max_rounds
        if had_ended:
            self._schedule.has_ended = engine.has_ended
            self.running = not engine.has_ended

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("steps", "running", "max_rounds"):  # which a replay follows
            return object.__setattr__(self, name, value)
        if "_engine" in self.__dict__ and name in dict(
            getattr(self.parameters, "class_values", ())
        ):
            raise AttributeError(f"{name} is each agent's own: set it on them")
        super().__setattr__(name, value)

    def fork(self, *, run_seed: int | None = None) -> Self:
        """A copy with the same past, whose draws from here on are new.

        Args:
            run_seed: Fixes them. With none, a new seed is drawn.

        >>> from ca_mesa import CumulativeAdvantage
        >>> model = CumulativeAdvantage(run_seed=1)
        >>> model.step()
        >>> other = model.fork(run_seed=2)
        >>> other.round, other.run_seed, other.gini == model.gini
        (1, 2, True)
        """
        self._ready()
        if self._schedule.round_is_open or self._guard.thread:
            raise SteppingError("a model can be forked only between steps: call step() first")
        twin = copy.deepcopy(self)
        twin._reseed(choose_seed(run_seed))
        return twin

    def rewind(self, to_round: int) -> None:
        """Go back to the end of an earlier round, by replaying from the seed with new agents.

        Args:
            to_round: From 0. If the replay might not be the true past, a SteppingError says why.

        >>> from ca_mesa import CumulativeAdvantage
        >>> model = CumulativeAdvantage(max_rounds=10)
        >>> model.run_model()
        >>> model.rewind(4)
        >>> model.round
        4
        """
        to_round = Whole(0, len(self._trail)).clean("to_round", to_round)
        guard, present = self._guard, dict(self.__dict__)
        if guard.thread:
            raise SteppingError("a model can be rewound only between steps")
        if self._forks and to_round < (forked := self._forks[-1][0]):
            raise SteppingError(f"this is a fork from round {forked}: rewind the original instead")
        if guard.changed_after < to_round:
            when = guard.changed_after
            what = "had events scheduled" if when < 0 else f"was changed after round {when}"
            raise _cannot_rewind(to_round, f"The model {what} by hand.")
        # A list or an array can be changed in place unseen, so those must replay to the present.
        is_settled = guard.changed_after > len(self._trail) and not self._schedule.round_is_open
        containers = own_containers(self) if is_settled and not guard.failure else None
        try:
            if containers:
                self._replay(present, len(present["_trail"]), strictly=False)
                if self._trail == present["_trail"] and own_containers(self) != containers:
                    raise _cannot_rewind(to_round, "A list, dict or array was changed by hand.")
            self._replay(present, to_round, strictly=True)
        except BaseException:
            self.__dict__.clear()
            self.__dict__.update(present)
            raise

    def _replay(self, present: dict[str, Any], to_round: int, *, strictly: bool) -> None:
        args, kwargs = made_with = present["_made_with"]
        self.__dict__.clear()
        self.__dict__.update(_guard=Guard(), _made_with=made_with)
        self.__dict__["_replayed_parameters"] = present["_engine"].parameters
        type(self).__init__(self, *args, **kwargs)
        self._guarded(self._collector.add_all_of, present["_collector"])
        for forked, seed in present["_forks"]:
            self._step_to(forked)
            self._reseed(seed)
        self._step_to(to_round)
        if strictly and self._trail != present["_trail"][:to_round]:
            reason = "Its code or globals were edited, or it uses random numbers that the seed"
            raise _cannot_rewind(to_round, f"{reason} does not fix.")

    def _step_to(self, last: int) -> None:
        self.step_until(lambda model: model._state.round >= last)

    def _reseed(self, seed: int) -> None:
        self._collector.unpack()
        if seed != self._state.seed:
            self.random.setstate(random.Random(seed).getstate())
            self.rng.bit_generator.state = np.random.default_rng(seed).bit_generator.state
        self._state.seed = seed
        self._forks.append((self._state.round, seed))

    def _populate(self, classes: Any) -> None:
        populate(self, self._class_keyword, self._makers(classes))

    def _makers(self, classes: Any) -> list[Maker]:
        return maker_per_node(self._class_keyword, classes, self._network.labels, self._agent_class)

    def _stock_columns(self) -> tuple[str, ...]:
        shares = ["shares"] * bool(self._state.measured_shares.size)
        return *measures_of(self._outcomes), "run_seed", *shares

    def _stock_row(self) -> tuple[Any, ...]:
        shares = [self.shares] if self._state.measured_shares.size else []
        return *self._record, self.run_seed, *shares


def _fixed(name: str, meaning: str) -> property:
    def refuse_change(model: Any, value: Any) -> None:
        raise AttributeError(f"{name} is fixed for a run: make a new model with {name}=")

    return property(operator.attrgetter(f"parameters.{name}"), refuse_change, doc=meaning)


def _cannot_rewind(to_round: int, reason: str) -> SteppingError:
    return SteppingError(
        f"cannot rewind to round {to_round}: a replay from the seed comes out differently. "
        f"{reason} It is left as it was."
    )


def _noting_events(schedule: Any) -> Any:
    @functools.wraps(schedule)
    def noted(self: StagedModel[Any], *args: Any, **kwargs: Any) -> Any:
        if not self._guard.depth:
            self._guard.changed_after = -1  # a replay would drop it, however far back it went
        return schedule(self, *args, **kwargs)

    return noted


for _name in ("schedule_event", "schedule_recurring"):
    if hasattr(mesa.Model, _name):  # from Mesa 3.5
        setattr(StagedModel, _name, _noting_events(getattr(mesa.Model, _name)))
