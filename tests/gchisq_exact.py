"""The generalized chi-square in high precision, by formulas that involve no contour."""

import mpmath as mp


def poisson_mixture(nc, term):
    """The sum of term(j) under the Poisson law of mean nc / 2; the summands must be unimodal."""
    mean = mp.mpf(nc) / 2
    total, chance, j = 0, mp.exp(-mean), 0
    while True:
        part = chance * term(j)
        total += part
        if nc == 0 or (j > 1 and part < total * 1e-20):
            return total
        j += 1
        chance *= mean / j


@mp.workdps(30)
def one_term(x, df, nc):
    """logcdf, logsf and logpdf of a non-central chi-square."""
    half, shape = mp.mpf(x) / 2, mp.mpf(df) / 2
    terms = (
        lambda j: mp.gammainc(shape + j, 0, half, regularized=True),
        lambda j: mp.gammainc(shape + j, half, mp.inf, regularized=True),
        lambda j: half ** (shape + j - 1) * mp.exp(-half) / mp.gamma(shape + j) / 2,
    )
    return [float(mp.log(poisson_mixture(nc, term))) for term in terms]


@mp.workdps(250)
def squared_normal(x, nc):
    """logcdf, logsf and logpdf of (Z + sqrt(nc))^2, for any size of nc."""
    root, shift = mp.sqrt(x), mp.sqrt(nc)
    values = (
        mp.ncdf(root - shift) - mp.ncdf(-root - shift),
        mp.ncdf(shift - root) + mp.ncdf(-root - shift),
        (mp.npdf(root - shift) + mp.npdf(root + shift)) / (2 * root),
    )
    return [float(mp.log(value)) for value in values]


def exponentials(x, weights, sigma=0, digits=400):
    """logcdf, logsf and logpdf for distinct weights and df = 2, by partial fractions."""
    with mp.workdps(digits):
        x, sigma, means = mp.mpf(x), mp.mpf(sigma), [2 * mp.mpf(weight) for weight in weights]
        lower, upper = (mp.ncdf(x / sigma), mp.ncdf(-x / sigma)) if sigma else (x > 0, x <= 0)
        density = 0
        for mean in means:
            share = mp.fprod(mean / (mean - other) for other in means if other is not mean)
            sign = mp.sign(mean)
            if sigma:
                part = mp.ncdf(sign * (x / sigma - sigma / mean)) * mp.exp((sigma / mean) ** 2 / 2)
            else:
                part = (x > 0) == (mean > 0)
            part *= share * mp.exp(-x / mean)
            lower -= sign * part
            upper += sign * part
            density += part / abs(mean)
        return [float(mp.log(value)) for value in (lower, upper, density)]


@mp.workdps(130)
def log_chance_positive(weights, df, nc):
    """logsf(0) for one positive and one negative weight: a mixture of beta probabilities."""
    cut = mp.mpf(weights[0]) / (mp.mpf(weights[0]) - weights[1])
    first, second = mp.mpf(df[0]) / 2, mp.mpf(df[1]) / 2

    def given_first(i):
        return poisson_mixture(
            nc[1], lambda j: mp.betainc(second + j, first + i, 0, cut, regularized=True)
        )

    return float(mp.log(poisson_mixture(nc[0], given_first)))


@mp.workdps(130)
def log_density_of_difference(x, weights, df):
    """logpdf at x > 0 for one positive and one negative weight, central: Tricomi's function."""
    first, second = mp.mpf(df[0]) / 2, mp.mpf(df[1]) / 2
    rate, other_rate = 1 / (2 * mp.mpf(weights[0])), -1 / (2 * mp.mpf(weights[1]))
    tricomi = mp.hyperu(second, first + second, (rate + other_rate) * x)
    factor = rate**first * other_rate**second / mp.gamma(first)
    return float(mp.log(factor * mp.mpf(x) ** (first + second - 1) * tricomi) - rate * x)
