"""The learning model's parameters, and why a rule may be undefined in a setting."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ca_mesa.domains import Ignored, OneOf, OrNone, Real, Series, Whole, is_labelled, refuse
from ca_mesa.learning.choices import GameChoice, RuleChoice, as_game
from ca_mesa.learning.games import Game
from ca_mesa.learning.rules import RULES
from ca_mesa.networks.choice import NODES, Shape
from ca_mesa.networks.labels import in_order
from ca_mesa.parameters import parameter, without_nones

MATCHINGS = ("pairs", "random", "all", "network")
MAX_WEIGHTS = 20_000_000  # learners x actions
_START = Series(Real(0, 1), "action")
_UNIT = OrNone(Real(0, 1))
_POSITIVE = OrNone(Real(0, 1e9, "(]"))
RULE_PARAMETERS = tuple(dict.fromkeys(name for rule in RULES.values() for name in rule.defaults))


def _of_rules(name: str, domain: Any, words: str) -> Any:
    usual = next(rule.defaults[name] for rule in RULES.values() if name in rule.defaults)
    return parameter(None, domain, f"{words}; default: {usual:g}")


@dataclass(frozen=True, kw_only=True)
class Parameters(Shape):
    """The settings of one run of a learning model."""

    game: str | Game = parameter("guzzler", GameChoice(), "What the actions are, and what they pay")
    rule: Any = parameter("reinforcement", RuleChoice(), "How everyone learns")
    n_learners: int = parameter(
        None, OrNone(NODES), "How many learn; default: 100, or 10 in a game with spillover"
    )
    matching: str = parameter(
        None,
        OrNone(OneOf(MATCHINGS)),
        "Who meets whom; default: fixed pairs for a payoff table under individual learning, "
        "the network if one is given, and otherwise all",
    )
    start: tuple[float, ...] | None = parameter(
        None,
        OrNone(_START),
        "The chance of each action in round 1, the row player's first; default: even",
    )
    max_rounds: int = parameter(1000, Whole(1, 10**9), "How many rounds are played")
    gamma: float = _of_rules("gamma", _POSITIVE, "In reinforcement, the rate of adjustment")
    aspiration: float = _of_rules(
        "aspiration", OrNone(Real(-1e9, 1e9)), "In reinforcement, the reward that changes nothing"
    )
    initial_weight: float = _of_rules(
        "initial_weight", _POSITIVE, "In reinforcement and Roth-Erev, the mean weight at first"
    )
    forgetting: float = _of_rules("forgetting", _UNIT, "In Roth-Erev, the weight lost in a round")
    experimentation: float = _of_rules(
        "experimentation", _UNIT, "In Roth-Erev, how much goes to the actions not chosen"
    )
    phi: float = _of_rules("phi", _UNIT, "In EWA, how much of an attraction is kept")
    delta: float = _of_rules("delta", _UNIT, "In EWA, the weight of foregone payoffs")
    rho: float = _of_rules("rho", _UNIT, "In EWA, how much experience is kept")
    sensitivity: float = _of_rules(
        "sensitivity",
        OrNone(Real(0, 1e12)),
        "In EWA, and in fictitious play where it is 10^9, the logit's lambda",
    )
    initial_experience: float = _of_rules(
        "initial_experience", OrNone(Real(0, 1e9)), "In EWA, the experience N at first"
    )

    @classmethod
    def checked(cls, **given: Any) -> Parameters:
        given = without_nones(given, cls)
        named_start = given.pop("start") if _names_actions(given.get("start")) else None
        values = cls.cleaned(given)
        game, rule = as_game(values.get("game", cls.game)), values.get("rule", cls.rule)
        if named_start is not None:
            values["start"] = _START.clean(
                "start", in_order("start", named_start, game.labels, "action")
            )
        values |= _rule_values(rule, values)
        is_paired = game.is_table and not has_trait(rule, "is_social")
        usual = "network" if cls.network_keys(values) else "pairs" if is_paired else "all"
        matching = values.setdefault("matching", usual)
        if isinstance(values.get("network", ""), str):
            values.setdefault("n_learners", 10 if game.spillover else 100)
        if not game.has_opponents:
            _check_alternatives(rule, values)
        if matching == "network":
            values = cls.shaped(values, "n_learners")
        else:
            values = cls.unlinked(values, f"matching={matching!r} would ignore it; use 'network'")
        p = cls(**values)
        _check_meetings(p, game)
        _check_payoffs(p, game)
        _check_start(p, game)
        return p

    @property
    def table(self) -> Game:
        """The game itself, whether it was given by name or not."""
        return as_game(self.game)

    @property
    def n_agents(self) -> int:
        """One agent stands for each role of an infinite population."""
        return len(self.table.roles) if has_trait(self.rule, "is_infinite") else self.n_learners

    @property
    def work_per_round(self) -> int:
        """Roughly, in table cells and links."""
        return 5 * len(self.table.labels) * (self.n_agents + self.n_links(self.n_agents))

    @property
    def group_size(self) -> int:
        """How many take part in a typical meeting."""
        if self.matching == "network":
            return 1 + max(1, round(self.n_links(self.n_learners) / self.n_learners))
        return self.n_learners if self.matching == "all" else 2


def has_trait(rule: Any, trait: str) -> bool:
    if isinstance(rule, str):
        return trait in RULES[rule].traits
    return bool(getattr(rule, trait, False))


def _rule_values(rule: Any, values: dict[str, Any]) -> dict[str, float]:
    defaults = RULES[rule].defaults if isinstance(rule, str) else {}
    for name in RULE_PARAMETERS:
        if name in values and name not in defaults:
            users = " or ".join(key for key, entry in RULES.items() if name in entry.defaults)
            raise refuse(name, values[name], f"rule={rule!r} would ignore it; use {users}", Ignored)
    return {name: values.get(name, default) for name, default in defaults.items()}


def _names_actions(start: Any) -> bool:
    return is_labelled(start) and [name for name, _ in start.items()] != list(range(len(start)))


def _check_alternatives(rule: Any, values: dict[str, Any]) -> None:
    """With no opponents, others matter only to a rule that copies them."""
    matching = values["matching"]
    if matching == "all" or (matching == "network" and has_trait(rule, "is_social")):
        return
    name, *_ = *Shape.network_keys(values), "matching"
    reason = "would be ignored, since this game has no opponents"
    advice = "; rule='finite_replicator' copies its neighbours" * (matching == "network")
    raise refuse(name, values[name], reason + advice, Ignored)


def _check_meetings(p: Parameters, game: Game) -> None:
    n, matching = p.n_learners, p.matching
    if has_trait(p.rule, "is_infinite") and matching in ("pairs", "network"):
        reason = "an infinite population has no fixed partners; use rule='finite_replicator'"
        raise refuse("matching", matching, reason)
    if n * max(map(len, game.roles)) > MAX_WEIGHTS:
        raise refuse("n_learners", n, f"must be at most {MAX_WEIGHTS // len(game.actions):,} here")
    if not game.has_opponents:
        return
    if n < 2 or (n % 2 and (matching in ("pairs", "random") or game.column_payoffs)):
        raise refuse("n_learners", n, "must be even, so that everyone has an opponent")
    if matching == "network" and game.column_payoffs:
        reason = "a network does not say who plays row and who column; use pairs, random or all"
        raise refuse("matching", matching, reason)
    has_loner = p.k == 0 or (not isinstance(p.network, str) and not p.network.degrees.all())
    if game.is_table and has_loner:
        name = "k" if p.k == 0 else "network"
        raise refuse(name, getattr(p, name), "must give everyone a neighbour to play against")


def _check_payoffs(p: Parameters, game: Game) -> None:
    tables = game.tables(p.group_size)
    least = min(min(row) for table in tables for row in table)
    if has_trait(p.rule, "is_social") and least < 0:
        reason = f"is undefined for negative payoffs, and this game has {least:g}; add to them all"
        raise refuse("rule", p.rule, reason)
    most = 1.0 if game.lottery else min(max(map(max, table)) for table in tables)
    if p.rule == "reinforcement" and p.aspiration >= most:
        reason = f"must be below the highest payoff, {most:g}, or every weight falls to zero"
        raise refuse("aspiration", p.aspiration, reason)


def _check_start(p: Parameters, game: Game) -> None:
    if p.start is None:
        return
    first = len(game.actions)
    totals = [sum(p.start[:first]), sum(p.start[first:])][: len(game.roles)]
    if len(p.start) != len(game.labels) or not all(
        math.isclose(t, 1, abs_tol=0.011) for t in totals
    ):
        reason = f"must give a chance to each of {', '.join(game.labels[:8])}, and add up to 1"
        raise refuse("start", list(p.start), reason + " for each player" * (len(totals) > 1))
