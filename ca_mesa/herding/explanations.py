"""Plain words for where a belief comes from, and for what happened in one turn."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.display import ShownAsText
from ca_mesa.herding import acts
from ca_mesa.herding.bayesian import store
from ca_mesa.herding.bayesian.evidence import NAT, as_probabilities
from ca_mesa.herding.state import State
from ca_mesa.records import read_only

_MOST_OBJECTS_SHOWN = 6


@dataclass(frozen=True)
class Evidence:
    """One belief taken apart, in nats: prior + own + neighbours + added = log_odds."""

    obj: int
    successes: int
    failures: int
    prior: float
    own: float
    neighbours: float
    added: float
    log_odds: float

    @property
    def belief(self) -> float:
        return float(as_probabilities(np.array([self.log_odds]))[0])


@dataclass(frozen=True, eq=False)
class Turn(ShownAsText):
    """One chooser's turn in one stage. The beliefs are probabilities, NaN for a non-Bayesian."""

    chooser: Any
    round: int
    stage: str
    choice: int
    belief_before: NDArray[np.float64] = field(repr=False)
    belief_after: NDArray[np.float64] = field(repr=False)
    why: str

    def __str__(self) -> str:
        return f"Round {self.round}, {self.stage}: {self.chooser} {self.why}"


def evidence(s: State, i: int, obj: int) -> Evidence:
    direct(acts.require_beliefs)(s, i)
    is_recent = obj == s.choice[i]
    successes = int(s.successes[i, obj] + is_recent * s.recent_successes[i])
    failures = int(s.tries[i, obj] + is_recent * s.recent_tries[i]) - successes
    own = successes * s.success_weight + failures * s.failure_weight
    added = int(s.added[i, obj]) if len(s.added) else 0
    total = int(direct(store.exact_log_odds)(s, i, obj))
    is_favoured = len(s.head_starts) and obj == s.head_start_object
    prior = s.prior + (int(s.head_starts[i]) if is_favoured else 0)
    parts = prior, own, total - prior - own - added, added, total
    return Evidence(obj, successes, failures, *(part / NAT for part in parts))


def memory_of(chooser: Any) -> dict[str, Any]:
    return {name: getattr(chooser, name) for name in chooser._kind.memory}


def explain(chooser: Any) -> str:
    is_bayesian, parts = chooser._kind.is_bayesian, []
    if chooser._state.by_own_rule[chooser.index]:
        how = (
            "by its own rule"
            if chooser.model.round or chooser.model.stage != "choose"
            else "at first"
        )
        parts.append(f"{chooser} took object {chooser.choice} {how}.")
    parts.append(_explain_beliefs(chooser) if is_bayesian else _company(chooser))
    if values := {name: getattr(chooser, name) for name in chooser._kind.parameters}:
        parts.append(f"Its parameters: {', '.join(f'{n} = {v:g}' for n, v in values.items())}.")
    return "\n".join([*parts, *_memory_in_words(chooser)])


def _memory_in_words(chooser: Any) -> list[str]:
    memory = memory_of(chooser)
    arrays = {name: value for name, value in memory.items() if isinstance(value, np.ndarray)}
    numbers = [f"{name} = {value:.4g}" for name, value in memory.items() if name not in arrays]
    lines = [f"It remembers {', '.join(numbers)}."] * bool(numbers)
    if arrays:
        by_size = np.argsort(-next(iter(arrays.values())), kind="stable").tolist()
        shown = list(dict.fromkeys([chooser.choice, *by_size]))[:_MOST_OBJECTS_SHOWN]
        rows = {"object": shown} | {name: values[shown] for name, values in arrays.items()}
        lines += [
            "",
            *(f"  {n:<16}" + "".join(f"{v:>10.4g}" for v in row) for n, row in rows.items()),
        ]
    return lines


def _company(chooser: Any) -> str:
    if not (neighbours := chooser.neighbours):
        return "It watches nobody."
    n_here = sum(other.choice == chooser.choice for other in neighbours)
    return f"Of its {_count(len(neighbours), 'neighbour')}, {n_here} chose the same object."


def _explain_beliefs(chooser: Any) -> str:
    log_odds = chooser.log_odds
    rival_object = _best_other(log_odds, chooser.choice)
    here, rival = chooser.evidence(chooser.choice), chooser.evidence(rival_object)
    if here.log_odds > rival.log_odds:
        standing = f"The runner-up is object {rival.obj}, at {_percent(rival.belief)}."
    elif here.log_odds == rival.log_odds:
        n_others = int((log_odds == here.log_odds).sum()) - 1
        standing = f"It is tied with {_count(n_others, 'other object')}, and chance decides."
    else:
        standing = f"It believes more in object {rival.obj}, at {_percent(rival.belief)}."

    rows = [("prior", "prior"), ("own evidence", "own"), ("neighbours' evidence", "neighbours")]
    if here.added or rival.added:
        rows.append(("added evidence", "added"))
    table = [
        ("log-odds, in nats", f"object {here.obj}", f"object {rival.obj}"),
        *(
            (label, f"{getattr(here, part):+.3f}", f"{getattr(rival, part):+.3f}")
            for label, part in (*rows, ("total", "log_odds"))
        ),
        ("belief", _percent(here.belief), _percent(rival.belief)),
    ]
    return "\n".join(
        [
            f"{chooser} is on object {here.obj}, and is {_percent(here.belief)} sure that it is "
            "of high quality.",
            standing,
            f"It has had {_count(here.successes, 'success', 'successes')} and "
            f"{_count(here.failures, 'failure')} there. {_company(chooser)}",
            "",
            *(f"  {label:<22}{one:>14}{other:>14}" for label, one, other in table),
        ]
    )


