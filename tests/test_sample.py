import copy
import pickle

import numpy as np
import pytest
from mixtures import hard_cases, r_parameters, random_parameters
from scipy import stats

import pymixsim as pm
from pymixsim import r

PARAMETERS = {
    "Pi": [0.4, 0.6],
    "Mu": [[2, 2], [3, 4]],
    "S": np.dstack([[[0.1, 0.02], [0.02, 0.1]], [[0.2, 0], [0, 0.05]]]),
}


def simulate(seed, n, **options):
    r.set_seed(seed)
    return r.simdataset(n, **PARAMETERS | options)


def test_every_option_gives_the_numbers_of_r(vector_level):
    A = simulate(3, 20, n_noise=1, n_out=2, int=(1, 6), lambda_=[0.5, 2, 1])
    first = [3.3764787613769558, 1.3416262414947551, 5.1930807393509895]
    last = [1.3147109616536765, 2.5430630162188868, 1.2058516046963632]
    np.testing.assert_allclose(A.X[[0, -1]], [first, last], rtol=1e-13)
    assert A.id.tolist() == [1] * 6 + [2] * 14 + [0] * 2
    assert r.runif(1)[0] == 0.40175250940956175


@hard_cases("sample")
def test_hard_cases(case):
    args = case["args"]
    options = {"n_out": args.get("n.out", 0), "int": args.get("int"), "lambda_": args.get("lambda")}
    r.set_seed(case["seed"])
    if case.get("expect_error"):
        with pytest.raises(ValueError, match=r"`n(_out)?`"):
            r.simdataset(args["n"], *r_parameters(args), **options)
    else:
        X = r.simdataset(args["n"], *r_parameters(args), **options).X
        r.set_seed(case["seed"])
        np.testing.assert_allclose(X, np.expm1(r.simdataset(args["n"], *r_parameters(args)).X))


@pytest.mark.parametrize(("n", "p"), [(3, 4), (5000, 1), (6100, 3), (70_000, 2), (300, 45)])
def test_normals_fill_each_component_by_columns(n, p, on_each_thread_count, vector_level):
    weights, means, covariances = random_parameters(0, 3, p)

    def draw():
        r.set_seed(1)
        return {**r.simdataset(n, weights, means, covariances.T), "state": r.get_random_seed()}

    first, *others = on_each_thread_count(draw)
    np.testing.assert_equal(others, [first, first])
    r.set_seed(1)
    for k, size in enumerate(1 + r.rmultinom(1, n - 3, weights).ravel()):
        values, vectors = np.linalg.eigh(covariances[k])
        whitened = ((first["X"][first["id"] == k + 1] - means[k]) @ vectors / np.sqrt(values))[
            :, ::-1
        ]
        normals = r.rnorm(size * p).reshape(p, size).T
        np.testing.assert_allclose(whitened * np.sign(whitened[0] * normals[0]), normals, atol=1e-9)
    np.testing.assert_array_equal(first["state"], r.get_random_seed())


@pytest.mark.parametrize("unit", [1e-140, 1e140])
def test_any_scale(unit):
    X = simulate(1, 20_000, Mu=np.zeros((2, 2)), S=PARAMETERS["S"] * unit**2).X[:7000] / unit
    np.testing.assert_allclose(np.cov(X.T), PARAMETERS["S"][:, :, 0], atol=0.006)


def test_singular_covariances_can_be_sampled():
    A = simulate(1, 50, S=np.dstack([np.ones((2, 2)), np.zeros((2, 2))]))
    np.testing.assert_allclose(*A.X[A.id == 1].T)
    assert (A.X[A.id == 2] == [3, 4]).all()


def test_outliers_lie_outside_every_ellipsoid():
    A = simulate(1, 10, n_out=2000, alpha=0.01, n_noise=2)
    nearest = np.inf
    for k, mean in enumerate(PARAMETERS["Mu"]):
        offsets = A.X[A.id == 0, :2] - mean
        distances = (offsets @ np.linalg.inv(PARAMETERS["S"][:, :, k]) * offsets).sum(1)
        nearest = min(nearest, distances.min())
    assert 0 <= nearest - stats.chi2.isf(0.01, 2) < 0.05
    assert 2 < A.X[:, 2:].min() < A.X[:, 2:].max() < 4


def test_an_outlier_found_in_the_last_trial_counts():
    assert simulate(1, 2, n_out=3, max_out=3, int=(50, 60)).id.tolist() == [1, 2, 0, 0, 0]


def test_make_clusters_is_the_r_script():
    r.set_seed(11)
    Q = r.MixSim(0.05, K=4, p=3)
    A = r.simdataset(5001, Q.Pi, Q.Mu, Q.S)
    order = r.sample(5001) - 1
    options = {"n_components": 4, "n_features": 3, "mean_overlap": 0.05, "random_state": 11}
    np.testing.assert_equal(pm.make_clusters(5001, **options, shuffle=False), (A.X, A.id - 1))
    X, y, mixture = pm.make_clusters(5001, **options, return_mixture=True)
    np.testing.assert_equal((X, y), (A.X[order], A.id[order] - 1))
    assert mixture == pm.make_mixture(**options)


def test_make_clusters_checks_the_sample_size_before_it_searches():
    with pytest.raises(ValueError, match="`n_samples`"):
        pm.make_clusters(2, 30, 2, mean_overlap=0.1, max_overlap=0.1)


def test_mixture_sample_is_simdataset():
    mixture = pm.Mixture(PARAMETERS["Pi"], PARAMETERS["Mu"], PARAMETERS["S"].T)
    A = simulate(4, 30)
    np.testing.assert_equal(mixture.sample(30, random_state=4), (A.X, A.id - 1))


def test_mixture_is_immutable_and_owns_its_arrays():
    weights, means, covariances = random_parameters(0, 2, 2)
    mixture = pm.Mixture(3 * weights, means, covariances)
    means += 1
    assert mixture != pm.Mixture(3 * weights, means, covariances)
    np.testing.assert_allclose(mixture.weights, weights)
    for twin in (mixture, pickle.loads(pickle.dumps(mixture)), copy.deepcopy(mixture)):
        assert twin == mixture
        with pytest.raises(ValueError, match="read-only"):
            twin.means[0] = 0
        with pytest.raises(AttributeError):
            twin.means = means


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": 2e9}, "`n`.*limit"),
        ({"n_noise": -1}, "`n_noise`"),
        ({"n_out": -1}, "`n_out`"),
        ({"alpha": 1}, "`alpha`"),
        ({"max_out": 0}, "`max_out`"),
        ({"int": (2, 1)}, "`int`"),
        ({"lambda_": [1]}, "`lambda_` has 1 values"),
        ({"lambda_": [1, np.nan]}, "`lambda_` must be finite"),
        ({"lambda_": [1, -0.7]}, r"`lambda_\[1\]`.*undefined"),
        ({"S": np.dstack([np.eye(2), [[1, 2], [2, 1]]])}, r"`S\[:, :, 1\]` is not positive"),
        ({"S": np.zeros((2, 2, 2)), "n_out": 1}, "singular"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(ValueError, match=message):
        r.simdataset(**{"n": 10, **PARAMETERS} | change)
