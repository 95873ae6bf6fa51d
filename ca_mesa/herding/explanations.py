"""Plain words for where a belief comes from, and for what happened in one turn."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.herding.view import as_probabilities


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
class Turn:
    """One chooser's turn in one stage. The beliefs are probabilities, one per object."""

    chooser: Any
    round: int
    stage: str
    choice: int
    belief_before: NDArray[np.float64] = field(repr=False)
    belief_after: NDArray[np.float64] = field(repr=False)
    why: str

    def __str__(self) -> str:
        return f"Round {self.round}, {self.stage}: {self.chooser} {self.why}"


def explain(chooser: Any) -> str:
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
    neighbours = chooser.neighbours
    n_here = sum(other.choice == here.obj for other in neighbours)
    company = f"Of its {_count(len(neighbours), 'neighbour')}, {n_here} chose the same object."
    return "\n".join(
        [
            f"{chooser} is on object {here.obj}, and is {_percent(here.belief)} sure that it is "
            "of high quality.",
            standing,
            f"It has had {_count(here.successes, 'success', 'successes')} and "
            f"{_count(here.failures, 'failure')} there. "
            + (company if neighbours else "It watches nobody."),
            "",
            *(f"  {label:<22}{one:>14}{other:>14}" for label, one, other in table),
        ]
    )


class TurnWatcher:
    """Made before a turn, and called after it for the report."""

    def __init__(self, chooser: Any, round_number: int, stage: str, overridden: bool) -> None:
        self.chooser, self.round, self.stage = chooser, round_number, stage
        self.overridden = overridden
        self.old_choice, self.before = chooser.choice, chooser.log_odds

    def __call__(self) -> Turn:
        self.choice, self.after = self.chooser.choice, self.chooser.log_odds
        self.belief_before, self.belief_after = map(as_probabilities, (self.before, self.after))
        why = getattr(self, f"_{self.stage}")()
        if self.overridden:
            why += f" (It has its own {self.stage} method.)"
        beliefs = self.belief_before, self.belief_after
        return Turn(self.chooser, self.round, self.stage, self.choice, *beliefs, why)

    def _choose(self) -> str:
        if self.round == 1:
            return f"took object {self.choice}: {self._standing()}."
        if self.choice == self.old_choice:
            return f"kept object {self.choice}: {self._standing()}."
        return f"moved from object {self.old_choice} to object {self.choice}: {self._standing()}."

    def _experience(self) -> str:
        p, is_high = self.chooser.model.parameters, self.chooser.model.is_high[self.choice]
        quality, chance = ("high", p.p_high) if is_high else ("low", p.p_low)
        return (
            f"had a {self._result()} with object {self.choice}, which is in truth of {quality} "
            f"quality and succeeds {100 * chance:g}% of the time."
        )

    def _reinforce(self) -> str:
        lesson = f"its {self._result()} with object {self.choice}"
        return f"learned from {lesson}: {self._change(self.choice)}."

    def _rechoose(self) -> str:
        act = "stayed with" if self.chooser.stayed else "left"
        return f"{act} object {self.choice} after a {self._result()}: {self._standing()}."

    def _observe(self) -> str:
        seen = Counter((other.choice, other.stayed) for other in self.chooser.neighbours)
        if not seen:
            return "watches nobody."
        change = np.abs(self.after - self.before)
        objects = sorted({obj for obj, _ in seen}, key=lambda obj: (-change[obj], obj))
        news = [
            f"It saw {seen[obj, True]} stay with object {obj} and {seen[obj, False]} leave it: "
            f"{self._change(obj)}."
            for obj in objects[:3]
        ]
        if len(objects) > 3:
            news.append(f"There was no larger news of {_count(len(objects) - 3, 'other object')}.")
        trust = f"e0 = {self.chooser.epsilon0:.3g} and e1 = {self.chooser.epsilon1:.3g}"
        return " ".join([f"watched its neighbours, assuming {trust}.", *news])

    def _result(self) -> str:
        return "success" if self.chooser.success else "failure"

    def _change(self, obj: int) -> str:
        nats = self.after[obj] - self.before[obj]
        return (
            f"its belief went from {_percent(self.belief_before[obj])} to "
            f"{_percent(self.belief_after[obj])} ({nats:+.3f} nats)"
        )

    def _standing(self) -> str:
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
