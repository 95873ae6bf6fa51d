"""What a notebook shows: the tour in a fresh kernel, and each display and figure on its own."""

import base64
import io
import random

import nbclient
import nbformat
import numpy as np
import pytest
from matplotlib.image import imread

from ca_mesa import (
    Chooser,
    ContagionModel,
    CumulativeAdvantage,
    Game,
    LearningModel,
    ParameterError,
    Results,
    learn,
    simulate,
    sweep,
)
from tests.support import PROJECT


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # pyzmq's, on Windows
def test_the_tour_runs_in_a_fresh_kernel_and_shows_everything():
    tour = nbformat.read(PROJECT / "examples/tour.ipynb", as_version=4)
    place = {"metadata": {"path": PROJECT}}
    nbclient.NotebookClient(tour, timeout=600, startup_timeout=300, resources=place).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", ())]
    shown = [output.data for output in outputs if "data" in output]
    run, plot, model, turn, explanation, summary, own_plot, fit = shown
    assert "<td" in run["text/html"]
    assert "20 of at most" in model["text/html"]
    assert turn["text/plain"].startswith("Round 21, choose: Chooser 0")
    assert "\n  prior" in explanation["text/plain"]
    assert "forgetting" in fit["text/html"]
    for figure in (plot, summary, own_plot):
        assert imread(io.BytesIO(base64.b64decode(figure["image/png"]))).std() > 0.05


def lines(figure):
    return [[line.get_ydata() for line in ax.lines] for ax in figure.axes]


@pytest.mark.parametrize(
    ("make", "model_class"), [(simulate, CumulativeAdvantage), (learn, LearningModel)]
)
def test_a_run_with_or_without_history_and_its_model_plot_alike(make, model_class):
    settings = {"max_rounds": 12, "run_seed": 1}
    model, kept = model_class(**settings), make(history=True, **settings)
    model.run_model()
    drawn = lines(kept.plot())
    assert {tuple(line) for line in drawn[0]} == {tuple(row) for row in kept.share_history.T}
    np.testing.assert_equal(lines(make(**settings).plot()), drawn)
    np.testing.assert_equal(lines(model.plot()), drawn)
    assert model.summary() == kept.summary()


def test_a_figure_shows_only_what_these_choosers_and_objects_have():
    run = simulate(chooser_class="copier", qualities=[0.9, 0.7, 0.5], max_rounds=5)
    shares, stays, gini, cost, right = run.plot().axes
    names = [text.get_text() for text in shares.get_legend().get_texts()]
    assert names == ["quality 0.5", "quality 0.7", "quality 0.9"]
    assert (len(stays.lines), len(right.lines)) == (1, 1)
    assert gini.lines[0].get_ydata()[-1] == run.gini_all
    assert cost.lines[1].get_ydata()[0] == pytest.approx((0 + 0.5 + 1) / 3)


def test_what_cannot_be_plotted_says_why():
    class Unseeded(Chooser):
        def choose(self):
            self.move_to(random.randrange(self.model.n_objects))

    with pytest.raises(ParameterError, match="make it with history=True"):
        simulate(chooser_class=Unseeded, n_choosers=100, max_rounds=3).plot()
    with pytest.raises(ParameterError, match="call step"):
        ContagionModel().plot()


def test_a_users_text_stays_text():
    game = Game([[3, 0], [5, 1]], ["<b>$1", "$2"], name="<i>")
    for thing in (game, learn(game=game, max_rounds=2), LearningModel(game=game)):
        assert "&lt;b&gt;$1" in thing._repr_html_()
        assert "<i>" not in thing._repr_html_()
    assert "<td>0, 5</td>" in game._repr_html_()


def test_results_show_their_design(tmp_path):
    sweep({"grid": {"k": [2, 8]}, "fixed": {"max_rounds": 1}}, tmp_path, workers=1, progress=False)
    shown = Results(tmp_path)._repr_html_()
    assert "2 of 2 herding runs" in shown
    assert "[2, 8]" in shown
