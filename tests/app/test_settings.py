"""What an edit or a link does to the settings, without a browser."""

import base64
from urllib.parse import urlencode

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ca_mesa import Game, learn, spread
from ca_mesa.herding.parameters import Parameters
from ca_mesa.parameters import declarations
from ca_mesa.ui import uploads
from ca_mesa.ui.addresses import read_query
from ca_mesa.ui.pages import PAGE_AT, PAGES, address_of
from ca_mesa.ui.views import view_of
from tests.app.support import errors, fields, panel, settle, tab_at


def running(tab, *names):
    return [tuple(getattr(p, name) for name in names) for p in tab.reading.settings]


def upload(tab, content, field="network"):
    content = base64.b64encode(content).decode()
    tab.handle("upload", {"field": field, "name": "class.csv", "content": content})
    return view_of(tab)["upload"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.title)
def test_every_parameter_has_a_control_and_every_preset_runs(page):
    assert set(page.form.controls_for({})) >= set(declarations(page.form.parameters))
    for query in page.presets.values():
        assert tab_at(f"{page.path}?{query}").next_frame(is_needed=True).panels


@pytest.mark.parametrize(
    ("link", "name", "typed", "shown", "value"),
    [
        ("/?certainty=0.9", "certainty", "", "0.99", 0.99),
        ("/", "certainty", "None", "none", None),
        ("/?run_seed=9", "run_seed", "", "1", 1),
        ("/?change_round=10", "change_round", "off", "", None),
        ("/?rationality=common", "epsilon", "0,25", "0.25", 0.25),
        ("/", "max_rounds", "10,000", "10000", 10_000),
        ("/", "max_rounds", "10 000", "10000", 10_000),
        ("/games", "start", "0,8; 0,2", "0.8,0.2", (0.8, 0.2)),
        ("/games", "n_learners", "none", "100", 100),
        ("/games?rule=fictitious_play", "sensitivity", "", "1000000000", 1e9),
    ],
)
def test_a_field_shows_what_runs(link, name, typed, shown, value):
    tab = tab_at(link, {name: typed})
    assert (fields(tab)[name]["text"], running(tab, name)[0]) == (shown, (value,))


@pytest.mark.parametrize(
    ("link", "name", "message"),
    [
        ("/?n_choosers=-1", "n_choosers", "from 1 to 5,000."),
        ("/?k=400", "k", "from 2 to “Choosers (I)” - 1 = 399"),
        ("/?n_choosers=4000&k=1000", "k", "at most 100 with “Choosers (I)” at 4,000"),
        ("/?network=complete&n_choosers=5000", "n_choosers", "at most 632"),
        ("/?n_objects=500&n_choosers=1000", "n_objects", "at most 250 for 1,000"),
        ("/?max_rounds=1e7", "max_rounds", "to 1,000,000."),
        ("/?network=pyproject.toml", "network", "one of regular"),
        ("/?network=upload-0", "network", "no longer has that file"),
        ("/?run_seed=none", "run_seed", "a whole number"),
        ("/?kk=2", "kk", "did you mean k?"),
        ("/?rationality=private&epsilon=0.7", "epsilon", "“How they read a stay” at Private"),
        ("/?epsilon=0.7", "epsilon", "“How they read a stay” at Optimal would ignore it"),
        ("/?rationality=common&epsilon=0.1,7.0", "epsilon", "Number 2 in the list must"),
        ("/?head_start=1,500", "head_start", "Number 2 in the list must"),
        ("/games?game=pyproject.toml", "game", "one of pancakes"),
        ("/games?game=[[3,-1],[2,2]]&right.rule=replicator", "right.rule", "negative payoffs"),
    ],
)
def test_a_refusal_stands_at_its_field_in_plain_words_and_nothing_runs(link, name, message):
    tab = tab_at(link)
    assert list(errors(tab)) == [name]
    assert message in errors(tab)[name]
    assert tab.scene is None


def test_tracking_tags_and_a_last_slash_are_dropped():
    tab = tab_at("/compare/?utm_source=mail&k=4&fbclid=x&right.k=16")
    assert (tab.address, running(tab, "k")) == ("/compare?k=4&right.k=16", [(4,), (16,)])


def test_two_wrong_fields_are_both_named_and_edits_beside_them_are_kept():
    tab = tab_at("/", {"k": "x"}, {"p_low": "2"}, {"run_seed": "5"})
    assert list(errors(tab)) == ["k", "p_low"]
    tab.handle("edit", {"k": "4", "p_low": ""})
    assert running(tab, "k", "run_seed") == [(4, 5)]


@pytest.mark.parametrize(
    ("query", "name", "detour"),
    [
        ("certainty=0.9", "change_round", "soon"),
        ("change_round=30&change_object=3", "change_round", ""),
        ("k=4&n_choosers=24", "network", "upload-0"),
        ("rationality=common&epsilon=0.9", "rationality", "optimal"),
    ],
)
def test_a_detour_loses_no_setting_even_over_a_reload(query, name, detour):
    tab, reloaded = tab_at(f"/?{query}"), tab_at("/")
    before, text = tab.reading.settings, fields(tab)[name]["text"]
    tab.handle("edit", {name: detour})
    reloaded.handle("resume", tab.bookmark())
    reloaded.handle("edit", {name: text})
    assert reloaded.reading.settings == before


