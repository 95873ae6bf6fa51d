"""What the chapter says, and the statistic that tests each claim."""

from functools import partial

from ca_mesa.learning.analysis import analyse
from ca_mesa.learning.games import GAMES, culture_strategy
from ca_mesa.learning.simulation import learn
from ca_mesa.studies.chapter.examples import (
    APPLE,
    BANANA,
    buy_in_needed,
    community_after,
    parent_after,
)
from ca_mesa.studies.chapter.experiments import GAMMAS, GROUPS, R0S
from ca_mesa.studies.claims import NEGATIVE, POSITIVE, Always, Claim, Exactly, Within
from ca_mesa.studies.statistics import Across, Computed, Of

_first, _second = Of("share", "learned_first"), Of("share", "learned_second")
_time, _holds = Of("mean", "periods_to_99"), Of("share", "took_hold")
_BY_GAMMA, _BY_GROUP = Always("gamma", GAMMAS), Always("n_learners", GROUPS)


def _count(game: str, all_play: int | None = None, **marks: bool) -> int:
    """Of the game's pure equilibria with these features."""
    return sum(
        max(one.row) == 1
        and (all_play is None or one.row[all_play] == 1)
        and all(getattr(one, mark) == value for mark, value in marks.items())
        for one in analyse(game).equilibria
    )


def _second_period(action: int) -> float:
    return float(community_after(1).shares[action])


def _payoff_ratio(guzzlers: float) -> float:
    economy, guzzler = (
        (1 - guzzlers) * row[0] + guzzlers * row[1] for row in GAMES["guzzler"].payoffs
    )
    return float(economy / guzzler)


