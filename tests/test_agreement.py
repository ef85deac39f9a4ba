import dataclasses
import datetime
import itertools
import json
import math
import pickle
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

import pymixsim as pm
from pymixsim import r
from pymixsim._assignment import heaviest_matching

HARD_CASES = json.loads((Path(__file__).parent / "data/agreement-cases.json").read_text())
IDENTICAL = pm.Agreement(1, 1, 1, 0, 1, 0)


def best_total(table):
    return table[linear_sum_assignment(table, maximize=True)].sum()


def noisy_labels(seed, n, clusters, noise=0.4):
    rng = np.random.default_rng(seed)
    a = rng.integers(clusters[0], size=n)
    return a, np.where(rng.random(n) < noise, rng.integers(clusters[1], size=n), a % clusters[1])


@pytest.mark.parametrize("case", HARD_CASES, ids=lambda case: case["name"])
def test_hard_cases(case):
    function = getattr(r, case["function"])
    if case.get("expect_error"):
        with pytest.raises(ValueError, match="`id1` and `id2` must label the same points"):
            function(**case["args"])
        return
    result = function(**case["args"])
    if case["function"] == "RandIndex":
        result = {name: result[name] for name in case["expect"]}
    assert result == pytest.approx(case["expect"], rel=1e-14, abs=0)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=25))
def test_indices_equal_their_definitions(points):
    a, b = zip(*points, strict=True)
    n, cells = len(points), Counter(points)
    discordant = sum((p[0] == q[0]) != (p[1] == q[1]) for p in points for q in points)
    matched = max(
        sum(cells[pair] for pair in enumerate(order)) for order in itertools.permutations(range(5))
    )

    def entropy(labels):
        return -sum(count / n * math.log(count / n) for count in Counter(labels).values())

    result = pm.agreement(a, b)
    assert result.mirkin == discordant
    assert result.rand == float(1 - Fraction(discordant, n * (n - 1)))
    assert result.accuracy == matched / n
    assert result.variation_of_information == pytest.approx(
        2 * entropy(points) - entropy(a) - entropy(b), abs=1e-14
    )
    assert result == pm.agreement(b, a) == pm.agreement(a[::-1], b[::-1])


@pytest.mark.usefixtures("vector_level")
@pytest.mark.parametrize("noise", [0.3, 1])
@pytest.mark.parametrize(
    ("n", "clusters"),
    [
        (200, (4, 4)),
        (257, (3, 9)),
        (70001, (64, 64)),
        (70001, (65, 7)),
        (3000, (400, 300)),
        (20000, (1300, 1400)),
    ],
)
def test_indices_equal_scikit_learns(n, clusters, noise):
    a, b = noisy_labels(n, n, clusters, noise)
    result = pm.agreement(a, b)
    assert result.rand == pytest.approx(metrics.rand_score(a, b), rel=1e-13)
    assert result.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(a, b), rel=1e-13)
    assert result.fowlkes_mallows == pytest.approx(metrics.fowlkes_mallows_score(a, b), rel=1e-13)
    assert result.accuracy == best_total(metrics.cluster.contingency_matrix(a, b)) / n
    assert result == pm.agreement(a * 1.0 - 30, (b - 2**31).astype(np.int32))
    assert result == pm.agreement(a * 10**12, b + 0.5)
    assert result == pm.agreement(a.astype(str), b.tolist())


def test_both_interfaces_give_the_same_numbers():
    a, b = noisy_labels(1, 100, (3, 5))
    from_r = (*r.RandIndex(a, b).values(), r.ClassProp(a, b), r.VarInf(a, b))
    assert from_r == dataclasses.astuple(pm.agreement(a, b))


def test_rand_index_prints_as_in_r():
    assert repr(r.RandIndex([1, 1, 2], [1, 2, 2])) == (
        "$R\n[1] 0.3333333\n\n$AR\n[1] -0.5\n\n$F\n[1] 0\n\n$M\n[1] 4\n"
    )


def test_results_do_not_depend_on_threads(on_each_thread_count):
    for clusters in (5, 500):
        a, b = noisy_labels(2, 300000, (clusters, clusters))
        assert len(set(on_each_thread_count(lambda a=a, b=b: pm.agreement(a, b)))) == 1


@pytest.mark.parametrize("late", [64, -64, 2**32, 0.5, 1e300, 5e-324, np.inf])
@pytest.mark.usefixtures("vector_level")
def test_one_far_label_is_not_taken_for_a_small_one(late):
    n = 100000
    for position in (1, n - 1):
        labels = np.zeros(n, dtype=type(late))
        labels[position] = late
        assert r.RandIndex(labels, np.zeros(n))["M"] == 2 * (n - 1)