def test_an_edit_on_the_left_leaves_the_right_its_own_settings():
    tab = tab_at("/compare?rationality=common&right.epsilon=0.95", {"rationality": "optimal"})
    assert running(tab, "k", "rationality", "epsilon") == [
        (8, "optimal", None),
        (8, "common", 0.95),
    ]
    tab = tab_at("/compare?n_choosers=100", {"network": "complete"}, {"p_low": "0.5"})
    assert running(tab, "network", "k", "p_low") == [("complete", None, 0.5), ("regular", 64, 0.5)]


def test_the_sides_differ_at_first_and_are_equal_only_on_request():
    tab = tab_at("/compare?k=64")
    assert running(tab, "k") == [(64,), (0,)]
    tab.handle("edit", {"right.k": ""})
    assert running(tab_at(tab.address), "k") == [(64,), (64,)]


@pytest.mark.parametrize("cell", ["$20", "1/2", "", "1,500", "nan"])
def test_a_bad_payoff_is_marked_in_its_cell_and_can_be_mended(cell):
    tab = tab_at("/games?game=pancakes&start=0.1,0.7,0.2")
    tab.handle("cell", ["game", 1, 1, cell])
    field = fields(tab_at(tab.address))["game"]
    assert (field["error_at"], field["editor"]["table"][1]) == ((1, 1), ["apple", cell])
    tab.handle("cell", ["game", 1, 1, "2,5"])
    game = Game([2.5, 10, 5], ["apple", "banana", "chocolate chip"])
    assert running(tab, "game", "start") == [(game, (0.1, 0.7, 0.2))] * 2


def test_a_table_grows_to_the_limit_and_takes_pairs_and_names():
    tab = tab_at("/games")
    tab.handle("cell", ["game", 1, 2, "(0, 1)"])
    tab.handle("cell", ["game", 0, 1, "电车"])
    assert running(tab, "game")[0] == (
        Game([[3, 0], [2, 2]], ["电车", "guzzler"], [[3, 1], [0, 2]]),
    )
    while fields(tab)["game"]["editor"]["can_grow"]:
        tab.handle("resize", ["game", True])
    assert len(tab.reading.settings[0].table.actions) == 6
    own = fields(tab)["game"]["text"]
    tab.handle("edit", {"game": "pancakes"})
    assert (own, "Your own") in fields(tab)["game"]["options"]


def test_each_sides_game_is_analysed_and_keeps_its_own_first_chances():
    tab = tab_at("/games?start=0.8,0.2")
    tab.handle("cell", ["right.game", 1, 1, "9"])
    left, right = panel(tab, "analysis").text.split("On the right")
    assert ("66.7%" in left, "22.2%" in right) == (True, True)
    tab.handle("edit", {"right.game": "pancakes"})
    assert running(tab, "start") == [((0.8, 0.2),), (None,)]


def test_a_file_runs_once_it_is_accepted_and_again_after_the_server_lost_it():
    tab, edges = tab_at("/?k=4"), b"source,target\nann,bo\nbo,cy\n"
    assert upload(tab, b"source,target\nann,")["error"]
    assert "3 nodes" in upload(tab, edges)["description"]
    assert running(tab, "k", "n_choosers") == [(4, 400)]
    tab.handle("accept")
    uploads._networks.clear()
    tab = tab_at(tab.address)
    assert "choose it again" in errors(tab)["network"]
    upload(tab, edges)
    tab.handle("accept")
    assert tab.scene.model.n_choosers == 3


def test_many_runs_are_kept_and_keep_their_seed_over_a_replay():
    tab = tab_at(link := "/many?k=64&rationality=common")
    settle(tab)
    hundred = tab.scene
    tab.handle("press", ["run", 6])
    assert running(tab, "run_seed") == [(7,)]
    assert link in [one["href"] for one in view_of(tab)["links"]]
    tab.handle("open", link)
    assert tab.scene is hundred


@given(st.data())
def test_no_address_breaks_a_page(data):
    page = PAGE_AT[data.draw(st.sampled_from(list(PAGE_AT)))]
    names = [prefix + c.name for c in page.form.controls for prefix in ("", "right.")]
    values = st.sampled_from(["0", "1", "2", "-1", "nan", "inf", "none", "0.5,1", "a.b", "9" * 30])
    texts = data.draw(st.dictionaries(st.sampled_from(names), values | st.text(), max_size=2))
    reading = page.read(page.opened(read_query(urlencode(texts))))
    assert (reading.settings is None) == any(f.error for side in reading.fields for f in side)


def test_any_run_has_an_address():
    network, trust = nx.karate_club_graph(), {"rationality": "custom", "epsilon0": [None] * 34}
    for p in (
        Parameters.checked(network=network, certainty=None, epsilon1=0.1, **trust),
        Parameters.checked(rationality="custom"),
        learn(game=[[1, 2], [3, 0.5]], rule="ewa", k=4).parameters,
        spread(network="ring", buy_in=0.05).parameters,
    ):
        assert tab_at(address_of(p)).scene.recordings[0].model.parameters == p
