"""What the pages show, without a browser."""

import contextlib
import gc
import weakref

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ca_mesa import ParameterError, learn, simulate, spread
from ca_mesa.herding.parameters import Parameters
from ca_mesa.networks import layout
from ca_mesa.networks.generators import network_for
from ca_mesa.parameters import declarations
from ca_mesa.ui import exports
from ca_mesa.ui.forms import read_query
from ca_mesa.ui.herding.charts import gini_by_chance
from ca_mesa.ui.lessons import LESSONS
from ca_mesa.ui.pages import PAGE_AT, PAGES, address_of
from tests.support import assert_same_run


def scene_at(link):
    path, _, query = link.partition("?")
    texts = {name: text for name, text in read_query(query).items() if name != "lesson"}
    reading = PAGE_AT[path].read(texts)
    assert reading.is_valid, reading.fields
    return PAGE_AT[path].scene(*reading.settings)


def settle(scene, action, value=None):
    scene.act(action, value)
    while scene.busy:
        scene.advance()
    return scene.frame()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.title)
def test_every_parameter_has_a_control_and_every_preset_runs(page):
    assert {c.name for c in page.form.controls} == set(declarations(page.form.parameters))
    for query in page.presets.values():
        frame = scene_at(f"{page.path}?{query}").frame()
    assert exports.picture(frame.panels, "$x", "png").startswith(b"\x89PNG")


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_every_link_of_a_lesson_works(lesson):
    for change in ("", *lesson.tries.values()):
        assert scene_at(lesson.link(change)).frame().panels
    assert bool(lesson.how_often) == ("run_seed" in lesson.settings)


def test_the_lessons_show_what_they_say():
    def ends(name):
        settle(scene := scene_at(LESSONS[name].link()), "finish")
        return [recording.model for recording in scene.recordings]

    (alone,), (few, many), (herd,) = ends("alone"), ends("inequality"), ends("bad-herd")
    (sure,), (held_back, free) = ends("sure-but-wrong"), ends("restraint")
    assert alone.all_high and alone.gini < 0.2  # noqa: PT018
    assert few.gini < 0.2 < 0.5 < many.gini
    assert herd.all_low
    (ring, random), cars, (alone, copying) = ends("topology"), ends("guzzler"), ends("spite")
    assert ring.gini < random.gini and ring.share_high < random.share_high  # noqa: PT018
    assert cars[1].settled_at < 10 and cars[0].first_share < 0.1  # noqa: PT018
    assert copying.first_share < 0.1 < 0.8 < alone.first_share
    assert 0.25 < sure.sure_but_wrong < 0.42
    assert held_back.all_high and held_back.gini < 0.2 and free.top_share > 0.9  # noqa: PT018


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["step", "step_stage", "step_chooser", "finish", 0, 3, 25])))
def test_no_order_of_presses_changes_the_run(presses):
    scene = scene_at("/?n_choosers=6&k=2&max_rounds=60")
    scene.act("inspect")
    for press in presses:
        settle(scene, *(("seek", press) if isinstance(press, int) else (press,)))
    settle(scene, "finish")
    run = simulate(n_choosers=6, k=2, max_rounds=60, run_seed=1, history=True)
    assert_same_run(scene.model, run)
    history = scene.recordings[0].history
    np.testing.assert_array_equal(history["shares"], run.share_history[history["round"] - 1])
    assert scene.companions[0].round == 60


def test_one_who_picks_as_the_bayesian_does_has_its_luck():
    scene = scene_at("/be-a-chooser?k=0")
    model = type(scene.model)(**scene.model.parameters.as_dict())
    while model.running:
        model.step()
        scene.act("objects", model.choosers[0].choice)
    table = scene.table()
    assert len(table) == 20
    assert list(table["your_success"]) == list(table["bayesian_success"])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("n_choosers=5002", "at most 5,000 in the app"),
        ("n_choosers=4000&k=1000", "the app takes 400,000"),
        ("network=complete&n_choosers=1000", "the app takes 400,000"),
        ("n_objects=500&n_choosers=1000", "at most 250 for 1,000"),
        ("max_rounds=1e7", "at most 1,000,000 in the app"),
        ("network=pyproject.toml", "must be one of regular"),
        ("network=upload-0", "no longer has that file"),
        ("run_seed=none", "must be a whole number"),
        ("kk=2", "did you mean k"),
    ],
)
def test_the_address_is_capped_and_names_no_file(query, message):
    with pytest.raises(ParameterError, match=message):
        PAGE_AT["/"].form.checked(read_query(query))


@given(st.data())
def test_no_address_breaks_a_page(data):
    page = data.draw(st.sampled_from(PAGES))
    names = [prefix + c.name for c in page.form.controls for prefix in ("", "right.")]
    values = st.sampled_from(["0", "1", "2", "-1", "nan", "inf", "none", "0.5,1", "a.b", "9" * 30])
    texts = data.draw(st.dictionaries(st.sampled_from(names), values | st.text(), max_size=2))
    reading = page.read(texts)
    assert reading.is_valid != any(f["error"] for fields in reading.fields for f in fields)


def test_any_run_has_an_address():
    p = Parameters.checked(
        network=nx.karate_club_graph(), certainty=None, rationality="custom", epsilon0=[None] * 34
    )
    assert scene_at(address_of(p)).model.parameters == p
    for run in (
        learn(game=[[1, 2], [3, 0.5]], rule="ewa", k=4),
        spread(network="ring", buy_in=0.05),
    ):
        assert scene_at(address_of(run.parameters)).recordings[0].model.parameters == run.parameters


def test_a_closed_screen_frees_its_scene_and_takes_only_events():
    from ca_mesa.ui import server
    from ca_mesa.ui.widgets.screen import Screen

    server.configure()
    with contextlib.closing(Screen()) as screen:
        screen.show(scene := scene_at("/"), print)
        screen._handle_custom_msg({"create_widget": ["no", "such"], "props": {}, "id": 1}, [])
        screen._handle_custom_msg({"event": "act", "data": {"action": "step"}}, [])
    assert scene.round == 1
    model, scene, screen = weakref.ref(scene.model), None, None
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
