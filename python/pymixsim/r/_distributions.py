"""The draws that R scripts make between calls to MixSim. Parameters are recycled as in R."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import LARGEST_INTEGER, Floats, Integers, as_bool, as_floats, as_int
from . import _stream


def _as_count(n: int) -> int:
    count = as_int(n, "n")
    if count < 0:
        raise ValueError(f"`n` must not be negative, but is {count}")
    return count


def _parameter(value: ArrayLike, name: str, count: int, lowest: float = -np.inf) -> Floats:
    """Return one value, or `count` of them."""
    values = as_floats(value, name).ravel(order="F")
    if values.size == 0 or not np.isfinite(values).all():
        raise ValueError(f"`{name}` must be one or more finite numbers, not {value!r}")
    if values.min() < lowest:
        raise ValueError(f"`{name}` must be at least {lowest}, not {values.min()}")
    return values if values.size == 1 else np.resize(values, count)


def _scale_from_rate(rate: ArrayLike, count: int) -> Floats:
    return 1 / _parameter(rate, "rate", count, lowest=1e-300)


def _shift_and_scale(
    draw: Callable[[int], Floats], count: int, shift: Floats, scale: Floats
) -> Floats:
    """Where the scale is zero, R draws nothing."""
    with _stream.lock:
        if scale.all():
            values = draw(count)
        else:
            varies = np.broadcast_to(scale != 0, count)
            values = np.zeros(count)
            values[varies] = draw(int(varies.sum()))
    values *= scale
    values += shift
    return values


def runif(n: int, min: ArrayLike = 0, max: ArrayLike = 1) -> Floats:
    """Return `n` uniform values between `min` and `max`."""
    count = _as_count(n)
    lower = _parameter(min, "min", count)
    width = _parameter(max, "max", count) - lower
    if (width < 0).any():
        raise ValueError("`max` must not be below `min`")
    return _shift_and_scale(_stream.generator.uniform, count, lower, width)


def rnorm(n: int, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Floats:
    """Return `n` normal values."""
    count = _as_count(n)
    means, deviations = _parameter(mean, "mean", count), _parameter(sd, "sd", count, lowest=0)
    return _shift_and_scale(_stream.generator.normal, count, means, deviations)


def rexp(n: int, rate: ArrayLike = 1) -> Floats:
    """Return `n` exponential values."""
    count = _as_count(n)
    scales = _scale_from_rate(rate, count)
    with _stream.lock:
        return scales * _stream.generator.exponential(count)


def rgamma(
    n: int, shape: ArrayLike, rate: ArrayLike | None = None, scale: ArrayLike | None = None
) -> Floats:
    """Return `n` gamma values. Give `rate` or `scale`; with neither, both are 1."""
    count = _as_count(n)
    if scale is None:
        scales = _scale_from_rate(1 if rate is None else rate, count)
    elif rate is None:
        scales = _parameter(scale, "scale", count, lowest=0)
    else:
        raise ValueError("give `rate` or `scale`, not both")
    shapes = _parameter(shape, "shape", count, lowest=0) * (scales != 0)
    with _stream.lock:
        return scales * _stream.generator.gamma(np.broadcast_to(shapes, count))


def rbinom(n: int, size: ArrayLike, prob: ArrayLike) -> Integers:
    """Return `n` counts of successes in `size` trials."""
    count = _as_count(n)
    trials = _parameter(size, "size", count, lowest=0)
    if ((trials != np.round(trials)) | (trials >= LARGEST_INTEGER)).any():
        raise ValueError(f"`size` must hold whole numbers below {LARGEST_INTEGER}")
    chances = np.broadcast_to(_parameter(prob, "prob", count), count)
    with _stream.lock:
        return _stream.generator.binomial(np.broadcast_to(trials, count).astype(np.int32), chances)


def rmultinom(n: int, size: int, prob: ArrayLike) -> Integers:
    """Return `n` columns, each of `size` trials shared among the categories of `prob`."""
    count, weights = _as_count(n), as_floats(prob, "prob").ravel(order="F")
    with _stream.lock:
        counts = _stream.generator.multinomial(count, as_int(size, "size"), weights)
    return counts.reshape(count, weights.size).T


def sample(
    x: ArrayLike, size: int | None = None, replace: bool = False, prob: ArrayLike | None = None
) -> NDArray[Any]:
    """Draw `size` elements of `x`, all of them by default. One number stands for 1, ..., x.

    >>> from pymixsim import r
    >>> r.set_seed(1234)
    >>> r.sample(10000, 3)
    array([7452, 8016, 7162])
    """
    items = np.asarray(x).ravel(order="F")
    is_count = items.size == 1 and items.dtype.kind in "iuf" and items[0] >= 1
    population = as_int(items[0], "x") if is_count else items.size
    count = population if size is None else as_int(size, "size")
    replace = as_bool(replace, "replace")
    weights = None if prob is None else as_floats(prob, "prob").ravel(order="F")
    if weights is not None and weights.size != population:
        raise ValueError(f"`prob` has {weights.size} values for the {population} items of `x`")
    with _stream.lock:
        if weights is None:
            indices = _stream.generator.choose(population, count, replace)
        else:
            indices = _stream.generator.choose_weighted(weights, count, replace)
    return indices + 1 if is_count else items[indices]
