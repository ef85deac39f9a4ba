"""The draws that R scripts make between calls to MixSim. Parameters are recycled as in R."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import Floats, Integers, as_bool, as_float, as_floats, as_int
from . import _stream


def _vector(value: ArrayLike, name: str) -> Floats:
    """R reads a matrix by columns."""
    return as_floats(value, name).ravel(order="F")


def _recycled(value: ArrayLike, name: str) -> float | Floats:
    return as_float(value, name) if type(value) in (float, int) else _vector(value, name)


def runif(n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Floats:
    """Return `n` uniform values between `min` and `max`."""
    with _stream.lock:
        return _stream.generator.runif(as_int(n, "n"), _recycled(min, "min"), _recycled(max, "max"))


def rnorm(n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Floats:
    """Return `n` normal values."""
    with _stream.lock:
        return _stream.generator.rnorm(as_int(n, "n"), _recycled(mean, "mean"), _recycled(sd, "sd"))


def rexp(n: int, rate: ArrayLike = 1.0) -> Floats:
    """Return `n` exponential values."""
    with _stream.lock:
        return _stream.generator.rexp(as_int(n, "n"), _recycled(rate, "rate"))


def rgamma(
    n: int, shape: ArrayLike, rate: ArrayLike | None = None, scale: ArrayLike | None = None
) -> Floats:
    """Return `n` gamma values. Give `rate` or `scale`; with neither, both are 1."""
    if rate is not None and scale is not None:
        raise ValueError("give `rate` or `scale`, not both")
    if rate is not None:
        spread = _recycled(rate, "rate")
    else:
        spread = 1.0 if scale is None else _recycled(scale, "scale")
    with _stream.lock:
        return _stream.generator.rgamma(
            as_int(n, "n"), _recycled(shape, "shape"), spread, rate is not None
        )


def rbinom(n: int, size: ArrayLike, prob: ArrayLike) -> Integers:
    """Return `n` counts of successes in `size` trials."""
    with _stream.lock:
        return _stream.generator.rbinom(
            as_int(n, "n"), _recycled(size, "size"), _recycled(prob, "prob")
        )


def rmultinom(n: int, size: int, prob: ArrayLike) -> Integers:
    """Return `n` columns, each of `size` trials shared among the categories of `prob`."""
    weights = _vector(prob, "prob")
    with _stream.lock:
        counts = _stream.generator.rmultinom(as_int(n, "n"), as_int(size, "size"), weights)
    return counts.reshape(-1, weights.size).T


def sample(
    x: ArrayLike, size: int | None = None, replace: bool = False, prob: ArrayLike | None = None
) -> NDArray[Any]:
    """Draw `size` elements of `x`, all of them by default. One number stands for 1, ..., x.

    >>> from pymixsim import r
    >>> r.set_seed(1234)
    >>> r.sample(10000, 3)
    array([7452, 8016, 7162])
    """
    try:
        array = np.asarray(x)
    except ValueError:
        raise ValueError("`x` must be a vector, but its elements differ in length") from None
    if array.ndim == 0 and array.dtype == object:
        raise TypeError(f"`x` must be a number or a sequence, not {type(x).__name__}")
    items = array.ravel(order="F")
    is_count = items.size == 1 and items.dtype.kind in "iuf" and items[0] >= 1
    population = as_int(items[0], "x") if is_count else items.size
    count = population if size is None else as_int(size, "size")
    replace = as_bool(replace, "replace")
    weights = None if prob is None else _vector(prob, "prob")
    if weights is not None and weights.size != population:
        raise ValueError(f"`prob` has {weights.size} values for the {population} items of `x`")
    with _stream.lock:
        if weights is None:
            indices = _stream.generator.choose(population, count, replace)
        else:
            indices = _stream.generator.choose_weighted(weights, count, replace)
    return indices + 1 if is_count else items[indices]
