"""What the pages show, without a browser."""

import contextlib
import gc
import io
import weakref

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ca_mesa import CumulativeAdvantage, simulate
from ca_mesa.charts.herding import gini_by_chance
from ca_mesa.herding.parameters import Parameters
from ca_mesa.networks import layout
from ca_mesa.networks.generators import network_for
from ca_mesa.ui.lessons import LESSONS
from ca_mesa.ui.views import view_of
from tests.app.support import QUERY, QUICK, panel, settle, tab_at
from tests.support import assert_same_run

_PRESSES = ["step", "step_stage", "step_chooser", "until_leaving", "finish", 0, 3, 25]


def downloaded(tab):
    tab.handle("download")
    return pd.read_csv(io.BytesIO(tab.download.encode()))


@settings(max_examples=25)
@given(st.lists(st.sampled_from(_PRESSES), max_size=12))
def test_no_order_of_presses_changes_the_run(presses):
    tab = tab_at("/?n_choosers=6&k=2&max_rounds=60")
    for press in ["inspect", *presses, "finish"]:
        settle(tab, *(("seek", press) if isinstance(press, int) else (press,)))
    run = simulate(n_choosers=6, k=2, max_rounds=60, run_seed=1, history=True)
    assert_same_run(tab.scene.model, run)
    history = tab.scene.recordings[0].history
    np.testing.assert_array_equal(history["shares"], run.share_history[history["round"] - 1])
    assert tab.scene.companions[0].round == 60


def test_the_inspector_shows_a_past_that_was_not_watched_and_stops_at_a_leave():
    tab, model = tab_at("/?n_choosers=24&k=2"), CumulativeAdvantage(n_choosers=24, k=2, run_seed=1)
    settle(tab, "finish")
    settle(tab, "seek", 25)
    settle(tab, "choosers", 6)
    settle(tab, "until_leaving")
    chooser, beliefs, leaves = model.choosers[6], {}, set()
    while model.running and (model.round <= 25 or chooser.stayed):
        model.step()
        beliefs[model.round] = chooser.beliefs
        rows = zip((3, 2, 1), (chooser, *chooser.neighbours), strict=True)
        leaves |= {(model.round, row) for row, one in rows if not one.stayed}
    assert f"left object {chooser.choice} in round {model.round}" in panel(tab, "steps").text
    for line in panel(tab, "history").series:
        assert list(line.x) == list(range(model.round - 19, model.round + 1))
        assert list(line.y[0]) == [beliefs[r][int(line.name)] for r in line.x]
    rings = [one for one in panel(tab, "neighbours").series if one.style == "rings"]
    drawn = {place for one in rings for place in zip(one.x, one.y[0], strict=True)}
    assert drawn == {(r, row) for r, row in leaves if r > model.round - 20}


def test_a_download_holds_the_rounds_on_the_screen_under_their_models_names():
    tab = tab_at("/culture")
    assert downloaded(tab).empty
    settle(tab, "step")
    assert downloaded(tab)[["model", "round"]].values.tolist() == [["contagion", 1], ["game", 1]]
    assert panel(tab, "threshold").note.startswith("20.0% needed")


def test_a_tie_is_no_win():
    frame = settle(tab_at("/games?game=[[1,1],[1,1]]&rule=replicator&max_rounds=1"), "finish")
    assert "1 round, the left is split between A and B (50% each)" in frame.status


def test_many_runs_says_which_have_no_gini():
    n_low = sum(simulate(**QUICK, run_seed=seed).all_low for seed in range(1, 101))
    assert f"without {n_low} all-low" in panel(tab_at(f"/many?{QUERY}"), "run gini").note


def test_presets_show_what_they_are_named_for():
    def ended(path, name):
        tab = tab_at(f"{path}?{tab_at(path).page.presets[name]}")
        settle(tab, "finish")
        return tab.scene.recordings[0].model

    hubs = ended("/culture", "R0 below 1, with hubs")
    assert (hubs.r0 < 1, hubs.died_out) == (True, False)
    assert ended("/games", "The paper's objects").share_efficient > 0.9


def test_a_lessons_words_go_with_its_setting_and_it_opens_in_a_known_state():
    lesson, tab = LESSONS["bad-herd"], tab_at(LESSONS["bad-herd"].start.link)
    assert "not typical" in view_of(tab)["lesson"]["seed"]
    for action in ("inspect", "play", "new_seed"):
        tab.handle("press", [action, None])
    card = view_of(tab)["lesson"]
    assert (card["notice"], card["seed"], tab.scene.playing) == (None, None, True)
    tab.handle("open", card["back"])
    assert view_of(tab)["lesson"]["notice"] == lesson.start.notice
    assert (tab.scene.round, tab.scene.playing, tab.scene.picked) == (0, False, None)


def test_a_closed_window_frees_its_scene_and_takes_only_events_each_once():
    from ca_mesa.ui import server
    from ca_mesa.ui.widgets.window import Window

    server.configure()
    requests = [
        {"number": 1, "action": "open", "value": "/"},
        {"number": 2, "action": "press", "value": ["step", None]},
    ]
    question = {"event": "ask", "data": {"number": 1, "seen": -1, "requests": requests}}
    with contextlib.closing(Window()) as window:
        window._handle_custom_msg({"create_widget": ["no", "such"], "props": {}, "id": 1}, [])
        window._handle_custom_msg(question, [])
        model = weakref.ref(window.tab.scene.model)
        window._handle_custom_msg(question, [])
        assert window.tab.scene.model is model()
        assert model().round == 1
    gc.collect()
    assert model() is None


def test_the_line_for_chance_is_a_random_choices_gini():
    counts = np.random.default_rng(1).multinomial(400, [1 / 20] * 20, 5000)[:, :5]
    ginis = np.abs(counts[:, :, None] - counts[:, None]).sum((1, 2)) / (10 * counts.sum(1))
    assert gini_by_chance(Parameters()) == pytest.approx(ginis.mean(), rel=0.03)


@pytest.mark.parametrize(
    "shape",
    [
        {"k": 2},
        {"network": "small_world"},
        {"network": "communities"},
        {"network": nx.connected_caveman_graph(8, 10)},
        {"network": nx.grid_2d_graph(40, 40)},
    ],
)
def test_a_layout_puts_neighbours_near_each_other(shape):
    p = Parameters.checked(**shape, run_seed=1)
    network = network_for(p, p.n_choosers, 1)
    points, links = layout.positions(p, network), network.watched
    lengths = np.linalg.norm(points[links.owners] - points[links.nodes], axis=1)
    assert np.median(lengths) < 0.3  # between any two it is about 0.8
    assert len(np.unique(points, axis=0)) == len(network)
