import json

import nashpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ca_mesa import Game, ParameterError, analyse, compare_rules
from ca_mesa.learning.choices import as_game
from ca_mesa.learning.games import GAMES
from ca_mesa.studies.rule_table import by_rule_and_game
from tests.support import cli

GUZZLER = Game([[3, 0], [2, 2.5]], ["Economy", "Guzzler"])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(2, 4), st.booleans())
def test_nobody_gains_by_leaving_an_equilibrium_and_none_is_missed(seed, rows, columns, has_ties):
    own, other = np.random.default_rng(seed).random((2, rows, columns))
    if has_ties:
        own, other = (2 * own).round(), (2 * other).round()
    equilibria = analyse(Game(own, None, other)).equilibria
    for one in equilibria:
        assert ((own @ one.column).max(), (one.row @ other).max()) == pytest.approx(one.payoffs)
    if not has_ties:
        assert len(equilibria) % 2
        for pair in nashpy.Game(own, other).lemke_howson_enumeration():
            assert any(np.allclose(np.concatenate(pair), [*e.row, *e.column]) for e in equilibria)


def test_efficiency_risk_and_tipping():
    economy, guzzler, mixed = (guzzling := analyse("guzzler")).equilibria
    assert (economy.is_efficient, economy.is_risk_dominant) == (True, False)
    assert (guzzler.is_efficient, guzzler.is_risk_dominant) == (False, True)
    assert guzzling.tipping_point == pytest.approx(2 / 3) == mixed.row[0]
    assert analyse("culture_strategy").tipping_point == pytest.approx(0.2)
    assert analyse("prisoners_dilemma").tipping_point is None
    assert "degenerate" in str(analyse([[0, 0], [0, 0]]))
    assert "only up to 7 actions" in str(analyse(np.eye(50)))


@pytest.mark.parametrize(
    "game", [*GAMES.values(), Game([[1, 2, 3], [4, 5, 6]], None, np.ones((2, 3)))]
)
def test_a_game_survives_as_text(game):
    assert as_game(str(game)) == game


@pytest.mark.parametrize(
    "text",
    [
        ",Economy,Guzzler\nEconomy,3,0\nGuzzler,2,2.5",
        "\ufeffOur game;;\r\n\r\ncar;economy;GUZZLER\r\nEconomy;3;0\r\nGuzzler;2;2,5\r\n;;\r\n",
        "\tGuzzler\tEconomy\nEconomy\t0\t3\nGuzzler\t2.5\t2",
        ',Economy,Guzzler\nEconomy,"(3,3)","0, 2"\nGuzzler,"(2, 0)",2.5 2.5',
        "Economy 3 0\nGuzzler 2 2.5",
    ],
)
def test_a_table_as_people_save_it(text, tmp_path):
    (path := tmp_path / "game.csv").write_bytes(text.encode())
    assert as_game(path) == GUZZLER


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (";a;b\na;3,3;0,2\nb;2,0;2,2", "may be one payoff or two"),
        (",a,b\na,3,0\nb,2,two", "line 3: 'two' is no payoff"),
        (",a,b\na,3,\nb,2,2", "line 2"),
        (",a,c\na,3,0\nb,2,2", "are not the rows' actions"),
        (",a,b\na,3 1,0\nb,2,2", "some cells have one payoff"),
        (",a,b\na,3,0\nb,2,nan", "line 3: 'nan' is no payoff"),
        ("", "no row has an action"),
    ],
)
def test_a_bad_table_names_the_cause(text, reason, tmp_path):
    (path := tmp_path / "game.csv").write_text(text)
    with pytest.raises(ParameterError, match=reason):
        as_game(path)


def test_from_the_command_line(tmp_path):
    result = cli(
        "game", "guzzler", "[[1,-1],[0,2]]", "--rules", "--replicates", 2, "--max-rounds", 20
    )
    assert "economy pays more above a share of 66.7%" in result.stdout
    assert "undefined for negative payoffs" in result.stdout
    plot, table = tmp_path / "a.svg", tmp_path / "a.csv"
    result = cli("learn", "--rule", "replicator", "--json", "--plot", plot, "--history", table)
    assert json.loads(result.stdout)["shares"] == {"economy": 0, "guzzler": 1}
    assert "share_guzzler" in table.read_text()
    assert "Culture trumped strategy" in cli("spread", "--spread", 0, "--plot", plot).stdout


def test_two_games_without_names_get_a_column_each():
    table = compare_rules([[[3, 0], [2, 2]], [[9, 0], [2, 2]]], ["replicator"], replicates=2)
    assert by_rule_and_game(table).to_numpy().tolist() == [[0, 1]]


def test_a_fair_game_pays_exactly_nothing_and_a_tiny_payoff_is_kept():
    fair = np.array([[0, -2, 5], [2, 0, -4], [-5, 4, 0]])
    assert "paying 0, efficient" in str(analyse(fair))
    (tiny,) = analyse((fair + 1) * 1e-20).equilibria
    assert tiny.payoffs == pytest.approx((1e-20, 1e-20), rel=1e-9, abs=0)
