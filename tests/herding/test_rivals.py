"""Each rule of the library against its transcription, and against what theory says of it."""

import math

import networkx as nx
import numpy as np
import pytest
from scipy import integrate, stats

from ca_mesa import CumulativeAdvantage, simulate
from ca_mesa.compiled.distributions import draw_beta
from ca_mesa.compiled.draws import uniform
from ca_mesa.compiled.kernels import direct
from ca_mesa.compiled.progress import Progress
from ca_mesa.herding.choosers import library_class
from tests.herding import transcriptions
from tests.support import assert_same_run, flip

RARE = 1e-4  # the p-value below which a seeded sample counts against a law
QUALITIES = [0.8, 0.3, 0.55, 0.7, 0.45]
ASSUMED = {"n_high": 2, "p_low": 0.4, "p_high": 0.7}
ASSUMERS = ("literal", "explorer", "results_seen", "forgetful", "averager", "noisy_bayesian")
CONFORMING = ("learning_rate", "sensitivity", "social_weight", "conformity")


class Luck:
    """A run's random numbers, by what they are for."""

    def __init__(self, seed):
        self.seed = seed

    def coin(self, round_number, i):
        return flip(self.seed, round_number, 1, i)

    def tie(self, round_number, stage, i):
        return uniform(self.seed, round_number, stage, i)

    def own(self, round_number, i, number):
        return uniform(self.seed, round_number, 5 * number, i)

    def betas(self, round_number, i, shapes):
        turn = Progress({"agents": i + 1}, seed=self.seed, n_stages=5, turn_round=round_number)
        return [direct(draw_beta)(turn, i, a, b) for a, b in shapes]


def uneven_graph(seed):
    """With a hub, and someone who watches nobody."""
    graph = nx.gnp_random_graph(12, 0.25, seed=seed)
    graph.add_edges_from((0, node) for node in range(1, 9))
    graph.add_node(12)
    return graph


def copies(graph, count):
    """Many small worlds in one run."""
    size, whole = len(graph), nx.empty_graph(count * len(graph))
    whole.add_edges_from((a + n * size, b + n * size) for n in range(count) for a, b in graph.edges)
    return whole


def lasting(rounds, name, seed=1, **settings):
    return simulate(
        chooser_class=name, certainty=None, max_rounds=rounds, run_seed=seed, **settings
    )


def assert_fits_chances(happened, chances):
    z = (happened - chances).sum() / math.sqrt((chances * (1 - chances)).sum())
    assert 2 * stats.norm.sf(abs(z)) > RARE


# Against the transcriptions