# fmt: off
CLAIMS = (
    Claim("pancakes", "Banana's weight after one day", Computed("weight", lambda: parent_after(1).weights[0, BANANA]), Exactly(55)),
    Claim("pancakes", "Banana's weight after two days", Computed("weight", lambda: parent_after(2).weights[0, BANANA]), Exactly(55)),
    Claim("pancakes", "Apple's weight after the third day", Computed("weight", lambda: parent_after(3).weights[0, APPLE]), Exactly(60)),
    Claim("pancakes", "The aspiration is then", Computed("mean reward", lambda: parent_after(3).total_payoff / 3), Exactly(13.3, digits=1)),
    Claim("pancakes", "Banana again would lose weight", Computed("change", lambda: parent_after(4).weights[0, BANANA] - parent_after(3).weights[0, BANANA]), NEGATIVE),
    Claim("reinforcement", "A fixed aspiration learns the best alternative", _first.at(experiment="parent", rule="reinforcement"), Always()),
    Claim("reinforcement", "An endogenous aspiration learns the best, in the example", _first.at(experiment="parent", rule="endogenous"), Always()),
    Claim("reinforcement", "An endogenous aspiration learns the best, at any rate of adjustment", _first.at(experiment="surprise"), _BY_GAMMA),
    Claim("reinforcement", "A fixed aspiration is the slower", (_time.at(rule="reinforcement") - _time.at(rule="endogenous")).at(experiment="parent"), POSITIVE),
    Claim("reinforcement", "Ten alternatives take longer than two", (_time.at(n_alternatives=10) - _time.at(n_alternatives=2)).at(experiment="menu"), POSITIVE),
    *(
        Claim("replicator", f"The share of {name} in period two", Computed("share", partial(_second_period, a)), Exactly(share))
        for a, (name, share) in enumerate([("apple", 0.2), ("banana", 0.7), ("chocolate chip", 0.1)])
    ),
    Claim("replicator", "The mean reward at first", Computed("mean", lambda: community_after(1).mean_payoff), Exactly(10)),
    Claim("replicator", "The mean reward in period two", Computed("mean", lambda: community_after(2).mean_payoff), Exactly(11.5)),
    Claim("replicator", "An infinite population learns the best", Computed("share after 100 periods", lambda: community_after(100).first_share), Exactly(1, digits=6)),
    Claim("replicator", "A population depends less on its path than one learner", (Of("sd", "first_share").at(rule="finite_replicator") - Of("sd", "first_share").at(rule="endogenous")).at(experiment="early"), NEGATIVE),
    Claim("guzzler", "There are two pure equilibria", Computed("count", lambda: _count("guzzler")), Exactly(2)),
    Claim("guzzler", "Economy is the efficient one", Computed("count", lambda: _count("guzzler", all_play=0, is_efficient=True)), Exactly(1)),
    Claim("guzzler", "The guzzler is risk dominant", Computed("count", lambda: _count("guzzler", all_play=1, is_risk_dominant=True)), Exactly(1)),
    Claim("guzzler", "Among even shares, economy earns 1.5 to the guzzler's 2", Computed("ratio", lambda: _payoff_ratio(0.5)), Exactly(0.75)),
    Claim("guzzler", "With 90% guzzlers, economy earns under a sixth as much", Computed("ratio", lambda: _payoff_ratio(0.9)), Within(most=1 / 6)),
    Claim("Figure 26.2", "Two reinforcement learners learn the guzzler", _second.at(experiment="pairs"), _BY_GAMMA),
    Claim("Figure 26.2", "They take over 100 periods to reach 99%", Across("least", _time.at(experiment="pairs"), "gamma", GAMMAS), Within(least=100)),
    Claim("Figure 26.3", "An infinite population learns the guzzler", Computed("share after 100 periods", lambda: learn(rule="replicator", max_rounds=100).shares[1]), Exactly(1, digits=6)),
    Claim("Figure 26.3", "A hundred players learn the guzzler", _second.at(experiment="hundred"), Always()),
    Claim("Figure 26.3", "All of them drive guzzlers after seven periods (99%, by our test)", Of("share", "guzzlers_by_7").at(experiment="hundred"), Always()),
    Claim("Figure 26.3", "Social learning is the faster", _time.at(experiment="hundred") - _time.at(experiment="pairs", gamma=1.0), NEGATIVE),
    Claim("generous", "All being generous is the only equilibrium", Computed("generous less others", lambda: 2 * _count("generous_spiteful", all_play=0) - _count("generous_spiteful")), Exactly(1)),
    Claim("generous", "Reinforcement with an endogenous aspiration learns to be generous", _first.at(experiment="generous", rule="endogenous"), _BY_GROUP),
    Claim("generous", "Reinforcement with a fixed aspiration learns to be generous", _first.at(experiment="generous", rule="reinforcement"), _BY_GROUP),
    Claim("generous", "An infinite population learns spite", _second.at(experiment="spiteful", rule="replicator"), _BY_GROUP),
    Claim("generous", "A finite population learns spite", _second.at(experiment="spiteful", rule="finite_replicator"), _BY_GROUP),
    Claim("culture", "With R0 below 1, the strategy dies out", Of("share", "died_out").at(experiment="well mixed"), Always("r0", R0S[:2])),
    Claim("culture", "With R0 above 1, it takes hold", _holds.at(experiment="well mixed"), Always("r0", R0S[3:])),
    Claim("culture", "Superspreaders let it take hold below R0 = 1", (_holds.at(experiment="superspreaders") - _holds.at(experiment="well mixed")).at(r0=0.8), POSITIVE),
    Claim("culture", "Well-connected advocates do better", (_holds.at(advocates="best_connected") - _holds.at(advocates="least_connected")).at(experiment="advocates"), POSITIVE),
    Claim("culture", "The game has two pure equilibria (our reconstruction)", Computed("count", lambda: _count("culture_strategy")), Exactly(2)),
    Claim("culture", "The buy-in needed (our payoffs were built to give this)", Computed("replicator's threshold", lambda: buy_in_needed(GAMES["culture_strategy"])), Exactly(0.2, digits=4)),
    Claim("culture", "A higher payoff lowers the buy-in needed", Computed("change from 300 to 400", lambda: buy_in_needed(culture_strategy(400)) - buy_in_needed(culture_strategy(300))), NEGATIVE),
)
# fmt: on