def test_small_ranges_far_apart_are_not_merged():
    halves = np.repeat([0, 1], 2**16)
    assert pm.agreement(halves * 64, halves) == IDENTICAL


def test_nearly_independent_and_nearly_identical_partitions_keep_their_digits():
    m = 10**6
    a, b = np.repeat(np.int8([0, 0, 1, 1]), m), np.repeat(np.int8([0, 1, 0, 1]), m)
    result = pm.agreement(a, b)
    assert result.mirkin == 8 * m**2
    assert result.adjusted_rand == pytest.approx(-1 / (4 * m - 2), rel=1e-15, abs=0)

    n = 4 * m
    one_apart = np.arange(n) == 0
    with mpmath.workdps(40):
        entropy = mpmath.log(n) - mpmath.mpf(n - 1) / n * mpmath.log(n - 1)
    assert r.VarInf(one_apart, a * 0) == pytest.approx(float(entropy), rel=1e-15, abs=0)


@pytest.mark.parametrize(("a", "b"), [([1], [2]), ([1, 1], [2, 2]), ([1, 2, 3], [3, 1, 2])])
def test_identical_partitions_score_one_where_the_formulas_are_undefined(a, b):
    assert pm.agreement(a, b) == IDENTICAL


def test_singletons_against_one_cluster():
    assert pm.agreement([1, 2], [1, 1]) == pm.Agreement(0, 0, 0, 2, 0.5, math.log(2))


def test_a_million_singletons():
    labels = np.random.default_rng(0).permutation(10**6)
    assert pm.agreement(labels, np.arange(10**6)) == IDENTICAL


def test_accuracy_of_many_independent_blocks_is_the_sum_of_theirs():
    rng = np.random.default_rng(3)
    a, b = rng.integers(50, size=(2, 2000, 250))
    blocks = [np.bincount(cells, minlength=2500) for cells in a * 50 + b]
    expected = sum(best_total(block.reshape(50, 50)) for block in blocks) / a.size
    offsets = 50 * np.arange(2000)[:, None]
    assert r.ClassProp((a + offsets).ravel(), (b + offsets).ravel()) == expected


def test_accuracy_of_shifted_image_patches():
    x, y = np.divmod(np.random.default_rng(4).permutation(300**2), 300)
    patches, shifted = x // 2 * 300 + y // 2, (x + 1) // 2 * 300 + (y + 1) // 2
    assert r.ClassProp(patches.astype(str), shifted.astype(str)) == 0.25


@pytest.mark.parametrize("largest", [1, 3, 20, 10**6])
def test_the_sparse_matching_equals_the_dense_one(largest):
    rng = np.random.default_rng(largest)
    for _ in range(25):
        shape = rng.integers(1, 12, size=2)
        table = rng.integers(1, largest + 1, shape) * (rng.random(shape) < rng.random())
        cells = np.column_stack([*table.nonzero(), table[table > 0]]).astype(np.uint32)
        assert heaviest_matching(cells) == best_total(table)


A, B = noisy_labels(5, 60, (3, 4))
DAYS = np.array(["2020-01-01", "2020-01-02", "1900-01-01"], dtype="M8[D]")
WORDS = np.array(["", "setosa", "setosä"])


def listed(*labels):
    return [labels[code] for code in A]


