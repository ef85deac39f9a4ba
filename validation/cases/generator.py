"""Draws from R's generator, in a random order on one stream."""

import numpy as np

from ..calls import Call
from .dice import Dice

DEFAULT_KINDS = 10403  # Mersenne-Twister, inversion, rejection sampling


def generator_calls(dice: Dice) -> list[Call]:
    draws = (_runif, _rnorm, _rexp, _rgamma, _rbinom, _rmultinom, _sample)
    first = _set_random_seed(dice) if dice.chance(0.3) else Call("get_random_seed", {})
    return [first, *(dice.pick(draws)(dice, dice.log_integer(1, 5000)) for _ in range(8))]


def _set_random_seed(dice: Dice) -> Call:
    words = dice.grid(-(2**31) + 1, 2**31 - 1, 624).astype(np.int64)
    position = dice.integer(1, 624)
    return Call("set_random_seed", {"state": np.array([DEFAULT_KINDS, position, *words])})


def _runif(dice: Dice, n: int) -> Call:
    low = dice.uniform(-100, 100)
    limits = {"min": low, "max": low + dice.log_uniform(1e-3, 1e3)}
    return Call("runif", {"n": n, **dice.pick([{}, limits])})


def _rnorm(dice: Dice, n: int) -> Call:
    moments = {"mean": dice.uniform(-100, 100), "sd": dice.log_uniform(1e-3, 1e3)}
    return Call("rnorm", {"n": n, **dice.pick([{}, moments])})


def _rexp(dice: Dice, n: int) -> Call:
    return Call("rexp", {"n": n, **dice.pick([{}, {"rate": dice.log_uniform(1e-3, 1e3)}])})


def _rgamma(dice: Dice, n: int) -> Call:
    shape = 1.0 if dice.chance(0.2) else dice.log_uniform(0.02, 500)
    spread = {dice.pick(["rate", "scale"]): dice.log_uniform(1e-3, 1e3)}
    return Call("rgamma", {"n": n, "shape": shape, **dice.pick([{}, spread])})


def _rbinom(dice: Dice, n: int) -> Call:
    prob = dice.pick([0.0, 0.5, 1.0]) if dice.chance(0.1) else dice.uniform(0, 1)
    return Call("rbinom", {"n": n, "size": dice.log_integer(1, 10**7) - 1, "prob": prob})


def _rmultinom(dice: Dice, n: int) -> Call:
    prob = dice.grid(0, 9, dice.integer(1, 20)) / 7
    prob[dice.integer(0, prob.size - 1)] += 1
    size = dice.log_integer(1, 10**6) - 1
    return Call("rmultinom", {"n": 1 + n // 50, "size": size, "prob": prob})


def _sample(dice: Dice, n: int) -> Call:
    replace, weighted = dice.chance(0.5), dice.chance(0.4)
    # R changes method above 200 weights, and above 1e7 items without replacement.
    population = 1 + dice.log_integer(1, 2000 if weighted else 10**9)
    size = n if replace else min(n, population)
    arguments = {"x": population, "size": size, "replace": replace}
    if weighted:
        return Call("sample", {**arguments, "prob": dice.grid(1, 50, population)})
    if population < 100 and dice.chance(0.5):
        return Call("sample", {**arguments, "x": dice.grid(-99, 99, population)})
    return Call("sample", arguments)
