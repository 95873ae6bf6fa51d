"""The chapter's worked examples, run through the models."""

import functools

from ca_mesa.learning.agents import Learner
from ca_mesa.learning.games import Game
from ca_mesa.learning.model import LearningModel
from ca_mesa.learning.simulation import LearningRun, learn

APPLE, BANANA = range(2)


class _Parent(Learner):
    def choose(self) -> None:
        self.choice = (BANANA, BANANA, APPLE, BANANA)[self.model.round]


@functools.cache
def parent_after(days: int) -> LearningModel:
    """The parent who serves banana, banana, apple and banana pancakes."""
    model = LearningModel(
        game=Game([20, 10], ["apple", "banana"]),
        rule="endogenous",
        n_learners=1,
        initial_weight=50,
        gamma=1,
        aspiration=5,
        max_rounds=days,
        learner_class=_Parent,
    )
    model.run_model()
    return model


def community_after(periods: int) -> LearningRun:
    """The community that learns about pancakes by the replicator."""
    return learn(game="pancakes", rule="replicator", start=[0.1, 0.7, 0.2], max_rounds=periods)


def buy_in_needed(game: Game) -> float:
    """Found by running the replicator, and not from the formula."""
    low, high = 0.0, 1.0
    for _ in range(20):
        middle = (low + high) / 2
        run = learn(game=game, rule="replicator", start=[middle, 1 - middle], max_rounds=3000)
        low, high = (low, middle) if run.first_share > 0.5 else (middle, high)
    return high