FORMS = {
    **{
        code: A.astype(code)
        for code in [
            "i1",
            "u1",
            "i2",
            "u2",
            "i4",
            "u4",
            "u8",
            ">i4",
            "f2",
            "f4",
            ">f8",
            "g",
            "c16",
            "O",
            "S",
            "m8",
        ]
    },
    **{f"bytes of width {width}": np.char.zfill(A.astype("S1"), width) for width in (3, 7, 8, 17)},
    "mixed types": listed(1, "1", None),
    "tuples": listed((1, 2), (1, "2"), ()),
    "tuples of one length": listed((1, 2), (2, 1), (1, 1)),
    "huge integers": listed(10**30, 10**30 + 1, 0.5),
    "equal hashes": listed(-1, -2, 2**61 - 2),
    "bytes and text": listed(b"a", "a", b"a\0"),
    "dates": listed(datetime.date(2020, 1, 1), datetime.datetime(2020, 1, 1), DAYS[2]),
    "NumPy scalars": listed(np.True_, np.False_, np.float32(2)),
    "extreme int32": np.int32([-(2**31), 2**31 - 1, 0])[A],
    "extreme int64": np.int64([-(2**63), 2**63 - 1, 2**63 - 2])[A],
    "extreme uint64": np.uint64([2**64 - 1, 2**64 - 2, 0])[A],
    "infinities": np.array([np.inf, -np.inf, 0])[A],
    "signed zeros": np.where(A == 0, np.resize([0.0, -0.0], 60), A + 0.5),
    "strings": WORDS[A],
    "datetime64": DAYS[A],
    "records": np.array([(1, "a"), (1, "b"), (2, "a")], dtype="i4,U1")[A],
    "strided": np.repeat(A, 2)[::2],
    "unaligned": np.frombuffer(b"\0" + A.tobytes(), dtype=A.dtype, offset=1),
    "column": A[:, None],
    "row": A[None, :],
    "column of lists": A[:, None].tolist(),
    "unmasked": np.ma.array(A),
    "dict values": dict(enumerate(A)).values(),
    "Series": pd.Series(A, index=np.arange(60)[::-1]),
    "Series of strings": pd.Series(WORDS[A]),
    "nullable Series": pd.Series(A + 2**60, dtype="Int64"),
    "Series with a time zone": pd.Series(DAYS[A]).dt.tz_localize("UTC"),
    "Categorical": pd.Categorical(A, categories=[7, 2, 0, 1]),
    "categorical Series": pd.Series(WORDS[A], dtype="category"),
    "CategoricalIndex": pd.CategoricalIndex(A),
    "MultiIndex": pd.MultiIndex.from_arrays([A == 0, A == 1]),
    "DataFrame": pd.DataFrame({"label": A}),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_labels_give_the_result_of_integers(form):
    assert pm.agreement(FORMS[form], B) == pm.agreement(B, FORMS[form]) == pm.agreement(A, B)


def test_equal_values_are_one_label():
    assert pm.agreement([1, 1.0, True, 0, False], np.array([True] * 3 + [False] * 2)) == IDENTICAL


@pytest.mark.parametrize(
    "labels",
    [
        [1, math.nan, 2],
        ["a", np.float32("nan"), "b"],
        [1, Decimal("nan"), 2],
        [1, pd.NA, 2],
        [1, pd.NaT, 2],
        [(1, 2), (1, math.nan), (1, 2)],
        np.array([1, np.nan, 2]),
        np.array([1, np.nan, 2], dtype=np.float32),
        np.array([1, np.nan, 2], dtype=complex),
        np.array(["2020", "NaT", "2021"], dtype="M8[Y]"),
        np.ma.array([1, 2, 3], mask=[0, 1, 0]),
        pd.Categorical(["a", None, "b"]),
        pd.Series([1, None, 2], dtype="Int64"),
        pd.Series(["a", None, "b"], dtype="string"),
    ],
)
def test_missing_values_are_refused(labels):
    with pytest.raises(ValueError, match="`labels_pred` has a missing value at index 1"):
        pm.agreement([1, 2, 3], labels)


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ([], ValueError, "are empty"),
        (np.zeros(0), ValueError, "are empty"),
        (np.zeros((2, 2)), ValueError, r"its shape is \(2, 2\)"),
        (np.zeros((0, 2)), ValueError, "are empty"),
        (np.int64(1), ValueError, "must be a vector"),
        (range(2**40), ValueError, "the limit is 4294967295"),
        (np.broadcast_to(0, 2**40), ValueError, "the limit is 4294967295"),
        ([[1, 2], [3, 4]], TypeError, "the list at index 0"),
        ([1, {}], TypeError, "the dict at index 1"),
        *[
            (bad, TypeError, "a sequence")
            for bad in (None, 3, "ab", {1}, {1: 2}, itertools.count())
        ],
    ],
)
def test_bad_labels_are_refused(labels, error, message):
    with pytest.raises(error, match=f"`id1`.*{message}"):
        r.VarInf(labels, labels)


def test_an_error_in_a_labels_comparison_is_passed_on():
    class Incomparable:
        def __hash__(self):
            return 0

        def __eq__(self, other):
            raise ArithmeticError

    with pytest.raises(ArithmeticError):
        pm.agreement([Incomparable()], [1])


def test_agreement_is_immutable_and_picklable():
    result = pm.agreement(A, B)
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(AttributeError):
        result.rand = 0


@pytest.mark.parametrize("n", range(1, 9))
def test_perms_are_in_lexicographic_order(n):
    np.testing.assert_array_equal(r.perms(n), list(itertools.permutations(range(1, n + 1))))


@pytest.mark.parametrize("n", [0, -1, 12, 2.5, math.nan, 10**30])
def test_perms_refuses_a_bad_size(n):
    with pytest.raises(ValueError, match="`n`"):
        r.perms(n)
