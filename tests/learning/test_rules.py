"""The rules beside formulas written out here, the chapter's numbers, and Nashpy."""

import math
from typing import NamedTuple

import nashpy
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from ca_mesa import Game, Learner, LearningModel, ParameterError, learn, sweep
from ca_mesa.domains import without_ignored
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.rules import RULES
from tests.support import python

FINITE_RULES = [rule for rule in RULES if rule != "replicator"]
payoffs = st.integers(1, 9)


def tables(rows, columns):
    return st.lists(
        st.lists(payoffs, min_size=columns, max_size=columns), min_size=rows, max_size=rows
    )


@st.composite
def settings_of_any_kind(draw):
    kind = draw(st.sampled_from(["symmetric", "asymmetric", "spillover", "alternatives"]))
    size = draw(st.integers(2, 4))
    (row,) = draw(tables(1, size))
    game = {
        "symmetric": lambda: Game(draw(tables(size, size))),
        "asymmetric": lambda: Game(
            draw(tables(size, 5 - size // 2)), None, draw(tables(size, 5 - size // 2))
        ),
        "spillover": lambda: Game(row, spillover=draw(tables(1, size))[0]),
        "alternatives": lambda: Game(row),
    }[kind]()
    meetings = [{"matching": name} for name in ("pairs", "random", "all")]
    if not game.column_payoffs:
        meetings.append({"network": nx.DiGraph([(0, 1), (1, 2), (2, 0), (2, 3), (3, 0), (2, 1)])})
    shared = {"game": game, "n_learners": 4, "max_rounds": 8, "run_seed": draw(st.integers(0, 999))}
    case = shared | draw(st.sampled_from(meetings)) | {"rule": draw(st.sampled_from(FINITE_RULES))}
    return without_ignored(Parameters.checked, case)


def opponents(model, case, i):
    if "network" in case:
        return list(case["network"][i])
    if model.matching == "all":
        return [j for j in range(4) if j != i and (not case["game"].column_payoffs or (i + j) % 2)]
    seating = list(model._state.seating)
    assert sorted(seating) == [0, 1, 2, 3]
    return [seating[seating.index(i) ^ 1]]


def payoff(game, i, action, others):
    if game.spillover:
        return game.payoffs[action] + sum(game.spillover[b] for b in [action, *others])
    if not game.is_table:
        return game.payoffs[action]
    if game.column_payoffs and i % 2:
        return np.mean([game.column_payoffs[b][action] for b in others])
    return np.mean([game.payoffs[action][b] for b in others])


@settings(max_examples=300)
@given(settings_of_any_kind())
def test_every_rule_follows_its_formula_in_every_setting(case):
    model, game, rule = LearningModel(**case), case["game"], case["rule"]
    sizes = [len(learner.actions) for learner in model.learners]
    weights = [np.full(n, 0.0 if rule in ("ewa", "fictitious_play") else 5.0) for n in sizes]
    rewards, experience = [], 1.0
    for now in range(1, 9):
        model.step()
        choices = [learner.choice for learner in model.learners]
        met = [[choices[j] for j in opponents(model, case, i)] for i in range(4)]
        would = [
            np.array([payoff(game, i, a, met[i]) for a in range(n)]) for i, n in enumerate(sizes)
        ]
        got = [would[i][choices[i]] for i in range(4)]
        for i, learner in enumerate(model.learners):
            w, chosen = weights[i], np.arange(sizes[i]) == choices[i]
            count = 1 if "network" in case else len(met[i])
            least = min(
                payoff(game, i, a, [b] * count)
                for a in range(sizes[i])
                for b in range(sizes[i ^ 1])
            )
            if rule == "finite_replicator":
                pool = range(i % 2, 4, 2) if game.column_payoffs else range(4)
                seen = [i, *case["network"][i]] if "network" in case else pool
                w = np.bincount([choices[j] for j in seen], [got[j] for j in seen], sizes[i])
            elif rule == "roth_erev":
                w = 0.9 * w + (got[i] - least) * np.where(chosen, 0.8, 0.2 / (sizes[i] - 1))
            elif rule == "roth_erev_foregone":
                w = 0.9 * w + (would[i] - least) * np.where(chosen, 1, 0.2)
            elif rule == "ewa":
                w = (0.9 * experience * w + (0.5 + 0.5 * chosen) * would[i]) / (
                    0.9 * experience + 1
                )
            elif rule == "fictitious_play":
                w = (w * (now - 1) + would[i]) / now
            else:
                hope = np.mean([r[i] for r in rewards]) if rule == "endogenous" and rewards else 0
                w = np.maximum(w + chosen * 0.1 * (got[i] - hope), 1e-6)
            weights[i] = w
            sharpness = {"ewa": 2, "fictitious_play": 1e9}.get(rule)
            chances = special.softmax(sharpness * w) if sharpness else w / w.sum()
            assert learner.payoff == pytest.approx(got[i])
            assert learner.weights == pytest.approx(w)
            assert learner.chances == pytest.approx(chances, abs=1e-5)
        rewards.append(got)
        experience = 0.9 * experience + 1


@settings(max_examples=40)
@given(settings_of_any_kind(), st.booleans())
def test_one_seed_gives_the_same_bits_however_it_is_stepped(case, is_lottery):
    if is_lottery:
        case = without_ignored(Parameters.checked, case | {"game": "objects"})
    run, one_by_one, shuffled = (
        learn(**case, history=True),
        LearningModel(**case),
        LearningModel(**case),
    )
    while one_by_one.step_agent():
        pass
    while shuffled.running:
        shuffled.agents.shuffle_do(shuffled.stage)
    for model in (one_by_one, shuffled):
        np.testing.assert_array_equal(model.weights, run.weights)
        table = model.datacollector.get_model_vars_dataframe()
        np.testing.assert_array_equal(
            table[run.history.columns].astype(float), run.history.astype(float)
        )
    shuffled.rewind(3)
    np.testing.assert_array_equal(shuffled.shares, run.share_history[2])


def test_the_pancakes_under_reinforcement():
    class Parent(Learner):
        def choose(self):
            self.choice = [1, 1, 0][self.model.round]

    example = {"rule": "endogenous", "initial_weight": 50, "gamma": 1, "aspiration": 5}
    model = LearningModel(game=[20, 10], n_learners=1, learner_class=Parent, **example)
    for expected in ([50, 55], [50, 55], [60, 55]):
        model.step()
        assert list(model.weights[0]) == expected
    assert model._state.memory[0] == pytest.approx(40 / 3)


def test_the_replicators_numbers():
    run = learn(
        game="pancakes", rule="replicator", start=[0.1, 0.7, 0.2], max_rounds=2, history=True
    )
    assert run.share_history[0] == pytest.approx([0.2, 0.7, 0.1])
    assert list(run.history["mean_payoff"]) == pytest.approx([10, 11.5])
    guzzlers = learn(rule="replicator", max_rounds=6, history=True).share_history[:, 1]
    assert list(guzzlers.round(4)) == [0.5714, 0.6747, 0.8095, 0.9370, 0.9937, 0.9999]
    # With 5 generous among 10, the two earn 11 and 12.
    assert learn(game="generous_spiteful", rule="replicator", max_rounds=1).first_share == 11 / 23


def test_small_steps_of_the_replicator_follow_nashpys_continuous_one():
    table, start, offset = np.array([[1, 0, 2], [2, 1, 0], [0, 2, 1]]), [0.5, 0.3, 0.2], 1000
    run = learn(game=table + offset, rule="replicator", start=start, max_rounds=3 * offset)
    continuous = nashpy.Game(table).replicator_dynamics(np.array(start), np.array([0, 3]))
    assert run.shares == pytest.approx(continuous[-1], abs=2e-3)


def test_fictitious_play_reaches_nashpys_equilibrium_of_a_zero_sum_game():
    table = np.array([[3, -1], [-2, 1]])
    game = Game(table, column_payoffs=-table)
    run = learn(
        game=game, rule="fictitious_play", n_learners=2, max_rounds=20_000, history=True, run_seed=1
    )
    ((row, column),) = nashpy.Game(table).support_enumeration()
    assert run.share_history.mean(axis=0) == pytest.approx([*row, *column], abs=0.01)


def test_ewa_without_imagination_or_decay_adds_up_rewards():
    model = LearningModel(rule="ewa", delta=0, rho=0, phi=1, sensitivity=0.1, run_seed=1)
    totals = np.zeros((100, 2))
    for _ in range(30):
        model.step()
        for learner in model.learners:
            totals[learner.index, learner.choice] += learner.payoff
    np.testing.assert_allclose(model.weights, totals)


def test_ewa_with_full_imagination_is_weighted_fictitious_play():
    model = LearningModel(rule="ewa", delta=1, rho=0.7, phi=0.7, initial_experience=0, run_seed=1)
    beliefs = np.zeros(2)
    for _ in range(30):
        model.step()
        beliefs = 0.7 * beliefs + np.eye(2)[model.learners[1].choice]
    assert model.weights[0] == pytest.approx(np.array([[3, 0], [2, 2]]) @ beliefs / beliefs.sum())


@pytest.mark.parametrize("rule", RULES)
def test_weights_stay_finite_for_a_million_rounds(rule):
    run = learn(game=[[1e9, 0], [0, 0]], rule=rule, n_learners=4, max_rounds=10**6, run_seed=1)
    assert np.isfinite(run.weights).all()
    assert run.chances.sum(axis=1) == pytest.approx(1)


def test_choices_lotteries_and_pairings_are_fair():
    model = LearningModel(
        game=Game([0.2, 0.9, 0.5], lottery=True), start=[0.2, 0.3, 0.5], n_learners=9000, run_seed=1
    )
    model.step()
    cells = np.bincount([2 * learner.choice + int(learner.payoff) for learner in model.learners])
    assert (
        stats.chisquare(cells, 9000 * np.array([0.16, 0.04, 0.03, 0.27, 0.25, 0.25])).pvalue > 0.001
    )
    model, partners = (
        LearningModel(matching="random", n_learners=6, max_rounds=3000, run_seed=1),
        [],
    )
    while model.running:
        model.step()
        seating = list(model._state.seating)
        partners.append(seating[seating.index(0) ^ 1])
    assert stats.chisquare(np.bincount(partners)[1:]).pvalue > 0.001


def test_a_rule_of_ones_own_and_the_same_class_edited():
    def first_share(bonus):
        class Stubborn(NamedTuple):
            rate: float = 1.0

            def learn(self, weights, lesson):
                weights[0] += self.rate * bonus
                return 0.0

        return learn(rule=Stubborn(), max_rounds=2).first_share

    assert (first_share(1), first_share(4)) == pytest.approx((0.75, 0.9))


BONUS = np.array([1.0])


def test_a_rule_reads_its_globals_as_they_are_now(monkeypatch):
    class Stubborn(NamedTuple):
        def learn(self, weights, lesson):
            weights[0] += BONUS[0]
            return 0.0

    assert learn(rule=Stubborn(), max_rounds=2).first_share == pytest.approx(0.75)
    monkeypatch.setitem(globals(), "BONUS", np.array([4.0]))
    assert learn(rule=Stubborn(), max_rounds=2).first_share == pytest.approx(0.9)


def test_a_rule_cannot_reach_past_its_own_weights():
    class Reaching(NamedTuple):
        place: int

        def learn(self, weights, lesson):
            weights[self.place] += 1
            return 0.0

    class Scribbling(NamedTuple):
        def learn(self, weights, lesson):
            lesson.payoffs[0] = 9
            return 0.0

    assert learn(rule=Reaching(-2), max_rounds=2).first_share == pytest.approx(0.75)
    for index in (2, -3, 10**12):
        with pytest.raises(IndexError):
            learn(rule=Reaching(index))
    with pytest.raises(ParameterError, match="change only the weights"):
        learn(rule=Scribbling())


def test_a_rule_with_senseless_odds_is_stopped():
    class Sour(NamedTuple):
        def learn(self, weights, lesson):
            weights[lesson.chosen] = math.nan
            return 0.0

    with pytest.raises(ParameterError, match="negative, infinite or all zero in round 1"):
        learn(rule=Sour())


def test_a_learner_may_set_its_own_weights():
    class Copycat(Learner):
        def learn(self):
            self.weights = np.eye(2)[self.model.learners[self.index ^ 1].choice]

    model = LearningModel(learner_class={0: Copycat}, n_learners=2, run_seed=1)
    for _ in range(10):
        model.step()
        assert model.chances[0, model.learners[1].choice] == 1
    with pytest.raises(ParameterError, match="all zero"):
        model.learners[0].weights = [0, 0]
    assert "economy" in model.learners[0].explain()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"rule": "replicator", "game": [[1, -1], [0, 2]]}, "undefined for negative payoffs"),
        ({"rule": "replicator", "k": 4}, "no fixed partners"),
        ({"rule": "ewa", "gamma": 1}, "would ignore it; use reinforcement or endogenous"),
        ({"aspiration": 3}, "below the highest payoff"),
        ({"n_learners": 3}, "must be even"),
        ({"k": 0}, "a neighbour to play against"),
        ({"k": 4, "matching": "pairs"}, "would ignore it"),
        ({"game": Game([[1, 2], [3, 4]], None, [[0, 0], [0, 1]]), "k": 4}, "who plays row"),
        ({"start": [0.5, 0.2]}, "add up to 1"),
        ({"game": [[1, 2, 3], [4, 5, 6]]}, "must be square"),
        ({"game": "guzler"}, "must be one of"),
    ],
)
def test_an_undefined_setting_says_why(settings, reason):
    with pytest.raises(ParameterError, match=reason):
        learn(**settings)


