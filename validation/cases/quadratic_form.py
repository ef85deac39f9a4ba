"""Davies' algorithm on random quadratic forms."""

import math

from ..calls import Call, Values
from .dice import Dice, rounded


def davies_calls(dice: Dice) -> list[Call]:
    terms, signs = range(dice.log_integer(1, 100)), dice.pick([[1], [1, -1]])
    smallest = dice.log_uniform(1e-4, 0.5)
    weights = [dice.pick(signs) * dice.log_uniform(smallest, 1) for _ in terms]
    h = [dice.log_integer(1, 6) for _ in terms] if dice.chance(0.5) else [1 for _ in terms]
    delta = [dice.uniform(0, 5) for _ in terms] if dice.chance(0.5) else [0.0 for _ in terms]
    sigma = dice.log_uniform(0.01, 3) if dice.chance(0.3) else 0.0
    mean = sum(weights[j] * (h[j] + delta[j]) for j in terms)
    variance = sigma**2 + sum(2 * weights[j] ** 2 * (h[j] + 2 * delta[j]) for j in terms)
    q = rounded(mean + dice.uniform(-2, 6) * math.sqrt(variance))
    arguments: Values = {"q": q, "lambda_": weights, "h": h, "delta": delta, "sigma": sigma}
    if dice.chance(0.7):
        arguments |= {"lim": int(dice.log_uniform(1e4, 1e6)), "acc": dice.log_uniform(1e-9, 1e-3)}
    return [Call("davies", arguments)]
