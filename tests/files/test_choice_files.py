import io

import pandas as pd
import pytest

from ca_mesa import ParameterError
from ca_mesa.fitting.choices import checked_choices
from ca_mesa.fitting.columns import read_columns
from ca_mesa.learning.games import GAMES
from tests.files.support import answered

HEADING = "subject,period,choice,payoff\n"
PLAIN = HEADING + "1,1,a,3\n1,2,b,0\n2,1,b,1\n2,2,b,2.5\n"
SPELLS = [[("a", 3), ("b", 0)], [("b", 1), ("b", 2.5)]]
OTREE_WIDE = (
    "participant.id_in_session,participant.code,participant.payoff,session.code,"
    "intro.1.player.decision,intro.1.player.payoff,"
    "g.1.player.id_in_group,g.1.player.decision,g.1.player.payoff,g.1.subsession.round_number,"
    "g.2.player.id_in_group,g.2.player.decision,g.2.player.payoff,g.2.subsession.round_number\n"
    "1,k1,3,s,yes,0,1,a,3,1,1,b,0,2\n2,k2,3.5,s,no,0,2,b,1,1,2,b,2.5,2\n"
)


def ztree(*rows):
    return "".join("\t".join(["240101_0900", *row.split(), "\n"]) for row in rows)


ZTREE = ztree(
    *("1 globals Period NumPeriods", "1 globals 1 1"),
    *("1 subjects Period Subject Profit Quiz", "1 subjects 1 1 0 7", "1 subjects 1 2 0 7"),
    *("2 subjects Period Subject Profit Choice", "2 subjects 1 1 3 a", "2 subjects 1 2 1 b"),
    *("2 contracts Period Subject Choice", "2 contracts 1 1 c"),
    *("2 subjects Period Subject Choice Profit", "2 subjects 2 1 b 0", "2 subjects 2 2 b 2.5"),
)


@pytest.fixture
def read(tmp_path):
    def choices(content, name="lab.csv", game=None, actions=None, **named):
        (path := tmp_path / name).write_bytes(content.encode() if type(content) is str else content)
        return checked_choices(read_columns(path, named), game, actions, {})

    return choices


def spells(choices):
    pairs = [(choices.actions[a], r) for a, r in zip(choices.chosen, choices.rewards, strict=True)]
    starts = choices.spell_starts
    return [pairs[starts[i] : starts[i + 1]] for i in range(len(starts) - 1)]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "Résultats\n\nID;Round;Action;Reward\n2;2;B;2,5\n1;2;b;0\n# late\n2;1;b;1\n1;1;a;3\n;;;\n",
        PLAIN.replace("\n1,", "\n# 3,"),
        '"subject" "period" "choice" "payoff"\n"1" 1 1 "a" 3\n"2" 1 2 "b" 0\n"3" 2 1 "b" 1\n'
        '"4" 2 2 "b" 2.5',
        "participant.id_in_session,participant.code,participant.payoff,player.id_in_group,"
        "player.payoff,player.choice,subsession.round_number,session.code\n"
        "1,k1,3,1,3,a,1,s\n1,k2,3.5,1,1,b,1,t\n1,k1,3,1,0,b,2,s\n1,k2,3.5,1,2.5,b,2,t",
        OTREE_WIDE.replace("intro.1.player.decision", "intro.1.player.consent"),
        ZTREE,
    ],
)
def test_choices_as_labs_save_them(text, read):
    assert spells(read(text)) == SPELLS


@pytest.mark.parametrize("kind", ["excel", "stata", "parquet"])
def test_choices_in_other_formats(kind, read):
    table = pd.read_csv(io.StringIO(PLAIN)).astype({"choice": "category", "subject": float})
    getattr(table, f"to_{kind}")(stream := io.BytesIO())
    assert spells(read(stream.getvalue(), "lab")) == SPELLS


def test_a_dataframe_with_its_keys_in_the_index():
    table = pd.read_csv(io.StringIO(PLAIN)).set_index(["subject", "period"])
    assert spells(checked_choices(read_columns(table, {}), None, None, {})) == SPELLS


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (OTREE_WIDE, {"choice": "g.player.decision"}),
        (ZTREE.replace("Quiz", "Choice"), {"part": "2"}),
        (PLAIN.replace("choice", "move"), {"choice": "move"}),
        (PLAIN + "2,3,timeout,0\n", {"missed": "timeout"}),
        ("subject,period,choice,payoff,opponent\n1,1,a,3,7\n1,2,b,0,8\n2,1,b,1,7\n2,2,b,2.5,9", {"opponent": "none"}),
    ],
)  # fmt: skip
def test_a_doubt_offers_the_answer_that_settles_it(text, answers, read):
    assert spells(answered(lambda **given: read(text, **given), answers)) == SPELLS


