"""A chooser class as a model to fit: which parameters are free, and whether the data serve it."""

import copy
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ca_mesa.compiled.kernels import JIT_ENABLED
from ca_mesa.domains import Domain, ParameterError, Real, refuse
from ca_mesa.fitting.candidates import AS_ASKED, Candidate
from ca_mesa.fitting.likelihood import LEAST_CHANCE
from ca_mesa.fitting.ranges import Range, range_of
from ca_mesa.fitting.replay import Replay
from ca_mesa.fitting.sample import Sample
from ca_mesa.herding.kinds import Kind
from ca_mesa.herding.parameters import Parameters

TRUST = "trust"  # in a stay: 1 - e0
_STAND_INS = {"p_low": 0.4, "p_high": 0.6, "n_high": 1}  # for a class that does not read them
_NO_CHANCES = "gives no chances, as a class does that calls move_by_weights in every round"


def gives_chances(kind: Any) -> bool:
    """As far as can be told without running it."""
    return "choose" in kind.own_methods and "move_by_weights" in kind.names_in("choose")


def chooser_model(
    name: str, kind: Kind, sample: Sample, fixed: Mapping[str, float], alone: bool = False
) -> Candidate:
    """With ``alone`` it sees nobody. Raises a ParameterError that says why it cannot be fitted."""
    if not JIT_ENABLED:
        raise refuse("rules", name, "cannot be fitted while NUMBA_DISABLE_JIT is set")
    if not gives_chances(kind):
        raise refuse("rules", name, _NO_CHANCES)
    if "experience" in kind.own_methods:
        raise refuse("rules", name, "has an experience() of its own, where the table has payoffs")
    told = _told(sample, fixed) if kind.uses_assumptions else {}
    replay = Replay(_compiled(kind), sample, _STAND_INS | told, alone)
    domains: dict[str, Domain] = {each: d.domain for each, d in kind.parameters.items()}
    usual = {each: d.default for each, d in kind.parameters.items()}
    spread = float(np.ptp(sample.choices.rewards))
    ranges = {n: range_of(d, usual[n], spread) for n, d in domains.items() if isinstance(d, Real)}
    # Weights can be too uneven to respond at the usual values, so try another setting too.
    probe = _Probe(replay, [usual, usual | {n: float(span.at(0.3)) for n, span in ranges.items()}])
    if reason := _lack(probe, sample, told, alone):
        raise refuse("rules", name, reason)
    if alone:
        ranges = {each: span for each, span in ranges.items() if probe.responds_to(each, span)}
    saw_nobody = not (alone or TRUST in domains or replay.data.counts.any())
    if fits_trust := probe.depends_on("epsilon0", 0.1) or (kind.uses_trust and saw_nobody):
        if TRUST in domains:
            raise refuse("rules", name, f"must set epsilon0, or not call a parameter {TRUST}")
        domains[TRUST], ranges[TRUST] = Real(0, 1), range_of(Real(0, 1), 0.5, spread)

    held = {n: (usual[n], "held at its default") for n, d in domains.items() if d.kind is not float}
    held |= {n: (domains[n].clean(n, v), AS_ASKED) for n, v in fixed.items() if n in domains}
    free = {each: span for each, span in ranges.items() if each not in held}
    constants = {each: value for each, (value, _) in held.items()}
    impossible = sample.per_spell() * math.log(LEAST_CHANCE)

    def score_one(row: Any) -> Any:
        values = constants | dict(zip(free, row, strict=True))
        if fits_trust:
            replay.data.epsilon0 = 1 - values.pop(TRUST)
        try:
            return np.fmax(replay.scores(values), impossible)
        except (ParameterError, ArithmeticError):  # as when its weights overflow
            return impossible

    def n_ruled_out(row: Any) -> int:
        score_one(row)
        return replay.data.n_ruled_out

    presumes_stays = sample.seen and sample.seen.leaves is None and probe.reads_stays()
    return Candidate(
        name,
        lambda rows: np.array([score_one(row) for row in rows]),
        free,
        held | {each: (fixed[each], AS_ASKED) for each in told if each in fixed},
        cost=30 * len(sample.choices.actions),
        n_ruled_out=n_ruled_out,
        remark="takes everyone seen to have stayed; stayed= says who did" * bool(presumes_stays),
    )