@pytest.mark.parametrize(
    ("name", "memory", "own", "errors"),
    [
        ("literal", "belief", {}, (0.6, 0.0)),
        ("literal", "belief", {}, (0.3, 0.2)),
        ("explorer", "log_odds", {"rate": 0.2}, None),
        ("explorer", "log_odds", {"rate": 0.6}, (0.3, 0.2)),
        ("results_seen", "log_odds", {}, None),
        ("forgetful", "nats", {"forgetting": 0.05}, None),
        ("forgetful", "nats", {"forgetting": 0.3}, (0.3, 0.2)),
        ("forgetful", "nats", {"forgetting": 1.0}, (0.6, 0.0)),
        ("averager", "belief", {"pull": 0.3}, None),
        ("averager", "belief", {"pull": 1.0}, None),
        ("copier", None, {}, None),
        ("chart_follower", None, {"power": 1.0}, None),
        ("chart_follower", None, {"power": 1.7}, None),
        ("conformist", "values", dict(zip(CONFORMING, (0.4, 3.0, 0.5, 2.5), strict=True)), None),
        ("conformist", "values", dict(zip(CONFORMING, (0.9, 0.2, 1.0, -1.5), strict=True)), None),
        ("conformist", "values", dict(zip(CONFORMING, (0.1, 9.0, 0.7, 0.0), strict=True)), None),
        ("thompson", "wins", {}, None),
        ("noisy_bayesian", "log_odds", {"sensitivity": 1.5}, None),
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_every_act_is_its_transcriptions(name, memory, own, errors, seed):
    graph, cls = uneven_graph(seed), library_class(name)
    watched = [sorted(graph[node]) for node in graph]
    rule = getattr(transcriptions, cls.__name__)
    expected = rule(Luck(seed), watched, QUALITIES, errors=errors, **ASSUMED, **own)
    settings = own | ASSUMED if name in ASSUMERS else own
    if errors:
        settings = settings | {
            "rationality": "custom",
            "epsilon0": errors[0],
            "epsilon1": errors[1],
        }
    settings = settings | {"network": graph, "qualities": QUALITIES}
    model = CumulativeAdvantage(chooser_class=name, certainty=None, run_seed=seed, **settings)
    for _ in range(20):
        model.step()
        expected.play()
        for act in ("choice", "success", "stayed"):
            assert [getattr(one, act) for one in model.choosers] == getattr(expected, act), act
    run = lasting(20, name, seed, **settings)  # which skips what nobody reads
    assert run.totals.tolist() == np.bincount(np.ravel(expected.past), minlength=5).tolist()
    if memory:
        table = run.log_odds - math.log(2 / 3) if memory == "log_odds" else run.memory_of(memory)
        np.testing.assert_allclose(table, expected.table, atol=1e-7)


# Against the paper's chooser

SCENARIOS = [
    {},
    {"rationality": "common", "epsilon": 0.5},
    {"rationality": "private", "epsilon": 0.1},
]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_with_no_exploring_or_forgetting_they_are_the_papers_chooser(scenario):
    stock = lasting(300, "bayesian", **scenario)
    assert_same_run(lasting(300, "explorer", rate=0, **scenario), stock)
    nats = lasting(300, "forgetful", forgetting=0, **scenario).memory_of("nats")
    np.testing.assert_allclose(nats + math.log(5 / 15), stock.log_odds, rtol=0, atol=1e-9)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_literal_parts_from_the_papers_chooser_only_where_rounding_breaks_a_tie(scenario):
    alike = 0
    for seed in range(8):
        settings = {"n_choosers": 6, "k": 3, "n_objects": 3, "n_high": 1, "run_seed": seed}
        stock = CumulativeAdvantage(**settings, **scenario)
        literal = CumulativeAdvantage(chooser_class="literal", **settings, **scenario)
        for stage in ("choose", "experience", "reinforce", "rechoose", "observe") * 30:
            stock.step_stage()
            literal.step_stage()
            pairs = zip(stock.choosers, literal.choosers, strict=True)
            if parted := [a for a, b in pairs if (a.choice, a.stayed) != (b.choice, b.stayed)]:
                assert all((one.log_odds == one.log_odds.max()).sum() > 1 for one in parted)
                break
            np.testing.assert_allclose(literal.memory_of("belief"), stock.beliefs, atol=1e-7)
            alike += stage == "observe"
    assert alike > 60


# Against theory


def test_an_explorer_who_has_learnt_pays_for_its_trials_alone():
    run = lasting(400, "explorer", rate=0.2, p_low=0.2, history=["expected_search_cost"])
    late = run.history["expected_search_cost"][-200:]
    assert stats.binomtest(round(late.sum() * 400), 200 * 400, 0.2 * 15 / 20).pvalue > RARE


def test_those_who_see_all_results_hold_the_pooled_posterior():
    model = CumulativeAdvantage(chooser_class="results_seen", n_choosers=9, k=8, run_seed=1)
    tally = np.zeros((2, 20))
    for _ in range(30):
        model.step()
        for one in model.choosers:
            tally[int(one.success), one.choice] += 1
    if_high, if_low = (stats.binom.pmf(tally[1], tally.sum(axis=0), p) for p in (0.8, 0.75))
    posterior = 5 * if_high / (5 * if_high + 15 * if_low)
    np.testing.assert_allclose(model.beliefs, np.tile(posterior, (9, 1)), atol=1e-7)


def test_forgetful_evidence_settles_at_a_rounds_worth_over_the_rate():
    run = lasting(400, "forgetful", forgetting=0.1, k=0, qualities=[1.0, 1.0], p_low=0.4)
    np.testing.assert_allclose(run.memory_of("nats").max(axis=1), math.log(0.8 / 0.4) / 0.1)


def test_averagers_with_no_news_agree_on_the_mean_weighted_by_degree():
    class Talker(library_class("averager")):
        def start(self):
            self.belief = first[self.index]

        def reinforce(self):
            pass

    graph, first = nx.wheel_graph(7), np.random.default_rng(1).random((7, 2))
    beliefs = lasting(60, Talker, network=graph, n_objects=2, n_high=1).memory_of("belief")
    consensus = np.average(first, axis=0, weights=[degree for _, degree in graph.degree])
    np.testing.assert_allclose(beliefs, np.tile(consensus, (7, 1)), atol=1e-6)


@pytest.mark.parametrize(
    ("name", "own"), [("copier", {}), ("conformist", {"social_weight": 1, "conformity": 1})]
)
def test_among_voters_an_object_wins_with_its_first_share_weighted_by_degree(name, own):
    graph = nx.star_graph(5)
    graph.add_edge(1, 2)  # without an odd cycle, two sides could swap for ever
    settings = {"network": copies(graph, 1000), "qualities": [0.9, 0.5, 0.1], **own}
    first, last = (lasting(n, name, **settings).favourites.reshape(-1, 6) for n in (1, 200))
    assert (last == last[:, :1]).all()
    with_hub, hub_wins = first == first[:, :1], last[:, 0] == first[:, 0]
    degrees = [degree for _, degree in graph.degree]
    assert_fits_chances(hub_wins, np.average(with_hub, axis=1, weights=degrees))
    with pytest.raises(AssertionError):
        assert_fits_chances(hub_wins, with_hub.mean(axis=1))


@pytest.mark.parametrize("conformity", [-1, 0, 2])
def test_a_conformist_joins_two_against_one_with_the_known_chance(conformity):
    settings = {"network": copies(nx.complete_graph(4), 1000), "qualities": [0.5, 0.5]}
    first, second = (
        lasting(n, "conformist", social_weight=1, conformity=conformity, **settings).favourites
        for n in (1, 2)
    )
    seen = first.reshape(-1, 4).sum(axis=1).repeat(4) - first
    joined = (second == (seen == 2))[(seen == 1) | (seen == 2)]
    chance = 2**conformity / (2**conformity + 1)
    assert stats.binomtest(joined.sum(), len(joined), chance).pvalue > RARE


def test_chart_followers_fill_polyas_urn():
    """The exact law, for two who draw at once from an urn with a ball of each colour."""
    law = np.ones(1)
    for played in range(6):
        red = (1 + np.arange(len(law))) / (2 + 2 * played)
        law = sum(np.pad(law * stats.binom.pmf(n, 2, red), (n, 2 - n)) for n in range(3))
    settings = {"n_choosers": 2, "k": 0, "qualities": [0.9, 0.1]}
    reds = [lasting(6, "chart_follower", seed, **settings).totals[0] for seed in range(600)]
    assert stats.chisquare(np.bincount(reds, minlength=13), 600 * law).pvalue > RARE


def test_thompson_takes_an_object_with_the_chance_that_it_is_best():
    settings = {"n_choosers": 20_000, "k": 0, "qualities": [0.7, 0.4]}
    before, after = (lasting(n, "thompson", **settings) for n in (6, 7))
    a, b = 1 + before.memory_of("wins"), 1 + before.memory_of("losses")
    shapes, whose = np.unique(np.hstack([a, b]), axis=0, return_inverse=True)
    a0, a1, b0, b1 = shapes.T[:, :, None]
    chances, _ = integrate.fixed_quad(
        lambda x: stats.beta.pdf(x, a1, b1) * stats.beta.cdf(x, a0, b0), 0, 1, n=10
    )
    chances = chances[whose.ravel()]
    for group in (chances < 0.25, (chances >= 0.25) & (chances < 0.5), chances >= 0.5):
        assert_fits_chances(after.favourites[group], chances[group])


def test_thompsons_regret_grows_as_a_logarithm():
    """Lai and Robbins give the limit for each tenfold of rounds. Short runs stay below it."""
    costs = [
        lasting(n, "thompson", k=0, qualities=[0.8, 0.4]).total_expected_search_cost
        for n in (30, 300, 3000)
    ]
    limit = math.log(10) / stats.entropy([0.4, 0.6], [0.8, 0.2])
    assert all(limit / 2 < rise < limit for rise in np.diff(costs))
