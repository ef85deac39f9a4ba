"""pm.gchisq against exact values. An error in a logarithm is a relative error in the value."""

import json
from pathlib import Path

import gchisq_exact as exact
import numpy as np
import pytest
from scipy import integrate, special, stats

import pymixsim as pm

HARD_CASES = json.loads((Path(__file__).parent / "data" / "gchisq-cases.json").read_text())


def close(logs):
    return pytest.approx(logs, abs=1e-10, rel=2e-13)


def three_logs(law, x):
    return [law.logcdf(x), law.logsf(x), law.logpdf(x)]


def random_law(rng):
    count = rng.integers(1, 7)
    return pm.gchisq(
        10 ** rng.uniform(-rng.choice([1, 8]), 0, count) * rng.choice([-1, 1], count),
        df=10 ** rng.uniform(-1, 2, count),
        nc=10 ** rng.uniform(-2, 5, count) * (rng.random(count) < 0.5),
        sigma=10 ** rng.uniform(-6, 1) * (rng.random() < 0.3),
    )


@pytest.mark.parametrize("case", HARD_CASES, ids=lambda case: case["name"])
def test_hard_cases(case, vector_level):
    arguments = dict(case["args"])
    x, tail = arguments.pop("x"), arguments.pop("tail")
    law = pm.gchisq(**arguments)
    assert getattr(law, "log" + tail)(x) == close(case["expect"])
    assert np.log(getattr(law, tail)(x)) == close(case["expect"])


@pytest.mark.parametrize("df", [1e-100, 1e-9, 0.003, 0.4, 1, 2, 7.5])
@pytest.mark.parametrize("nc", [0, 1e-12, 6])
def test_one_term(df, nc):
    for x in (5e-324, 1e-200, 1e-8, 0.7, 25, 1500):
        lower, upper, density = exact.one_term(x, df, nc)
        assert three_logs(pm.gchisq(1, df, nc), x) == close([lower, upper, density])
        assert three_logs(pm.gchisq(-1, df, nc), -x) == close([upper, lower, density])


@pytest.mark.parametrize("nc", [1, 300, 3990, 4010, 1e6, 1e15, 1e28])
def test_large_noncentrality(nc, vector_level):
    law = pm.gchisq(1, nc=nc)
    for x in [*(np.sqrt(nc) + np.array([-37, -3, 0, 0.5, 37])) ** 2, 1e-9, nc / 5, 40 * nc]:
        assert three_logs(law, x) == close(exact.squared_normal(x, nc))


@pytest.mark.parametrize("df", [300, 3990, 4010, 2e4])
def test_large_df(df, vector_level):
    for z in (-11, -1, 0, 2, 35):
        x = df + z * np.sqrt(2 * df)
        assert three_logs(pm.gchisq(1, df), x) == close(exact.one_term(x, df, 0))


def test_agrees_with_scipy_in_the_body():
    reference = stats.ncx2(3.5, 12, scale=0.3)
    law = pm.gchisq(0.3, 3.5, 12)
    x, q = np.linspace(0.05, 20, 50), np.linspace(0.01, 0.99, 50)
    for name, at in [("cdf", x), ("sf", x), ("pdf", x), ("ppf", q), ("isf", q), ("interval", q)]:
        np.testing.assert_allclose(getattr(law, name)(at), getattr(reference, name)(at), rtol=1e-10)
    for name in ("mean", "var", "std", "median", "support"):
        np.testing.assert_allclose(getattr(law, name)(), getattr(reference, name)(), rtol=1e-10)


def test_normal_term_alone():
    x = np.array([-1e150, -1e5, -40, -1, 0, 3, 38, 1e9])
    law = pm.gchisq([], sigma=2)
    assert law.logcdf(2 * x) == close(special.log_ndtr(x))
    assert law.logpdf(2 * x) == close(stats.norm.logpdf(2 * x, scale=2))
    assert law.logsf(1e200) == -np.inf


def test_mixed_signs_over_many_orders_of_magnitude(vector_level):
    rng = np.random.default_rng(1)
    for _ in range(60):
        weights = 10 ** rng.uniform(-rng.choice([1, 8, 30]), 0, 6) * [1, -1, 1, -1, 1, 1]
        sigma = 10 ** rng.uniform(-8, 1) * (rng.random() < 0.4)
        x = rng.choice(weights) * 10 ** rng.uniform(-4, 3.5)
        expected = exact.exponentials(x, weights, sigma)
        assert three_logs(pm.gchisq(weights, 2, 0, sigma), x) == close(expected)


def test_thousands_of_terms(vector_level):
    # Rényi: the largest of n exponentials of mean 2 is the sum of chi2(2) / k.
    count = 3000
    law = pm.gchisq(np.repeat(1 / np.arange(1, count + 1), 2))
    x = np.array([0.01, 3, 12, 17, 30, 1300])
    lower = count * np.log1p(-np.exp(-x / 2))
    assert law.logcdf(x) == close(lower)
    assert law.logsf(x) == close(np.log(-np.expm1(lower)))


@pytest.mark.parametrize(
    ("weights", "df", "nc"),
    [
        ([1, -1], [1, 1], [0, 0]),
        ([1e-30, -1], [1, 3], [2, 0]),
        ([2, -1], [0.01, 0.03], [0, 1]),
        ([1, -5], [1e-10, 1e-3], [0, 0]),
        ([1, -2], [1e-33, 1e-56], [6e-10, 0.01]),
        ([1e7, -1e-6], [1e-86, 1e-28], [1e-7, 3e-9]),
    ],
)
def test_tail_at_the_singular_point(weights, df, nc):
    assert pm.gchisq(weights, df, nc).logsf(0) == close(exact.log_chance_positive(weights, df, nc))


