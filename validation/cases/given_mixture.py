"""Calls on mixtures whose parameters are given: sampling and overlap."""

import math

import numpy as np
from numpy.typing import NDArray

from ..calls import Call, Values
from .dice import Dice

SHAPES = ("general", "diagonal", "spherical", "tied", "singular", "extreme scale")


def mvrnorm_calls(dice: Dice) -> list[Call]:
    """Equal points need equal eigenvector signs. R reduces in blocks above p = 32."""
    p = dice.integer(30, 130) if dice.chance(0.3) else dice.log_integer(1, 40)
    K, shape = dice.integer(2, 3), dice.pick(SHAPES)
    S = np.stack([covariance(dice, p, shape) for _ in range(K)], axis=-1)
    # Means on the scale of the spread, so that they hide no difference.
    Mu = dice.grid(-9, 9, K, p) * math.sqrt(S.max()) / 16
    arguments = {"n": dice.log_integer(K, 1000), "Pi": dice.weights(K), "Mu": Mu, "S": S}
    return [Call("mvrnorm", arguments, shape)]


def overlap_calls(dice: Dice) -> list[Call]:
    K, p = dice.log_integer(2, 20), dice.log_integer(1, 100)
    arguments = mixture(dice, K, p, dice.pick(SHAPES[:4]), shared=dice.chance(0.15))
    if dice.chance(0.25):
        arguments["eps"] = dice.log_uniform(1e-8, 1e-4)
    if dice.chance(0.15):
        arguments["lim"] = int(dice.log_uniform(1e3, 1e7))
    return [Call(dice.pick(["overlap", "overlap", "overlapGOM"]), arguments)]


def mixture(dice: Dice, K: int, p: int, shape: str = "general", shared: bool = False) -> Values:
    """R's `Pi`, `Mu` and `S`, with means a few standard deviations apart."""
    matrices = [covariance(dice, p, shape) for _ in range(1 if shared else K)]
    S = np.stack(matrices * K if shared else matrices, axis=-1)
    Mu = dice.grid(-1000, 1000, K, p) / 1000 * dice.uniform(1, 8) / math.sqrt(p)
    Pi = dice.weights(K) if dice.chance(0.5) else np.full(K, 1 / K)
    return {"Pi": Pi, "Mu": Mu, "S": S}


def covariance(dice: Dice, p: int, shape: str) -> NDArray[np.float64]:
    if shape == "diagonal":
        # A coarse grid gives ties. It is rare because R hangs on a pair that shares a variance.
        steps = 10 if dice.chance(0.15) else 10**8
        return np.diag(dice.grid(steps, 4 * steps, p) / (2 * steps))
    if shape == "spherical":
        return np.eye(p) * dice.uniform(0.5, 2)
    if shape == "tied":  # all eigenvalues but one or two are equal
        return _cross_product(dice, p, dice.integer(1, 2)) + np.eye(p) * dice.uniform(0.5, 2)
    if shape == "singular":
        return _cross_product(dice, p, dice.integer(1, max(1, p - 1)))
    general = _cross_product(dice, p, 3 * p + 2)
    if shape == "extreme scale":
        return general * float(f"1e{dice.pick([-1, 1]) * dice.log_integer(8, 250)}")
    return general


def _cross_product(dice: Dice, p: int, rank: int) -> NDArray[np.float64]:
    factor = dice.grid(-170, 170, p, rank)
    return factor @ factor.T / (10_000 * rank)
