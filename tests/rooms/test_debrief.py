import math
import re

import numpy as np
import pytest

from ca_mesa import simulate
from ca_mesa.rooms.debrief import Stories, class_debrief, class_trust
from ca_mesa.rooms.games import READY_GAMES
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.measures import measured
from ca_mesa.rooms.table import room_table
from ca_mesa.rooms.trials import simulated_class
from ca_mesa.rooms.views import player_view
from tests.rooms.support import TWO_WORLDS, play_at_random, started


@pytest.mark.parametrize("trust", [{}, {"rationality": "private", "epsilon": 0.2}])
def test_in_a_bayesians_seat_the_bayesian_does_the_same(trust):
    room = play_at_random(started(10, worlds=TWO_WORLDS, **trust))
    for world in room.worlds:
        twins = world.bayesians_in_the_same_seats()
        played = np.array([(past.choices, past.successes) for past in world.rounds])
        is_same = (twins == played).all(axis=(0, 1))
        assert is_same.tolist() == [seat not in world.players for seat in range(16)]


def test_the_bayesian_in_a_persons_seat_follows_bayes_rule_on_what_that_seat_saw():
    room = play_at_random(started(12, rationality="common", epsilon=0.5))
    table, stories = room_table(room), Stories(room)
    great, bad, stay = math.log(0.7 / 0.4), math.log(0.3 / 0.6), math.log(0.85 / 0.7)
    for player in room.players:
        odds, rows = np.zeros(6), table[table["seat"] == player.seat]
        seen = (
            rows.filter(like="seen_stay").values * stay
            + rows.filter(like="seen_leave").values * bad
        )
        for news, (choice, success) in zip(seen, stories.of(player)["bayesian"], strict=True):
            odds += news
            assert odds[choice] == pytest.approx(odds.max())
            odds[choice] += great if success else bad


def test_the_qualities_wait_for_the_end_and_the_teacher():
    room = started(2, max_rounds=2)
    room.reveal()
    for function in (Stories, class_debrief):
        with pytest.raises(RoomError, match="ended"):
            function(room)
    stories = Stories(play_at_random(room))
    assert "is_high" not in stories.of(room.players[0])
    room.reveal()
    assert sum(stories.of(room.players[0])["is_high"]) == 2


def test_the_measures_by_hand():
    choices = np.array([[3, 3, 3, 0], [0, 0, 0, 1]])
    links, is_high = np.array([[0, 1], [1, 2], [2, 3]]), np.array([True, True, True, False])
    expected = {"inequality": 0.5, "cost": 3 / 8, "agreement": 2 / 3 - 3 / 6}
    assert measured(choices, is_high, links) == pytest.approx(expected, abs=1e-6)
    assert math.isnan(measured(choices[:1, :3], is_high, links[:0])["inequality"])


def test_the_class_is_set_beside_bayesians_who_played_as_many_rounds():
    room = play_at_random(started(6), 5)
    room.end()
    [world] = class_debrief(room, 3)["worlds"]
    cost, settings = world["measures"]["cost"], room.worlds[0].settings | {"max_rounds": 5}
    assert cost["own"] == pytest.approx(1 - room_table(room)["high"].mean(), abs=1e-6)
    runs = [simulate(**settings | {"run_seed": room.drawn("simulated", 0, n)}) for n in range(3)]
    assert cost["simulated"] == pytest.approx([run.total_expected_search_cost / 5 for run in runs])


def test_the_debrief_recovers_the_trust_of_players_who_go_by_their_screens():
    room, chance = started(30, worlds=[{"k": 0}, {"k": 6}]), np.random.default_rng(1)
    great, bad = math.log(0.7 / 0.4), math.log(0.3 / 0.6)
    stay = math.log((0.7 + 0.3 * 0.6) / (0.4 + 0.6 * 0.6))  # e0 = 0.6, so trust is 40%
    for number in range(1, 21):
        for player in room.players:
            view = player_view(room, player)
            odds = np.dot(view["results"], [bad, great]) + np.dot(view["seen"], [bad, stay])
            room.choose(player, number, int(np.argmax(odds + chance.gumbel(size=6))))
            room.stay(player, number, room.move_of(player).success or chance.random() < 0.6)
    estimate, _, low, high = map(int, re.findall(r"(\d+)%", class_trust(room))[:4])
    assert low < 40 < high
    assert estimate == pytest.approx(40, abs=15)


@pytest.mark.parametrize(("n_players", "k"), [(0, 4), (6, 0)])
def test_no_trust_is_shown_without_people_or_without_neighbours(n_players, k):
    assert class_trust(play_at_random(started(n_players, max_rounds=4, worlds=[{"k": k}]))) is None


@pytest.mark.parametrize("name", READY_GAMES)
def test_a_simulated_class_is_the_room_that_its_bots_would_play(name):
    game = READY_GAMES[name].game
    room = started(0, 7, **game.as_dict())
    room.let_bots_finish()
    np.testing.assert_equal(
        simulated_class(game, 0, "bayesian", 7), [world.measures for world in room.worlds]
    )
