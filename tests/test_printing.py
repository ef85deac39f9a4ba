"""The expected texts are those of R 4.2.2."""

from dataclasses import dataclass
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymixsim.r._printing import format_list, format_matrix, format_number, format_vector
from pymixsim.r._result import NamedList


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (0.0499994162249637, ("0.04999942")),
        (1e5, ("1e+05")),
        (100001.0, ("100001")),
        (1e-4, ("1e-04")),
        (0.00012, ("0.00012")),
        (123456789.0, ("123456789")),
        (1234567890123.0, ("1.234568e+12")),
        (0.99999996, ("1")),
        (99999.999, ("1e+05")),
        (-0.0, ("0")),
        (1e-300, ("1e-300")),
        (nan, ("NaN")),
        (-inf, ("-Inf")),
        (100000, ("100000")),
    ],
)
def test_number(x, text):
    assert format_number(x) == text


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ([0.25, 0.5], ("[1] 0.25 0.50")),
        ([1e-8, 1.0], ("[1] 1e-08 1e+00")),
        ([-1.5, nan, inf], ("[1] -1.5  NaN  Inf")),
        ([1e-100, 1.5], ("[1] 1.0e-100  1.5e+00")),
        ([1e-99, -1.0], ("[1]  1e-99 -1e+00")),
        ([123456.789, 0.001], ("[1] 123456.789      0.001")),
        (["a", "bcd"], ('[1] "a"   "bcd"')),
        ([], ("numeric(0)")),
        ([True, False], ("[1]  TRUE FALSE")),
        (
            np.arange(1, 31),
            (
                " [1]  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25\n"
                "[26] 26 27 28 29 30"
            ),
        ),
        (
            np.arange(1, 11) / 7,
            (
                " [1] 0.1428571 0.2857143 0.4285714 0.5714286 0.7142857 0.8571429 1.0000000\n"
                " [8] 1.1428571 1.2857143 1.4285714"
            ),
        ),
    ],
)
def test_vector(values, text):
    assert format_vector(values) == text


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ([[[1, 1e-10], [0.0230, -2]]], ("      [,1]   [,2]\n[1,] 1.000  1e-10\n[2,] 0.023 -2e+00")),
        (
            [np.arange(1, 10).reshape(9, 1)],
            (
                "      [,1]\n"
                " [1,]    1\n"
                " [2,]    2\n"
                " [3,]    3\n"
                " [4,]    4\n"
                " [5,]    5\n"
                " [6,]    6\n"
                " [7,]    7\n"
                " [8,]    8\n"
                " [9,]    9"
            ),
        ),
        (
            [np.arange(1, 11).reshape(1, 10) / 7],
            (
                "          [,1]      [,2]      [,3]      [,4]      [,5]      [,6] [,7]     [,8]\n"
                "[1,] 0.1428571 0.2857143 0.4285714 0.5714286 0.7142857 0.8571429    1 1.142857\n"
                "         [,9]    [,10]\n"
                "[1,] 1.285714 1.428571"
            ),
        ),
        ([[[1.5, 2], [3, 4]], ["a", "long"], ["k.1", "x"]], ("     k.1 x\na    1.5 2\nlong 3.0 4")),
        ([np.zeros((0, 2))], ("     [,1] [,2]")),
    ],
)
def test_matrix(arguments, text):
    assert format_matrix(*arguments) == text


@pytest.mark.parametrize(
    ("mapping", "text"),
    [
        (
            {"S": np.arange(4).reshape(1, 2, 2), "fail": 0},
            (
                "$S\n"
                ", , 1\n"
                "\n"
                "     [,1] [,2]\n"
                "[1,]    0    2\n"
                "\n"
                ", , 2\n"
                "\n"
                "     [,1] [,2]\n"
                "[1,]    1    3\n"
                "\n"
                "\n"
                "$fail\n"
                "[1] 0\n"
            ),
        ),
        ({"a b": {"c": None, "d": "VVV"}}, ('$`a b`\n$`a b`$c\nNULL\n\n$`a b`$d\n[1] "VVV"\n\n')),
    ],
)
def test_list(mapping, text):
    assert format_list(mapping) == text


def test_long_output_is_cut_and_says_so():
    assert format_vector(np.ones(10**6)).endswith('"max.print") -- omitted 900001 entries ]')
    assert format_matrix(np.ones((40000, 3), int)).endswith("-- omitted 6667 rows ]")
    assert "omitted 2 matrix slice(s)" in format_list({"S": np.ones((250, 250, 3), int)})


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=40))
def test_vectors_keep_seven_digits_within_the_line_width(values):
    lines = format_vector(values).split("\n")
    assert max(map(len, lines)) <= 80
    shown = [float(cell) for line in lines for cell in line.split()[1:]]
    np.testing.assert_allclose(shown, values, rtol=5.1e-7)


@dataclass(repr=False, eq=False)
class Result(NamedList):
    Pi: np.ndarray
    name: str


def test_results_print_as_lists():
    assert repr(Result(np.array([0.5, 0.5]), "a")) == '$Pi\n[1] 0.5 0.5\n\n$name\n[1] "a"\n'


def test_results_compare_arrays_whole():
    result = Result(np.array([0.5, nan]), "a")
    assert result == Result(np.array([0.5, nan]), "a")
    assert result == {"Pi": [0.5, nan], "name": "a"}
    assert result != Result(np.array([0.5, 0.5]), "a")
    assert result != Result(np.array([[0.5, nan]]), "a")
    assert result != Result(result.Pi, "b")
    assert result != {"Pi": result.Pi}
    assert result != 1
