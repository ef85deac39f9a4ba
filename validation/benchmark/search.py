"""MixSim and MixGOM: fixed cases, a random sweep, and many mixtures at once."""

from collections.abc import Iterator
from functools import partial

import pymixsim as pm

from ..calls import Call, Values
from ..cases.dice import Dice
from ..cases.search import MODES, search_call
from .context import Context
from .rows import Row, against_r, comparison, mean_row
from .timing import RivalTime, best_time, time_settings

CASES: list[Values] = [
    {"BarOmega": 0.05, "K": 4, "p": 5},
    {"BarOmega": 0.05, "K": 6, "p": 4},
    {"BarOmega": 0.4, "K": 6, "p": 4},
    {"BarOmega": 0.05, "K": 5, "p": 2},
    {"MaxOmega": 0.1, "K": 4, "p": 1},
    {"BarOmega": 0.05, "MaxOmega": 0.15, "K": 4, "p": 5},
    {"BarOmega": 0.01, "K": 20, "p": 10},
    {"BarOmega": 0.01, "K": 20, "p": 10, "sph": True},
    {"BarOmega": 0.01, "K": 20, "p": 10, "hom": True},
    {"BarOmega": 0.001, "K": 10, "p": 50},
    {"BarOmega": 0.001, "K": 10, "p": 100},
]
SEEDS_PER_CASE = 5
WORST_SHOWN = 5


def cases(context: Context) -> Iterator[str]:
    seeds = range(context.seed, context.seed + SEEDS_PER_CASE)
    runs = [[_row(context, Call("MixSim", case), seed) for seed in seeds] for case in CASES]
    means = [mean_row(_label(case), rows) for case, rows in zip(CASES, runs, strict=True)]
    yield f"`MixSim`; each row is the geometric mean over seeds {seeds[0]} to {seeds[-1]}."
    yield comparison("R", [*means, mean_row("geometric mean", means)])
    yield "The least gains of single calls:"
    yield comparison("R", _worst([row for rows in runs for row in rows]))


def sweep(context: Context) -> Iterator[str]:
    by_mode: dict[str, list[Row]] = {mode: [] for mode in MODES}
    gave_up: list[Row] = []
    cut_off: list[Row] = []
    for index in range(context.count):
        mode, dice = MODES[index % len(MODES)], Dice(f"sweep-{index}", context.seed)
        row = _row(context, _random_call(dice, mode), dice.integer(1, 10**6))
        r_time = row.theirs
        group = cut_off if r_time.lower_bound else gave_up if r_time.gave_up else by_mode[mode]
        group.append(row)

    yield f"{context.count} calls from seed {context.seed}: K 2-40, p 1-200, overlap 0.001-0.4."
    if solved := [row for rows in by_mode.values() for row in rows]:
        groups = {**by_mode, "geometric mean": solved}
        means = [mean_row(f"{name} ({len(rows)})", rows) for name, rows in groups.items() if rows]
        yield "Calls where R returns a mixture, by target, and their least gains:"
        yield comparison("R", [*means, *_worst(solved)])
    for title, rows in (("R gives up", gave_up), ("R passes the time limit", cut_off)):
        if rows:
            yield f"Calls where {title}, and their least gains:"
            yield comparison("R", [mean_row(f"geometric mean ({len(rows)})", rows), *_worst(rows)])


def batch(context: Context) -> Iterator[str]:
    rows = []
    for count, K, p in ((1000, 4, 5), (200, 5, 2), (100, 20, 10)):
        seeds = range(context.seed, context.seed + count)
        together = partial(pm.make_mixtures, count, K, p, mean_overlap=0.05, random_state=seeds)
        loop = RivalTime(best_time(partial(_loop, K, p, seeds)))
        rows.append(Row(f"{count} mixtures, K={K}, p={p}", loop, time_settings(together)))
    yield "`make_mixtures` against a loop over `make_mixture` on all threads; same seeds."
    yield comparison("loop", rows)


def _loop(K: int, p: int, seeds: range) -> list[pm.Mixture]:
    return [pm.make_mixture(K, p, mean_overlap=0.05, random_state=seed) for seed in seeds]


def _random_call(dice: Dice, mode: str) -> Call:
    K, p = dice.log_integer(2, 40), dice.log_integer(1, 200)
    flags = ["sph"] if mode == "both" else ["sph", "hom"]
    options: Values = {flag: True for flag in flags if dice.chance(0.25)}
    if dice.chance(0.3):
        options["PiLow"] = dice.uniform(0.1 / K, 0.9 / K)
    return search_call(dice, mode, dice.log_uniform(0.001, 0.4), K, p, options)


def _row(context: Context, call: Call, seed: int) -> Row:
    return against_r(context.process, _label({**call.arguments, "seed": seed}), call, seed)


def _label(arguments: Values) -> str:
    return ", ".join(k if v is True else f"{k}={v}" for k, v in arguments.items())


def _worst(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row.speedup)[:WORST_SHOWN]
