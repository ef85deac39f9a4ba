"""MixSim or MixGOM with random options, followed by simdataset with random options."""

import math

from ..calls import Call, Field, Values
from .dice import Dice, rounded

MODES = ("BarOmega", "MaxOmega", "both", "goMega")


def search_calls(dice: Dice) -> list[Call]:
    K, p = dice.log_integer(2, 20), dice.log_integer(1, 100)
    mode = dice.pick(MODES)
    if mode == "both":
        K = min(K, 1 + 2 * p)  # beyond this R mostly spends many seconds and gives up
    options = _search_options(dice, K, mode)
    # Unequal covariances separate the components more as p grows, and R then gives up, slowly.
    # One call in ten ignores this.
    easy = "hom" in options or dice.chance(0.1)
    level = dice.log_uniform(0.001, 0.4 if easy else 0.4 * math.exp(-p / 25))
    search = search_call(dice, mode, level, K, p, options)
    return [search, _simdataset(dice, K, p, options.get("int", (0.0, 1.0)))]


def search_call(dice: Dice, mode: str, level: float, K: int, p: int, options: Values) -> Call:
    targets = {mode: level}
    if mode == "both":
        ratio = (K * (K - 1) / 2) ** dice.uniform(0.3, 0.8)
        maximum = rounded(min(level * ratio, 0.7))
        targets = {"BarOmega": rounded(maximum / ratio), "MaxOmega": maximum}
    arguments = {**targets, "K": K, "p": p, **options}
    if mode == "goMega":
        return Call("MixGOM", arguments)
    return Call("MixSim", arguments, "both targets" if mode == "both" else mode)


def _search_options(dice: Dice, K: int, mode: str) -> Values:
    options: Values = {}
    if dice.chance(0.25):
        options["sph"] = True
    if mode != "both" and dice.chance(0.25):
        options["hom"] = True
    if dice.chance(0.4):
        options["ecc"] = 1.0 if dice.chance(0.2) else dice.uniform(0.1, 0.999)
    if dice.chance(0.4):
        options["PiLow"] = rounded(dice.uniform(0.02, 1.1) / K)
    if dice.chance(0.3):
        low = dice.pick([0.0, dice.uniform(-10, 10)])
        options["int"] = (low, round(low + dice.log_uniform(0.1, 12), 6))
    if dice.chance(0.2):
        options["resN"] = dice.log_integer(1, 200)
    if dice.chance(0.25):
        options["eps"] = dice.log_uniform(1e-8, 1e-4)
    if dice.chance(0.15):
        options["lim"] = int(dice.log_uniform(1e4, 1e7))
    return options


def _simdataset(dice: Dice, K: int, p: int, box: tuple[float, float]) -> Call:
    arguments: Values = {"n": dice.log_integer(K, 2000)}
    arguments |= {name: Field(name) for name in ("Pi", "Mu", "S")}
    if dice.chance(0.3):
        arguments["n_noise"] = dice.integer(1, 5)
    if dice.chance(0.35):
        arguments["n_out"] = dice.log_integer(1, 30)
        if dice.chance(0.5):
            arguments["alpha"] = dice.log_uniform(1e-5, 0.3)
        if dice.chance(0.8):
            arguments["max_out"] = dice.log_integer(50, 5000)
    if dice.chance(0.6 if "n_out" in arguments else 0.2):
        margin = (box[1] - box[0]) * dice.log_uniform(0.2, 10)
        arguments["int"] = (round(box[0] - margin, 3), round(box[1] + margin, 3))
    if dice.chance(0.25):
        largest = dice.pick([0.02, 0.1, 1.0])
        columns = range(p + arguments.get("n_noise", 0))
        arguments["lambda_"] = [
            dice.pick([1, 1, -1]) * dice.log_uniform(largest / 10, largest) for _ in columns
        ]
    return Call("simdataset", arguments)