@pytest.mark.parametrize(
    ("heading", "subjects", "answers", "n_people"),
    [
        ("session", "1 2 1 2", {}, 4),
        ("session", "1 2 3 4", {}, 4),
        ("session", "ann bo ann bo", {}, 2),
        ("block", "1 2 1 2", {}, 2),
        ("session", "P1 P2 P1 P2", {"people": "per_session"}, 4),
        ("session", "7 9 7 9", {"people": "across_sessions"}, 2),
    ],
)
def test_who_is_one_person(heading, subjects, answers, n_people, read):
    rows = (f"{at // 2},{who},1,{'ab'[at % 2]},1\n" for at, who in enumerate(subjects.split()))
    text = f"{heading},{HEADING}{''.join(rows)}"
    choices = answered(lambda **given: read(text, **given), answers)
    assert (len(set(choices.spell_subjects)), len(spells(choices))) == (n_people, 4)


def test_missed_rounds_are_counted_and_the_spell_goes_on(read):
    choices = read(HEADING + "0,1,,\n1,5,b,0\n1,1,a,3\n1,2,NA,NA\n2,1,b,1\n2,2,.,0\n2,3,b,2.5")
    assert spells(choices) == SPELLS
    assert choices.n_missed == 5
    assert choices.periods.tolist() == [1, 5, 1, 3]
    assert choices.rows.tolist() == [2, 1, 4, 6]
    assert choices.spell_subjects.tolist() == [0, 1]


def test_a_column_of_partners_gives_their_choices(read):
    text = "subject,period,choice,opponent\n1,1,rock,2\n2,1,paper,1\n1,2,rock,3\n3,2,scissors,1"
    choices = read(text, game=GAMES["rock_paper_scissors"])
    assert spells(choices) == [[("rock", 0), ("rock", 2)], [("paper", 2)], [("scissors", 0)]]


@pytest.mark.parametrize(
    ("cells", "answers", "actions"),
    [
        ("r rock paper P", {}, ("paper", "rock")),
        ("10 2 1.0 1", {}, ("1", "2", "10")),
        ("-1 0 1", {}, ("-1", "0", "1")),
        ("a b abstain", {"actions": "a,abstain,b"}, ("a", "abstain", "b")),
        ("coop cooperate defect", {"actions": "cooperate,defect"}, ("cooperate", "defect")),
    ],
)
def test_the_actions_of_a_file(cells, answers, actions, read):
    text = HEADING + "".join(f"1,{at},{cell},1\n" for at, cell in enumerate(cells.split()))
    assert answered(lambda **given: read(text, **given), answers).actions == actions


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (PLAIN + "2,2,a,1", "line 6: subject 2 has period 2 twice, here and at 5"),
        (PLAIN + "2,3,a,", "line 6: payoff is empty"),
        (PLAIN + ",3,a,1", "line 6: subject is empty"),
        (PLAIN + "2,3.5,a,1", "line 6: period must be a whole number"),
        (PLAIN + "2,3,a,0,5", "line 6: this row has more cells than the heading"),
        (PLAIN + "#2,3,a,1", "line 6: '#2' may be a name, or a row that is struck out"),
        (PLAIN + "Total,6,,6.5", "line 6: this row holds totals"),
        (PLAIN + '2,3,a,"0,5"', "line 5: payoff has decimal commas"),
        ("3,1,a,1\n" + PLAIN, "line 1: this looks like a choice"),
        (HEADING + "1,10,a,1\n1,20,b,1", "from period 10 to 20, and nobody by one"),
        (HEADING, "no rows below the heading"),
        ("", "it is empty"),
    ],
)
def test_a_bad_row_is_named(text, reason, read):
    with pytest.raises(ParameterError, match=reason):
        read(text)


def test_other_columns_stay_beside_their_rows():
    table = pd.read_csv(io.StringIO(PLAIN)).assign(Seen_1=[None, 2, 0, 1])
    columns = read_columns(table, {}).only([True, True, False, True])
    assert (columns.column("seen 1"), columns.lines) == (["", "2", "1"], [0, 1, 3])
    with pytest.raises(ParameterError, match="no column 'seen2'"):
        columns.column("seen2")
