import collections
import json

import numpy as np
import pytest

from ca_mesa import simulate
from ca_mesa.domains import ParameterError
from ca_mesa.herding.choosers import LIBRARY
from ca_mesa.rooms import limits
from ca_mesa.rooms.games import READY_GAMES
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.room import Room
from ca_mesa.rooms.settings import Game
from ca_mesa.rooms.solo import solo_game
from ca_mesa.rooms.table import room_table
from ca_mesa.rooms.views import board_view, player_view
from tests.rooms.support import TWO_WORLDS, play, play_at_random, started, token
from tests.support import assert_same_run


@pytest.mark.parametrize("trust", [{}, {"rationality": "private", "epsilon": 0.2}])
@pytest.mark.parametrize("world", [{"k": 0}, {"k": 6}, {"network": "small_world"}])
def test_bots_alone_equal_simulate(world, trust):
    room = started(0, max_rounds=30, worlds=[world, world], **trust)
    room.let_bots_finish()
    for played in room.worlds:
        assert_same_run(played._model, simulate(**played.settings))
        np.testing.assert_array_equal(played._model.is_high, room.is_high)
    assert room.worlds[0].settings["run_seed"] != room.worlds[1].settings["run_seed"]


@pytest.mark.parametrize("bots", LIBRARY)
def test_any_bot_of_the_library_shares_a_world_with_people(bots):
    room = started(1, max_rounds=4, seats=6, worlds=[{"bots": bots}])
    for obj in (5, 0, 3):
        play(room, room.players[0], obj, obj == 0)
    room.move_on(4)
    own = room_table(room).query("player == 1")
    assert own[["choice", "stayed"]][:3].to_numpy().tolist() == [[5, 0], [0, 1], [3, 0]]
    assert own["person"].tolist() == [1, 1, 1, 0]


def test_a_bot_that_finishes_a_persons_round_stays_or_leaves_by_its_own_rule():
    room = started(15, worlds=[{"k": 0}])
    for player in room.players:
        room.choose(player, 1, 3)
    room.move_on(1)
    table = room_table(room)
    assert table["stayed"].tolist() == table["payoff"].tolist()
    assert 0 < table.query("person == 1")["stayed"].sum() < 15


def test_the_result_shown_at_once_is_the_one_that_the_model_then_draws():
    room, shown = started(14, max_rounds=60, p_high=0.9, p_low=0.2), {}
    for number in range(1, 61):
        for player in room.players:
            room.choose(player, number, (number + player.number) % 6)
            shown[player.number, number] = player_view(room, player)["success"]
        room.move_on(number)
    people = room_table(room).query("person == 1")
    assert {(row.player, row.round): row.payoff for row in people.itertuples()} == shown
    assert people.groupby("high")["payoff"].mean().tolist() == pytest.approx([0.2, 0.9], abs=0.07)


@pytest.mark.parametrize("n_players", [0, 1, 7, 30, 31, 45, 101])
@pytest.mark.parametrize("name", READY_GAMES)
def test_any_head_count_is_split_evenly_and_leaves_room_for_a_latecomer(name, n_players):
    room = started(n_players, room=Room(READY_GAMES[name].game, 1))
    room.join(token(999), "Late")
    sizes = [len(world.players) for world in room.worlds]
    assert sum(sizes) == n_players + 1
    assert max(sizes) - min(sizes) <= 1


def test_the_split_is_random():
    rooms = (Room(Game.checked(worlds=TWO_WORLDS), seed) for seed in range(400))
    deals = [sorted(room.deal([1, 2, 3, 4, 5])[1]) for room in rooms]
    assert np.mean([deal[0][1] for deal in deals]) == pytest.approx(0.5, abs=0.08)
    assert np.mean([deal[0][1] == deal[1][1] for deal in deals]) == pytest.approx(0.4, abs=0.08)


def test_a_repeated_or_late_act_changes_nothing():
    room = started(2)
    ann, bo = room.players
    assert room.join(token(0), "Another name") is ann
    play(room, ann, 2, False)
    n_acts = room.n_acts
    play(room, ann, 4, True)
    room.start()
    assert room.n_acts == n_acts
    play(room, bo)
    room.choose(ann, 1, 5)
    room.move_on(1)
    assert (room.round, room.move_of(ann)) == (2, None)
    assert room_table(room).query("player == 1")[["choice", "stayed"]].values.tolist() == [[2, 0]]


def test_the_absent_are_played_by_a_bot_and_not_awaited_until_they_return():
    room = started(3)
    ann, bo, cy = room.players
    play(room, ann)
    room.choose(bo, 1, 3)
    room.move_on(1)
    assert [standing for *_, standing in board_view(room)["players"]] == ["awaited"] * 2 + ["away"]
    play(room, ann)
    play(room, bo)
    room.choose(cy, 2, 1)  # too late
    play(room, ann)
    play(room, bo)
    assert (room.round, room.awaited) == (3, {cy})
    first = room_table(room).query("round == 1").dropna(subset="player").sort_values("player")
    assert first[["person", "person_stayed"]].values.tolist() == [[1, 1], [1, 0], [0, 0]]


def test_a_removed_player_gives_way_to_a_bot_and_then_to_a_latecomer():
    room = started(2, seats=4, worlds=[{"k": 2}])
    ann, bo = room.players
    others = [room.join(token(n), f"Late {n}") for n in (2, 3)]
    with pytest.raises(RoomError, match="Every seat"):
        room.join(token(4), "Too late")
    for player in (ann, *others):
        play(room, player)
    room.remove(bo.number)
    assert room.round == 2
    play(room, bo)
    assert player_view(room, bo) == {"step": "removed"}
    late = room.join(token(4), "P1")
    assert (late.seat, room.move_of(late)) == (bo.seat, None)
    room.lock(True)
    assert "closed" in player_view(room, None)["closed"]