def _compiled(kind: Kind) -> type:
    if kind.is_compiled:
        return kind.cls  # type: ignore[no-any-return]
    return type(kind.cls.__name__, (kind.cls,), {}, compiled=True)


def _told(sample: Sample, fixed: Mapping[str, float]) -> dict[str, Any]:
    """What people were told of the objects, as far as it is known, checked as a run would."""
    told = {name: each for name, each in sample.told.items() if not np.isnan(each).any()}
    told |= {n: np.array([Real(0, math.inf).clean(n, fixed[n])]) for n in _STAND_INS if n in fixed}
    if not told.keys() >= {"p_low", "p_high"}:  # one is no use without the other
        told = {name: each for name, each in told.items() if name == "n_high"}
    settings = _STAND_INS | told
    for row in np.unique(np.column_stack(np.broadcast_arrays(*settings.values())), axis=0):
        values = dict(zip(settings, row.tolist(), strict=True))
        Parameters.checked(n_objects=len(sample.choices.actions), **values)
    return told


class _Probe:
    """Finds what a class reads, by changing it and looking for a change in the likelihood."""

    def __init__(self, replay: Replay, settings: list[dict[str, float]]) -> None:
        self.replay, self._settings = replay, settings
        self.usual = self._scores(settings)

    def depends_on(self, field: str, other: Any) -> bool:
        kept = copy.copy(getattr(self.replay.data, field))
        self._put(field, other)
        changed = self._differs(self._settings)
        self._put(field, kept)
        return changed

    def reads_stays(self) -> bool:
        return self.depends_on("leaves", self.replay.data.counts)

    def responds_to(self, parameter: str, span: Range) -> bool:
        return self._differs([each | {parameter: float(span.at(0.55))} for each in self._settings])

    def _put(self, field: str, value: Any) -> None:
        if isinstance(old := getattr(self.replay.data, field), np.ndarray):
            old[:] = value
        else:
            setattr(self.replay.data, field, value)

    def _differs(self, settings: list[dict[str, float]]) -> bool:
        return not np.allclose(self._scores(settings), self.usual, rtol=1e-9, atol=0)

    def _scores(self, settings: list[dict[str, float]]) -> Any:
        return np.array([self.replay.scores(each) for each in settings])


def _lack(probe: _Probe, sample: Sample, told: Mapping[str, Any], alone: bool) -> str:
    """Why the class cannot give these choices their chances, if it cannot."""
    data, kind = probe.replay.data, probe.replay.kind
    uneven = np.arange(len(sample.choices.actions))
    if np.isnan(probe.usual).any():
        return _NO_CHANCES
    if probe.replay.rules.tables:
        return "reads its neighbours' beliefs or memory, which no table holds"
    if probe.depends_on("seed", 1):
        return "must leave all chance to move_by_weights, with no other draw"
    if probe.depends_on("others_succeed", True):
        return "reads its neighbours' results, which the table does not hold"
    names = kind.names_in(*kind.own_methods)
    if probe.depends_on("tilt", 1) or names & {"choosers", "n_choosers"}:
        return "reads the whole population or the true qualities, which people did not see"
    if probe.depends_on("oneself_stays", True):
        return "reads its own stay or leave, which is not replayed"
    if not data.is_binary and probe.depends_on("payoffs_succeed", True):
        return "needs payoffs of 1 for a success and 0 for a failure; values= can recode them"
    if untold := [
        n for n, v in _STAND_INS.items() if n not in told and probe.depends_on(n, 0.8 * v)
    ]:
        return f"needs {' and '.join(untold)} as people were told them, in columns or in fixed="
    has_chart = sample.seen and sample.seen.chart is not None
    if not (alone or has_chart) and probe.depends_on("chart", uneven):
        return "needs chart=, the totals that people saw"
    if not alone and sample.seen is None and probe.depends_on("counts", uneven == 0):
        return "needs seen= or counts=, to say what people saw of others"
    return ""
