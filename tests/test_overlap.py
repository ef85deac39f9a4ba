import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import chance_in_one_dimension, hard_cases, r_parameters, random_parameters
from scipy import special, stats
from sklearn.datasets import load_iris

import pymixsim as pm
from pymixsim import r

seeds = st.integers(0, 2**31)


def both_maps(weights, means, covariances):
    """The exact map, having checked that Davies' is within its tolerance."""
    mixture = pm.Mixture(weights, means, covariances)
    exact = mixture.overlap().matrix
    davies = r.overlap(mixture.weights, mixture.means, mixture.covariances.T).OmegaMap
    np.testing.assert_allclose(davies, exact, rtol=0, atol=1e-6)
    return exact


@hard_cases("overlap")
def test_hard_cases(case, vector_level):
    Pi, Mu, S = r_parameters(case["args"])
    if case.get("expect_error"):
        with pytest.raises(ValueError, match=r"`(Pi|Mu|S)"):
            r.overlap(Pi, Mu, S)
        with pytest.raises(ValueError, match=r"`(weights|means|covariances)"):
            pm.Mixture(Pi, Mu, S.T)
    else:
        np.testing.assert_allclose(both_maps(Pi, Mu, S.T), case["expect"], rtol=1e-8, atol=1e-300)


def test_iris():
    X, y = load_iris(return_X_y=True)
    groups = [X[y == k] for k in range(3)]
    Mu, S = [g.mean(0) for g in groups], np.array([np.cov(g.T) for g in groups])
    Q = r.overlap([0.33] * 3, Mu, S.T)
    # From R's MixSim.
    np.testing.assert_allclose(Q.OmegaMap[[1, 2], [2, 1]], [0.02302315, 0.02629446], atol=1e-8)
    assert (Q.BarOmega, Q["MaxOmega"]) == pytest.approx((0.01643926, 0.04931760), abs=1e-8)
    assert Q.rcMax.tolist() == [2, 3]
    overlap = pm.Mixture([50, 50, 50], Mu, S).overlap()
    assert (overlap.std, overlap.max_pair) == (pytest.approx(0.02847348, abs=1e-6), (1, 2))


@given(
    st.sampled_from([0, 0.3, -2, 8, -30]),
    st.floats(-30, 30),
    st.one_of(st.floats(-60, 60), st.floats(-3, 3), st.floats(-1e-6, 1e-6)),
    st.floats(-200, 200),
)
def test_one_dimension_against_the_closed_form(log_odds, distance, log_ratio, log_unit):
    unit = np.exp(log_unit)
    weights = special.expit([log_odds, -log_odds])
    variances = [unit**2 * np.exp(log_ratio), unit**2]
    means = [0, (distance if abs(distance) > 1e-30 else 1) * np.sqrt(max(variances))]
    exact = both_maps(weights, means, variances)
    expected = [
        chance_in_one_dimension(weights[::way], means[::way], variances[::way]) for way in (1, -1)
    ]
    np.testing.assert_allclose([exact[0, 1], exact[1, 0]], expected, rtol=1e-6, atol=1e-300)


@pytest.mark.parametrize("distance", [1, 26.6, 70])
def test_tiny_overlaps_keep_their_digits(distance):
    means = np.outer([0, distance], [0.6, 0.8, 0])
    overlap = pm.Mixture([1, 1], means, [np.eye(3)] * 2).overlap()
    expected = pytest.approx(2 * stats.norm.sf(distance / 2), rel=1e-10, abs=0)
    assert overlap.mean == expected
    assert overlap.generalized == expected


@pytest.mark.parametrize("p", [2, 7, 60])
def test_spherical_against_the_noncentral_chi_square(p):
    ratio, distance2 = 1.7, 90.0
    means = np.outer([0, np.sqrt(distance2)], np.eye(p)[0])
    x = (p * np.log(ratio) + distance2 / (ratio - 1)) / (ratio - 1)
    expected = stats.ncx2.cdf(x, p, ratio * distance2 / (ratio - 1) ** 2)
    exact = both_maps([1, 1], means, [ratio * np.eye(p), np.eye(p)])
    assert exact[0, 1] == pytest.approx(expected, rel=1e-8, abs=0)


def test_nearly_identical_components_still_differ():
    # Only the sign of the difference matters: the narrower one wins inside the radius sqrt(p).
    covariance = np.array([[2, 1, 0], [1, 2, 1], [0, 1, 4.0]])
    exact = both_maps([1, 1], np.zeros((2, 3)), [covariance * (1 + 2**-50), covariance])
    assert exact[0, 1] == pytest.approx(stats.chi2.cdf(3, 3), rel=1e-9)


@given(seeds, st.integers(2, 9), st.integers(0, 4), st.integers(-150, 150))
def test_exact_changes_of_coordinates_change_nothing(seed, p, shears, log2_unit):
    """Shears with small integers round nothing, and make the covariances very ill-conditioned."""
    rng = np.random.default_rng(seed)
    weights, means = rng.dirichlet([3] * 3), rng.integers(-8, 9, (3, p)) / 4
    covariances = np.array([np.diag(rng.integers(1, 4, p)) for _ in range(3)], float)
    change = np.eye(p)
    for _ in range(shears):
        i, j = rng.choice(p, 2, replace=False)
        change[i] += rng.integers(5, 10) * change[j]
    change *= 2.0 ** (log2_unit + rng.integers(-40, 40, (p, 1)))
    changed = both_maps(weights, means @ change.T, change @ covariances @ change.T)
    np.testing.assert_allclose(changed, both_maps(weights, means, covariances), rtol=1e-6)


