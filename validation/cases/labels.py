"""The agreement indices of two partitions, and `perms`."""

import numpy as np

from ..calls import Call
from .dice import Dice


def agreement_calls(dice: Dice) -> list[Call]:
    function = dice.pick(["RandIndex", "ClassProp", "VarInf"])
    most = 8 if function == "ClassProp" else 50  # R's ClassProp tries every permutation
    n, K1 = dice.log_integer(5, 20_000), dice.integer(1, most)
    K2 = K1 if dice.chance(0.6) else dice.integer(1, most)
    first = dice.grid(0, K1 - 1, n)
    copied = dice.grid(0, 99, n) < dice.integer(0, 100)
    second = np.where(copied, (first + dice.integer(0, K2)) % K2, dice.grid(0, K2 - 1, n))
    id1 = (first + dice.integer(0, 1)).astype(np.int64)
    id2 = (second * dice.pick([1, 1, 7]) + dice.integer(-1, 1)).astype(np.int64)
    return [Call(function, {"id1": id1, "id2": id2})]


def perms_calls(_: Dice) -> list[Call]:
    return [Call("perms", {"n": n}) for n in range(2, 9)]