def test_the_clock_leaves_out_pauses_and_the_time_that_the_server_was_down():
    time = [0.0]
    room = started(1, room=Room(Game.checked(seconds=10), 1, now=lambda: time[0]))
    [ann] = room.players
    for time[0], action in (
        (2, lambda: room.pause(True)),
        (50, lambda: room.choose(ann, 1, 5)),
        (100, lambda: room.pause(False)),
        (103, lambda: room.choose(ann, 1, 0)),
        (900, room.reopen),
        (904, lambda: room.stay(ann, 1, True)),
    ):
        action()
    row = room_table(room).query("player == 1").iloc[0]
    assert (row.choice, row.seconds_to_choose, row.seconds_to_stay) == (0, 5, 4)
    assert room.seconds_left(907) == 7
    room.time_is_up()
    assert (room.round, room.is_paused) == (2, True)  # nobody had moved


def test_ending_early_keeps_the_moves_of_the_open_round():
    room = play_at_random(started(3), 2)
    room.choose(room.players[0], 3, 4)
    room.end()
    assert room.phase == "ended"
    assert room_table(room).query("round == 3 and person == 1")["choice"].tolist() == [4]


def test_a_view_holds_what_its_seat_saw_and_the_table_says_the_same():
    room, views = started(9, max_rounds=6, seats=8, worlds=TWO_WORLDS), {}
    for number in range(1, 7):
        views |= {(p.number, number): player_view(room, p) for p in room.players}
        play_at_random(room, 1, seed=number)
    table = room_table(room)
    acts = {(r.world, r.seat, r.round): (r.choice, r.stayed) for r in table.itertuples()}
    for row in table.dropna(subset="player").to_dict("records"):
        world, view = row["world"], views[row["player"], row["round"]]
        others = room.worlds[world - 1]._model.grid.get_neighborhood(row["seat"])
        seen = collections.Counter(acts.get((world, seat, row["round"] - 1)) for seat in others)
        assert view["just_seen"] == [[seen[obj, 0], seen[obj, 1]] for obj in range(6)]
        assert view["just_seen"] == [
            [row[f"seen_leave_{o}"], row[f"seen_stay_{o}"]] for o in range(6)
        ]
        before = table[(table["world"] == world) & (table["round"] < row["round"])]
        chart = np.bincount(before["choice"], minlength=6).tolist() if world == 1 else None
        assert view.get("chart") == chart
        assert [row[f"chart_{obj}"] for obj in range(6)] == (chart or [None] * 6)


def test_no_screen_depends_on_the_secret_or_on_moves_in_the_open_round():
    def screens(seed, obj):
        room = started(3, seed, worlds=[{"chart": True}])
        play(room, room.players[1], obj, obj == 0)
        return json.dumps([player_view(room, room.players[0]), board_view(room)])

    assert len({screens(seed, seed % 6) for seed in range(12)}) == 1


@pytest.mark.parametrize("nickname", ["", " ", "x" * 21, "a\u202eb", "\u200d", "\ud800", 7, " p0 "])
def test_a_nickname_is_short_visible_and_unlike_the_others(nickname):
    with pytest.raises(RoomError, match="nickname"):
        started(1).join(token(5), nickname)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ({"n_high": 6}, "n_high=6"),
        ({"n_objects": 21}, "from 2 to 20"),
        ({"rounds": 5}, "did you mean max_rounds"),
        ({"worlds": []}, "1 to 6 worlds"),
        ({"worlds": [{}, {"k": 16}]}, "World 2: k=16: .* seats - 1"),
        ({"worlds": [{"bots": "my.py:Mine"}]}, "must be one of bayesian"),
        ({"worlds": [{"rewiring": 0.2}]}, "would ignore it"),
        ({"seats": 700, "worlds": [{}, {}]}, "at most 600"),
        ({"seats": 700, "max_rounds": 500}, "at most 120"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused(game, words):
    with pytest.raises(ParameterError, match=words):
        Game.checked(**game)


def test_a_room_refuses_players_and_commands_past_its_limits(monkeypatch):
    room = Room(Game.checked(max_rounds=500))
    with pytest.raises(RoomError, match="Every seat"):
        started(limits.MAX_ROWS // 500 + 1, room=room)
    monkeypatch.setattr("ca_mesa.rooms.room.MAX_OTHER_ACTS", room.n_acts)
    with pytest.raises(RoomError, match="joins and commands"):
        room.lock(True)
    room.start()
    assert len(room.worlds[0].players) == room.worlds[0].n_seats == 120


def test_old_links_to_be_a_chooser_give_their_game():
    query = "k=16&rationality=common&epsilon=0&n_choosers=50&certainty=none&run_seed=3&utm_source=x"
    game, seed = solo_game(dict(pair.split("=") for pair in query.split("&")))
    assert (game.worlds[0].k, game.epsilon, game.seats, game.n_objects, seed) == (16, 0, 50, 6, 3)
    assert solo_game({"network": "complete"})[0].worlds[0].k == 23
    for name in ("head_start", "seconds"):
        with pytest.raises(ParameterError, match=f"{name}='9': cannot be used"):
            solo_game({name: "9"})