@pytest.mark.parametrize("df", [(1, 1), (0.3, 0.5), (1e-12, 1e-4), (1e-8, 3), (2.5, 1)])
def test_density_next_to_the_singular_point(df):
    for x in (1e-320, 1e-100, 1e-10, 2, 900):
        expected = exact.log_density_of_difference(x, [1, -3], df)
        assert pm.gchisq([1, -3], df).logpdf(x) == close(expected)


def test_spike_at_zero_outweighs_a_small_chance_of_reaching_it():
    # Next to 0 only the central part of each term matters.
    central = exact.log_density_of_difference(1e-200, [1, -1], [0.5, 0.5])
    assert pm.gchisq([1, -1], 0.5, 80).logpdf(1e-200) == close(central - 80)


@pytest.mark.parametrize("sign", [1, -1])
def test_tiny_weight_with_huge_noncentrality_is_a_shifted_normal_term(sign):
    # Its mean, 2^25, puts x on the other side of 0 from the tail that is asked for.
    weight, nc = sign * 2.0**-50, 2.0**75
    sigma = 2 * abs(weight) * np.sqrt(nc)
    law = pm.gchisq([1, -0.5, weight], [2, 2, 1], [0, 0, nc])
    for offset in (-600, -1, -(2.0**-12), 0, 2.0**-10, 3, 1000):
        expected = exact.exponentials(offset - weight, [1, -0.5], sigma)
        assert three_logs(law, weight * nc + offset) == close(expected)


def test_small_part_that_turns_too_quickly_for_the_first_step():
    # The expected value is from quadrature along the path of steepest descent, in 34 digits.
    law = pm.gchisq(
        [
            -0.00015343898871023444,
            0.00015100126051958756,
            -0.002687791932167608,
            0.04888485058374919,
        ],
        [1.8075628228738834, 43.31014536652789, 30.361019963676302, 0.11171544268596481],
        sigma=0.003060210964136307,
    )
    assert law.logpdf(-0.03968310474777803) == close(1.6791272922203146)


@pytest.mark.parametrize("scale", [2.0**-1060, 2.0**-500, 2.0**500, 2.0**1010])
def test_any_overall_scale(scale):
    weights, x = np.array([3, -1, 0.25]), np.array([-700, -1, 0, 2, 4000])
    unit, law = pm.gchisq(weights, 1, 2, 0.5), pm.gchisq(weights * scale, 1, 2, 0.5 * scale)
    assert law.logsf(x * scale) == close(unit.logsf(x))
    assert law.logcdf(x * scale) == close(unit.logcdf(x))
    assert law.logpdf(x * scale) == close(unit.logpdf(x) - np.log(scale))


def test_logarithms_far_beyond_underflow():
    x = 10.0 ** np.arange(3, 308, 4)
    assert pm.gchisq(1, 2).logsf(x) == close(-x / 2)
    assert pm.gchisq(1e280, 2).logcdf(1 / x) == close(-np.log(2e280) - np.log(x))
    assert pm.gchisq(1e-10).logsf(1e308) == -np.inf


def test_the_larger_tail_keeps_the_digits_of_the_smaller():
    assert pm.gchisq(1, 2).logcdf(1000) == pytest.approx(-np.exp(-500), rel=1e-10, abs=0)


def test_density_integrates_to_the_tails():
    rng = np.random.default_rng(2)
    for _ in range(20):
        law = random_law(rng)
        low, high = law.isf([1e-20, 1e-21])
        area, _ = integrate.quad(law.pdf, low, high, epsabs=0, epsrel=1e-9)
        assert area == pytest.approx(9e-21, rel=1e-8, abs=0)


def test_quantiles_invert_the_tails():
    rng = np.random.default_rng(3)
    q = np.array([1e-300, 1e-30, 1e-4, 0.2, 0.5, 0.9, 1 - 1e-9])
    for _ in range(150):
        law = random_law(rng)
        for quantile, log_tail in ((law.ppf, law.logcdf), (law.isf, law.logsf)):
            x = quantile(q)
            around = log_tail([np.nextafter(x, -np.inf), np.nextafter(x, np.inf)])
            assert np.all(around.min(axis=0) - 1e-9 <= np.log(q)), law
            assert np.all(around.max(axis=0) + 1e-9 >= np.log(q)), law


def test_extreme_parameters_give_probabilities():
    rng = np.random.default_rng(4)
    for _ in range(150):
        law = pm.gchisq(
            10 ** rng.uniform(-150, 150, 3) * rng.choice([-1, 1], 3),
            df=10 ** (rng.uniform(-1, 1, 3) * rng.choice([0, 2, 100], 3)),
            nc=10 ** rng.uniform(-100, 100, 3) * (rng.random(3) < 0.5),
        )
        x = np.sort([0, law.mean(), *law.weights, *10 ** rng.uniform(-300, 300, 2) * [1, -1]])
        np.testing.assert_allclose(law.cdf(x) + law.sf(x), 1, rtol=1e-14)
        assert np.all(np.diff(law.cdf(x)) > -1e-10), law
        assert not np.isnan(law.logpdf(x)).any(), law
        assert law.ppf(0.01) <= law.isf(0.01)
