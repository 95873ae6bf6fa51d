import io

import pandas as pd
import pytest

from ca_mesa import Game, ParameterError
from ca_mesa.learning.game_files import parse_game

DILEMMA = [[3, 0], [5, 1]]
FRUIT = Game([20, 10, 5], ["apple", "banana", "cherry"])


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("3,3 0,5\n5,0 1,1", Game(DILEMMA)),
        ("3 0\n5 1", Game(DILEMMA)),
        ("c,d\n[3,3],[0,5]\n[5,0],[1,1]", Game(DILEMMA, ["c", "d"])),
        ("Game 1\n\tc\td\nc\t(3, 3)\t(0, 5)\nd\t(5, 0)\t(1, 1)", Game(DILEMMA, ["c", "d"])),
        ("  c  d\nc  3, 3  0, 5\nd  5, 0  1, 1", Game(DILEMMA, ["c", "d"])),
        ("# pays the row\nrow,d,c\nc,0,3\nd,1,5", Game(DILEMMA, ["c", "d"])),
        ('"","V1","V2"\n"1",3,0\n"2",5,1', Game(DILEMMA, ["1", "2"])),
        (",0,1\n0,3,0\n1,5,1", Game(DILEMMA, ["0", "1"])),
        ("effort,1,2\n1,3,0\n2,5,1", Game(DILEMMA, ["1", "2"])),
        ('NFG 1 R "t" { "A" "B" } { 2 2 }\n\n3 3 5 0 0 5 1 1', Game(DILEMMA)),
        (
            'NFG 1 R "t" { "A" "B" } { { "u" "d" } { "l" "m" "r" } }\n""\n'
            '{ { "" 1, 2 } { "x y" 1/2, -4 } }\n1 2 0 0 2 1',
            Game([[1, 0, 0.5], [0.5, 0, 1]], ["u", "d"], [[2, 0, -4], [-4, 0, 2]], ["l", "m", "r"]),
        ),
        ("1,-1 -1,1\n-1,1 1,-1", Game([[1, -1], [-1, 1]], None, [[-1, 1], [1, -1]])),
        ("Fruit\naction,reward\napple,20\nbanana,10\ncherry,5", FRUIT),
        ("apple,20\nbanana,10\ncherry,5", FRUIT),
        ("#1,20\n#2,10", Game([20, 10], ["#1", "#2"])),
        ("arm,chance\n1,0.8\n2,75%", Game([0.8, 0.75], ["1", "2"], lottery=True)),
        ("chance\n0.8\n0.75", Game([0.8, 0.75], lottery=True)),
    ],
)
def test_a_game_as_people_write_it(text, game):
    assert parse_game("game.txt", text.encode()) == game


def test_a_game_in_a_workbook():
    pd.DataFrame(DILEMMA, ["c", "d"], ["c", "d"]).to_excel(stream := io.BytesIO(), startrow=1)
    assert parse_game("game.xlsx", stream.getvalue()) == Game(DILEMMA, ["c", "d"])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("action,reward\napple,$20\nbanana,10\ncherry,5", r"line 2: '\$20' is no payoff"),
        ("apple,20 EUR\nbanana,10\ncherry,5", "line 1: '20 EUR' is no payoff"),
        ("action,reward\napple,twenty\nbanana,10\ncherry,5", "line 2: 'twenty' is no payoff"),
        ("action,reward\napple,\nbanana,10\ncherry,5", "line 2: 'apple' has no payoff"),
        ("apple,\nbanana,10\ncherry,5", "line 1: 'apple' has no payoff"),
        ("apple,NA\nbanana,10\ncherry,5", "line 1: 'NA' is no payoff"),
        ('apple,"1,000"\nbanana,10', "line 1: '1,000' is no payoff"),
        ("arm,chance\n-,-\na,0.8\nb,0.7", "line 2: '-' is no payoff"),
        ("apple,20\nbanana,10\nTotal,30", "line 3: this row holds totals"),
        ("slot,luck\n1,0.8\n2,0.75", "may hold payoffs, or number two alternatives"),
        ("0,5 1,5\n2,5 3,5", "may be one payoff or two"),
        ('NFG 1 R "t" { "A" "B" "C" } { 2 2 2 }', "3 players"),
        ('NFG 1 R "t" { "A" "B" } { 2 2 } 1 2 3', "3 payoffs, not 8"),
    ],
)
def test_no_action_is_dropped_and_no_payoff_guessed(text, reason):
    with pytest.raises(ParameterError, match=reason):
        parse_game("game.csv", text.encode())
