"""One statistic for both languages: the least time per call over a few batches."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import pymixsim as pm

from ..calls import Call
from ..r_process import RProcess, RStoppedError

BATCHES = 7
BATCH_SECONDS = 0.005
BUDGET = 0.5  # no batch starts after this many seconds, so a slow call runs once


@dataclass(frozen=True)
class RivalTime:
    seconds: float
    gave_up: bool = False
    lower_bound: bool = False


@dataclass(frozen=True)
class Setting:
    level: str
    threads: int

    def apply(self) -> None:
        pm.set_vector_level(self.level)
        pm.set_num_threads(self.threads)

    def __str__(self) -> str:
        return f"{self.level}, {self.threads} thread{'s' * (self.threads > 1)}"


def _settings() -> list[Setting]:
    """The default, one thread, and the other vector levels on all threads."""
    widest, threads = pm.get_vector_level(), pm.get_num_threads()
    levels = [Setting(level, threads) for level in reversed(pm.supported_vector_levels())]
    return list(dict.fromkeys([Setting(widest, threads), Setting(widest, 1), *levels]))


SETTINGS = _settings()


def best_time(run: Callable[[], object]) -> float:
    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            run()
        return time.perf_counter() - start

    best = spent = batch(1)
    for _ in range(BATCHES):
        if spent > BUDGET:
            break
        calls = math.ceil(BATCH_SECONDS / max(best, 1e-6))
        seconds = batch(calls)
        best, spent = min(best, seconds / calls), spent + seconds
    return best


def time_settings(run: Callable[[], object]) -> list[float]:
    times = []
    for setting in SETTINGS:
        setting.apply()
        times.append(best_time(run))
    SETTINGS[0].apply()
    return times


def time_r(process: RProcess, call: Call, seed: int | None = None) -> RivalTime:
    """Timed inside R, so rpy2 costs R nothing. A seed is set before each call, on the clock."""
    rule = {"batches": BATCHES, "batch_seconds": BATCH_SECONDS, "budget": BUDGET}
    seeds = [] if seed is None else [seed]
    try:
        result = process.call("best_time", call.function, call.r_arguments({}), seeds, rule)
    except RStoppedError as stop:
        if not stop.timed_out:
            raise
        return RivalTime(process.time_limit - BUDGET, lower_bound=True)
    return RivalTime(result["seconds"].item(), gave_up=bool(result["gave_up"].item()))


def time_ours(call: Call, seed: int | None = None) -> tuple[list[float], bool]:
    """The time in each setting, and whether the call ended in UnreachableOverlapError."""
    function, arguments = getattr(pm.r, call.function), call.arguments
    refused = False

    def run() -> None:
        nonlocal refused
        if seed is not None:
            pm.r.set_seed(seed)
        try:
            function(**arguments)
        except pm.UnreachableOverlapError:
            refused = True

    return time_settings(run), refused