class TurnWatcher:
    """Made before a turn, and called after it for the report."""

    def __init__(self, chooser: Any, round_number: int, stage: str, overridden: bool) -> None:
        self.chooser, self.round, self.stage = chooser, round_number, stage
        self.overridden = overridden
        self.old_choice, self.before, self.old_memory = (
            chooser.choice,
            self._log_odds(),
            memory_of(chooser),
        )

    def __call__(self) -> Turn:
        self.choice, self.after = self.chooser.choice, self._log_odds()
        with np.errstate(invalid="ignore"):
            beliefs = [read_only(as_probabilities(nats)) for nats in (self.before, self.after)]
        self.belief_before, self.belief_after = before, after = beliefs
        why = " ".join([getattr(self, f"_{self.stage}")(), *self._changes_in_memory()])
        if self.overridden:
            why += f" (It has its own {self.stage} method.)"
        return Turn(self.chooser, self.round, self.stage, self.choice, before, after, why)

    def _log_odds(self) -> NDArray[np.float64]:
        chooser = self.chooser
        unknown = np.full(chooser.model.n_objects, np.nan)
        return chooser.log_odds if chooser._kind.is_bayesian else unknown

    def _changes_in_memory(self) -> list[str]:
        changes = []
        for name, now in memory_of(self.chooser).items():
            old, new = np.atleast_1d(self.old_memory[name], now)
            changed = np.flatnonzero((old != new) & ~(np.isnan(old) & np.isnan(new)))
            if len(changed) > 2:
                changes.append(f"Its {name} changed for {len(changed):,} objects.")
                continue
            for at in changed:
                place = f"[{at}]" * isinstance(now, np.ndarray)
                changes.append(f"Its {name}{place} went from {old[at]:.4g} to {new[at]:.4g}.")
        return changes

    def _choose(self) -> str:
        if self.round == 1:
            return f"took object {self.choice}: {self._standing()}."
        if self.choice == self.old_choice:
            return f"kept object {self.choice}: {self._standing()}."
        return f"moved from object {self.old_choice} to object {self.choice}: {self._standing()}."

    def _experience(self) -> str:
        model = self.chooser.model
        quality = "high" if model.is_high[self.choice] else "low"
        return (
            f"had a {self._result()} with object {self.choice}, which is in truth of {quality} "
            f"quality and succeeds {100 * model.qualities[self.choice]:g}% of the time."
        )

    def _reinforce(self) -> str:
        lesson = f"its {self._result()} with object {self.choice}"
        if not self.chooser._kind.is_bayesian:
            return f"{'learned from' if self.overridden else 'made nothing of'} {lesson}."
        return f"learned from {lesson}: {self._change(self.choice)}."

    def _rechoose(self) -> str:
        act = "stayed with" if self.chooser.stayed else "left"
        return f"{act} object {self.choice} after a {self._result()}: {self._standing()}."

    def _observe(self) -> str:
        seen = Counter((other.choice, other.stayed) for other in self.chooser.neighbours)
        if not seen:
            return "watches nobody."
        is_bayesian, change = self.chooser._kind.is_bayesian, np.abs(self.after - self.before)
        if not (is_bayesian or self.overridden):
            return "learns nothing at this step."
        if self.overridden and not self.chooser._kind.reads_signals:
            changes = [
                f"For object {o}, {self._change(o)}." for o in np.flatnonzero(change > 0)[:3]
            ]
            return " ".join(["learned from its neighbours in its own way.", *changes])
        size = change if is_bayesian else Counter(obj for obj, _ in seen.elements())
        objects = sorted({obj for obj, _ in seen}, key=lambda obj: (-size[obj], obj))
        news = [
            f"It saw {seen[obj, True]} stay with object {obj} and {seen[obj, False]} leave it"
            + (f": {self._change(obj)}." if is_bayesian else ".")
            for obj in objects[:3]
        ]
        if len(objects) > 3:
            news.append(f"There was no larger news of {_count(len(objects) - 3, 'other object')}.")
        trust = f", assuming e0 = {self.chooser.epsilon0:.3g} and e1 = {self.chooser.epsilon1:.3g}"
        return " ".join([f"watched its neighbours{trust * self.chooser._kind.uses_trust}.", *news])

    def _result(self) -> str:
        return "success" if self.chooser.success else "failure"

    def _change(self, obj: int) -> str:
        nats = self.after[obj] - self.before[obj]
        return (
            f"its belief went from {_percent(self.belief_before[obj])} to "
            f"{_percent(self.belief_after[obj])} ({nats:+.3f} nats)"
        )

    def _standing(self) -> str:
        if self.chooser._state.by_own_rule[self.chooser.index]:
            return "its own rule decided"
        rival = _best_other(self.after, self.choice)
        own, other = (_percent(self.belief_after[obj]) for obj in (self.choice, rival))
        if self.after[self.choice] == self.after[rival]:
            n_tied = int((self.after == self.after[rival]).sum())
            return f"{n_tied} objects are tied for its highest belief, at {own}"
        side = "above" if self.after[self.choice] > self.after[rival] else "below"
        return f"its belief of {own} is {side} the {other} of object {rival}"


def _best_other(log_odds: NDArray[np.float64], obj: int) -> int:
    return int(np.where(np.arange(len(log_odds)) == obj, -np.inf, log_odds).argmax())


def _percent(probability: float) -> str:
    if probability > 0.9999:
        return "over 99.99%"
    return "under 0.01%" if probability < 0.0001 else f"{probability:.2%}"


def _count(n: int, one: str, many: str = "") -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"
