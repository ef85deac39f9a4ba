"""Growth of the time and peak memory of `make_mixture` with K and p."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

import pymixsim as pm

from ..markdown import table
from .context import Context
from .memory import megabytes, peak_bytes
from .rows import duration
from .timing import SETTINGS, time_settings

MEAN_OVERLAP = 0.01
CURVES = {
    "K": [(K, 20) for K in (25, 50, 100, 200)],
    "p": [(10, p) for p in (125, 250, 500, 1000)],
}


def scaling(context: Context) -> Iterator[str]:
    yield f"`make_mixture` at mean overlap {MEAN_OVERLAP}; exponents are log-log slopes."
    for name, sizes in CURVES.items():
        jobs = [partial(_make, K, p, context.seed) for K, p in sizes]
        times = [time_settings(job) for job in jobs]
        peaks = [peak_bytes(partial(_make, 3, 3, context.seed), job) for job in jobs]
        rows = [
            [f"K={K}, p={p}", *map(duration, seconds), megabytes(peak)]
            for (K, p), seconds, peak in zip(sizes, times, peaks, strict=True)
        ]
        varied = [K if name == "K" else p for K, p in sizes]
        fits = [_exponent(varied, column) for column in (*zip(*times, strict=True), peaks)]
        header = ["size", *map(str, SETTINGS), "peak memory"]
        yield table(header, [*rows, [f"exponent in {name}", *fits]])


def _make(K: int, p: int, seed: int) -> pm.Mixture:
    return pm.make_mixture(K, p, mean_overlap=MEAN_OVERLAP, random_state=seed)


def _exponent(sizes: Sequence[int], values: Sequence[float]) -> str:
    if min(values) <= 0:
        return "too small to fit"
    return f"{np.polyfit(np.log(sizes), np.log(values), 1)[0]:.2f}"
