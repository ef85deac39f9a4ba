"""Printing of given numbers: the digits of a computed overlap near 1e-12 are rounding noise."""

import numpy as np
from numpy.typing import NDArray

from ..calls import Call
from .dice import Dice


def printing_calls(dice: Dice) -> list[Call]:
    K, p = dice.log_integer(2, 20), dice.log_integer(1, 30)
    Pi = dice.weights(K) if dice.chance(0.7) else np.full(K, 1 / K)
    fields = {"Pi": Pi, "Mu": _numbers(dice, K, p) * float(f"1e{dice.integer(-6, 9)}")}
    mean, maximum = np.abs(_numbers(dice, 2)).tolist()
    omega = np.abs(_numbers(dice, K, K))
    np.fill_diagonal(omega, 1)
    pair = np.array([dice.integer(1, K - 1), K])
    return [
        Call("print", {**fields, "BarOmega": mean, "MaxOmega": maximum}),
        Call("print", {**fields, "goMega": mean}),
        Call("summary", {"Pi": Pi, "OmegaMap": omega, "rcMax": pair}),
    ]


def _numbers(dice: Dice, *shape: int) -> NDArray[np.float64]:
    """Values in [-1, 1] with few or many digits, over a narrow or wide range of magnitudes."""
    steps = dice.pick([4, 1000, 999_999_937])
    exponents = dice.grid(0, dice.pick([0, 0, 10, 40]), *shape).astype(np.int32)
    return np.ldexp(dice.grid(dice.pick([0, -steps]), steps, *shape) / steps, -exponents)