def test_sweeps_and_batch_run_agree_with_single_runs(tmp_path):
    import mesa

    from ca_mesa import Results

    (tmp_path / "hunt.csv").write_text(",stag,hare\nstag,4.5,0\nhare,3,3\n")
    (design := tmp_path / "d.toml").write_text(
        'model = "learning"\n[grid]\ngame = ["guzzler", "hunt.csv", [[1, 2], [3, 0.5]]]\n'
        'rule = ["EWA", "replicator"]'
    )
    runs = sweep(design, tmp_path / "out", workers=1, progress=False)
    for row in range(6):
        assert (
            learn(**Results(tmp_path / "out").parameters(row)).total_payoff
            == runs["total_payoff"][row]
        )
    (row,) = mesa.batch_run(
        LearningModel, {"run_seed": 3, "max_rounds": 40}, display_progress=False
    )
    assert row["total_payoff"] == learn(run_seed=3, max_rounds=40).total_payoff


def test_uncompiled_for_pdb_it_gives_the_same_result():
    code = (
        "from ca_mesa import learn, spread\n"
        "for more in {}, {'k': 2}, {'matching': 'random'}, {'game': 'objects'}:\n"
        "    print(learn(rule='roth_erev_foregone', n_learners=6, "
        "max_rounds=9, run_seed=1, **more))\n"
        "print(spread(n_people=40, max_rounds=9, run_seed=1))"
    )
    compiled, plain = (python("-c", code, env={"NUMBA_DISABLE_JIT": flag}) for flag in "01")
    assert plain.stdout == compiled.stdout != "", plain.stderr
