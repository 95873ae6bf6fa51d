"""The library's choosers, mixes, qualities and a class of one's own, in the app."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from ca_mesa import CumulativeAdvantage, simulate, unpredictability
from ca_mesa.herding.library import LIBRARY
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.summaries import ending_in_words
from ca_mesa.ui.herding import population
from ca_mesa.ui.pages import address_of
from ca_mesa.ui.views import view_of
from tests.app.conftest import serving
from tests.app.support import errors, fields, panel, press, settle, status, tab_at, type_in
from tests.support import assert_same_run, cli

MINE = '''
from ca_mesa import Chooser, per_chooser

class Explorer(Chooser):
    """Moves on after too many failures."""

    patience: int = 2
    failures = per_chooser(0)

    def choose(self):
        if self.failures >= self.patience:
            self.failures = 0
            self.move_to((self.choice + 1) % self.model.n_objects)

    def reinforce(self):
        self.failures += (not self.success) // bool(self.patience)
'''


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setattr(population, "_own_classes", {})
    (file := tmp_path / "my.py").write_text(MINE, encoding="utf-8")
    return f"{file}:Explorer"


@pytest.mark.parametrize("rule", LIBRARY)
def test_each_rule_runs_as_in_the_library_with_a_control_for_each_parameter(rule):
    tab = tab_at("/?n_choosers=12&k=2&max_rounds=30", {"chooser_class": rule})
    run = simulate(chooser_class=rule, n_choosers=12, k=2, max_rounds=30, run_seed=1)
    for name, declared in run.parameters.kinds[0].parameters.items():
        assert float(fields(tab)[name]["text"]) == declared.default
        assert declared.default in fields(tab)[name]["stops"]
    for action in ("step", "inspect", "until_leaving", "finish"):
        settle(tab, action)
    assert_same_run(tab.scene.model, run)


def test_settings_that_a_rule_would_not_read_wait_for_one_that_does():
    tab = tab_at("/?rationality=common&epsilon=0.9&certainty=0.9")
    before = tab.reading.settings
    for edit in ({"chooser_class": "conformist"}, {"conformity": "3"}):
        tab.handle("edit", edit)
    assert tab.address == "/?chooser_class=conformist&conformity=3"
    tab.handle("edit", {"chooser_class": "bayesian"})
    assert tab.reading.settings == before


def test_a_mix_has_an_address_and_its_shares_must_leave_a_rest():
    mix = {"copier": 0.2, "conformist": 0.5, "bayesian": 0.3}
    p = Parameters.checked(chooser_class=mix, conformity=3, qualities=[0.9, 0.5, 0.1], run_seed=2)
    tab = tab_at(address_of(p))
    assert tab.reading.settings == [p]
    assert [words for words, *_ in panel(tab, "kinds").legend] == [
        "bayesian",
        "conformist",
        "copier",
    ]
    tab.handle("edit", {"share_of_copier": "0.7"})
    assert "add up to under 1" in errors(tab).popitem()[1]


def test_the_inspector_charts_the_memory_that_is_asked_for():
    tab = tab_at("/?chooser_class=conformist&n_choosers=12")
    model = CumulativeAdvantage(chooser_class="conformist", n_choosers=12, run_seed=1)
    for press_ in (("inspect", None), ("memory", "chances"), ("step", None), ("step", None)):
        settle(tab, *press_)
    model.step_until(lambda model: model.round == 2)
    chances = model.choosers[0].chances
    assert [line.y[0][-1] for line in panel(tab, "history").series] == [
        chances[int(line.name)] for line in panel(tab, "history").series
    ]
    assert max(bars.y[0].max() for bars in panel(tab, "now").series) == chances.max()


def test_many_runs_of_the_same_objects_give_their_unpredictability():
    given = {"qualities": (0.9, 0.8, 0.5), "n_choosers": 12, "max_rounds": 5}
    tab = tab_at(address_of(Parameters.checked(**given, run_seed=1)).replace("/", "/many"))
    runs = [simulate(**given, run_seed=seed) for seed in range(1, 101)]
    assert f"unpredictability {unpredictability(runs):.3f}" in panel(tab, "run worlds").note
    tab.handle("download")
    table = pd.read_csv(io.StringIO(tab.download))
    assert list(table["share_of_object_1"]) == pytest.approx([run.shares[1] for run in runs])


@pytest.mark.parametrize("name", ["chooser_class", "right.chooser_class", "share_of_{}", "k"])
@pytest.mark.parametrize("text", ["{}", "{}=0.5,bayesian=0.5", "own_explorer"])
def test_a_browser_cannot_name_a_file(name, text, tmp_path, mine):
    (file := tmp_path / "bad.py").write_text("open(__file__ + '.ran', 'w').close()")
    edit = {name.format(f"{file}:Bad"): text.format(f"{file}:Bad")}
    for tab in (edited := tab_at("/compare", edit), tab_at(edited.address)):
        assert errors(tab)
    assert not list(tmp_path.glob("*.ran"))


def test_a_class_that_fails_says_so_in_place_of_the_results(mine, caplog):
    tab = tab_at(address_of(Parameters.checked(chooser_class=mine, patience=0, run_seed=1)))
    tab.handle("press", ["step", None])
    assert (tab.scene, view_of(tab)["failure"][:17]) == (None, "ZeroDivisionError")
    assert "my.py" in caplog.text
    tab.handle("edit", {"patience": "3"})
    assert settle(tab, "step").status == "Round 1"


def test_a_missing_class_stops_the_command(mine):
    result = cli("app", "--no-open", "--chooser-class", mine + "2")
    assert (result.returncode, "has no class Explorer2" in result.stderr) == (2, True)


def test_the_command_opens_with_ones_own_class(mine, visit, tmp_path):
    with serving(tmp_path, "ca_mesa", "app", "--chooser-class", mine):
        while not (found := re.search(r"is at (\S+)", (tmp_path / "log").read_text())):
            pass
        page = visit(found[1] + "&n_choosers=12&max_rounds=20")
        expect(page.locator("#chooser_class option:checked")).to_have_text("Explorer (yours)")
        type_in(page, "patience", "3")
        press(page, "Inspect")
        press(page, "Run to the end")
        run = simulate(chooser_class=mine, patience=3, n_choosers=12, max_rounds=20, run_seed=1)
        status(page).to_have_text(ending_in_words(run))
        remembered = f"failures = {run.memory_of('failures')[0]:g}"
        expect(page.locator("[data-key=reasons]")).to_contain_text(remembered)
        page.close()
