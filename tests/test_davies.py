import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pymixsim as pm
from pymixsim import r

# Arguments, then Qq and trace from R's CompQuadForm.
R_RUNS = [
    ((7, [6, 3, 1]),
     [0.5064447981867, 1.570181092902, 625, 2, 0.0396373183249, 34.6621363627, 0.047836206537, 51]),
    ((20, [6, 3, 1], [6, 4, 2], None, 0, 10000, 1e-6),
     [0.950563951972437, 1.41849158656158, 49, 1, 0.0210503457322625, 1.01412172504699, 0, 21]),
    ((40, [7, 3, -7, -3], [6, 2, 1, 1], [6, 2, 6, 2]),
     [0.477892408047331, 1.42908652713615, 8, 1, 0.0177067059819739, 0.127847737079024, 0, 19]),
    ((-1, [2, -1], [1, 30], [0, 4], 0.5, 10000, 1e-9),
     [3.54693643447e-4, 1.65624648196, 31, 1, 0.0487912730106, 1.4526258952, 1.35063720785e-6, 30]),
]  # fmt: skip


@pytest.mark.parametrize(("arguments", "expected"), R_RUNS)
def test_result_and_trace_are_those_of_r(arguments, expected, vector_level):
    result = r.davies(*arguments)
    assert result.ifault == 0
    np.testing.assert_allclose([result.Qq, *result.trace], expected, rtol=1e-10)


def test_a_fault_keeps_its_code_but_has_the_right_value():
    result = r.davies(0.001, 1, lim=100)
    assert (result.ifault, result.trace[6]) == (1, 53)
    assert result.Qq == pytest.approx(stats.chi2.sf(0.001, 1), rel=1e-12)


@given(st.integers(0, 2**31), st.integers(1, 200), st.floats(-7, 7), st.floats(-100, 100))
def test_within_its_accuracy_of_the_contour_integral(seed, count, score, log_unit):
    rng = np.random.default_rng(seed)
    unit = 10**log_unit
    weights = unit * rng.choice([-1, 1, 1], count) * 10 ** rng.uniform(-3, 0, count)
    df, nc = rng.choice([1, 1, 2, 7, 500], count), rng.choice([0, 0, 3, 1e4], count)
    sigma = unit * rng.choice([0, 0.1])
    law = pm.gchisq(weights, df, nc, sigma)
    q = law.mean() + score * law.std()
    assert r.davies(q, weights, df, nc, sigma, 1e6, 1e-7).Qq == pytest.approx(law.sf(q), abs=1e-7)


def test_degenerate_forms():
    assert [r.davies(q, [0, 0]).Qq for q in (-1, 1)] == [1, 0]
    assert [r.davies(q, [1, -2]).Qq for q in (-np.inf, np.inf)] == [1, 0]
    assert r.davies(1, [], sigma=2).Qq == pytest.approx(stats.norm.sf(0.5), abs=1e-4)
    # A term of no degrees of freedom still adds its non-centrality.
    assert r.davies(6, [1, 1], [0, 5], [3, 0]).Qq == pytest.approx(stats.ncx2.sf(6, 5, 3), abs=1e-4)


@pytest.mark.parametrize(
    "change",
    [{"q": np.nan}, {"lambda_": [1, np.inf]}, {"h": [1]}, {"h": [1, 1.5]}, {"delta": [0, -1]},
     {"sigma": np.nan}, {"lim": 0}, {"acc": 0}],
    ids=str,
)  # fmt: skip
def test_bad_arguments(change):
    with pytest.raises(ValueError, match=f"`{next(iter(change))}`"):
        r.davies(**{"q": 1, "lambda_": [1, 2]} | change)
