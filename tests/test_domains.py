import pickle

import pytest

from ca_mesa.domains import ParameterError, Real, Series, check_names


def refusal(call, *arguments):
    with pytest.raises(ParameterError) as caught:
        call(*arguments)
    return caught.value


def test_an_error_says_which_cell_of_which_field_even_from_another_process():
    table = Series(Series(Real(0, 9), "column"), "row")
    error = refusal(table.clean, "payoffs", [[1, 2], [3, 4], [5, "x"]])
    error = pickle.loads(pickle.dumps(error.with_context("In a game, ", " here")))
    assert str(error) == "In a game, payoffs[2][1]='x': must be a number in [0, 9] here"
    assert (error.field, error.index) == ("payoffs", (2, 1))
    assert error.reason == "must be a number in [0, 9] here"


def test_an_unknown_name_is_the_field():
    assert refusal(check_names, ["kk"], ["k"]).field == "kk"