@given(seeds, st.integers(1, 30), st.floats(0, 12))
def test_order_of_the_components_does_not_matter(seed, p, log_contrast):
    weights, means, covariances = random_parameters(seed, 3, p, spread=0.5)
    scales = np.exp(np.random.default_rng(seed).uniform(-1, 1, (3, p, 1)) * log_contrast)
    covariances = scales * covariances * scales.transpose(0, 2, 1)
    backwards = both_maps(weights[::-1], means[::-1], covariances[::-1])[::-1, ::-1]
    np.testing.assert_allclose(both_maps(weights, means, covariances), backwards, rtol=1e-6)


def test_a_close_pair_far_from_the_first_component():
    means = [[-1e15, 0], [0.125, 0.25], [2.125, 1.25]]
    exact = both_maps([1, 1, 1], means, [[[4, 2], [2, 3]]] * 3)
    assert exact[1, 2] == pytest.approx(stats.norm.sf(0.5), rel=1e-12)


def test_variances_apart_by_more_than_a_float_can_hold():
    covariances = [1e-200 * np.array([[2, 1], [1, 2]]), 1e200 * np.eye(2)]
    assert both_maps([1, 1], [[0, 0], [1e100, 0]], covariances)[[0, 1], [1, 0]].max() < 1e-49
    assert both_maps([1, 1], [[-1e308, 0], [1e308, 0]], [np.eye(2), np.diag([1, 2])])[0, 1] == 0


@pytest.mark.parametrize("p", [2, 5, 19])
def test_against_monte_carlo(p, vector_level):
    weights, means, covariances = random_parameters(p, 4, p, spread=0.3)
    laws = [stats.multivariate_normal(m, s) for m, s in zip(means, covariances, strict=True)]
    exact = both_maps(weights, means, covariances)
    for i, law in enumerate(laws):
        points = law.rvs(40_000, random_state=i)
        scores = np.log(weights)[:, None] + [other.logpdf(points) for other in laws]
        np.testing.assert_allclose((scores >= scores[i]).mean(1), exact[i], atol=0.01)


@given(seeds, st.integers(2, 12), st.integers(1, 6))
def test_summaries(seed, count, p):
    weights, means, covariances = random_parameters(seed, count, p)
    overlap = pm.Mixture(weights, means, covariances).overlap()
    pairs = overlap.matrix + overlap.matrix.T - np.eye(count)
    values = pairs[np.triu_indices(count, 1)]
    generalized = (np.linalg.eigvalsh(pairs)[-1] - 1) / (count - 1)
    deviation = values.std(ddof=1) if count > 2 else 0
    assert (overlap.mean, overlap.max, pairs[overlap.max_pair], overlap.std) == pytest.approx(
        (values.mean(), values.max(), values.max(), deviation)
    )
    assert overlap.generalized == pytest.approx(generalized, abs=1e-14)
    assert r.overlapGOM(weights, means, covariances.T) == pytest.approx(generalized, abs=2e-6)


@pytest.mark.parametrize(("eps", "lim"), [(1e-2, 1e6), (1e-10, 1e6), (1e-6, 1), (1e-6, 50)])
def test_any_tolerance_and_term_limit_hold(eps, lim):
    weights, means, covariances = random_parameters(0, 4, 2)
    exact = pm.Mixture(weights, means, covariances).overlap().matrix
    davies = r.overlap(weights, means, covariances.T, eps, lim).OmegaMap
    np.testing.assert_allclose(davies, exact, rtol=0, atol=eps)


def test_input_as_users_hold_it():
    Pi, Mu = np.array([0.25, 0.75]), np.array([[0.0, 1], [2, 3]])
    S = np.dstack([[[2.0, 1], [1, 3]], [[1, 0], [0, 4]]])
    expected = r.overlap(Pi, Mu, S)
    for form in (
        np.ndarray.tolist,
        np.float32,
        np.asfortranarray,
        lambda a: a.astype(">f8"),
        lambda a: a.astype(object),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a[::-1].copy()[::-1],
    ):
        assert r.overlap(form(Pi), form(Mu), form(S)) == expected
    assert r.overlap(pd.Series(Pi), pd.DataFrame(Mu), S.astype(int)) == expected


def test_thread_count_does_not_matter(on_each_thread_count):
    mixture = pm.Mixture(*random_parameters(0, 15, 12))
    first, *others = on_each_thread_count(lambda: mixture.overlap().matrix.tolist())
    assert others == [first, first]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"Pi": [1], "Mu": [[0]], "S": [[[1]]]}, ValueError, "two components"),
        ({"Pi": [3, 2]}, ValueError, "`Pi` must hold proportions"),
        ({"Pi": ["a", "b"]}, TypeError, "`Pi` must hold real numbers"),
        ({"Mu": [[0], [1, 2]]}, ValueError, "`Mu` must be rectangular"),
        ({"S": [[[1]], [[1]]]}, ValueError, r"`S` must have shape \(1, 1, 2\)"),
        ({"S": [[[1, 0]]]}, ValueError, r"`S\[:, :, 1\]` is not positive definite"),
        ({"eps": 0}, ValueError, "`eps`"),
        ({"lim": 0}, ValueError, "`lim`"),
    ],
)
def test_bad_arguments(change, error, message):
    with pytest.raises(error, match=message):
        r.overlap(**{"Pi": [0.5, 0.5], "Mu": [[0], [1]], "S": [[[1, 2]]]} | change)
