"""`r.davies` and `gchisq` against CompQuadForm."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

import pymixsim as pm

from ..calls import Call
from .context import Context
from .rows import Row, against_r, comparison, mean_row
from .timing import time_settings

TERMS = (2, 5, 20, 100, 1000)
ACCURACIES = (1e-4, 1e-6, 1e-9)


def davies(context: Context) -> Iterator[str]:
    generator = np.random.default_rng(context.seed)
    rows, gchisq_rows = [], []
    for terms in TERMS:
        weights = generator.exponential(size=terms)
        q = float(weights.sum() + 3 * math.sqrt(2 * weights @ weights))
        for acc in ACCURACIES:
            call = Call("davies", {"q": q, "lambda_": weights, "lim": 10**8, "acc": acc})
            rows.append(against_r(context.process, f"{terms} terms, acc={acc:g}", call))
        ours = time_settings(partial(_tail, weights, q))
        gchisq_rows.append(Row(f"{terms} terms", rows[-1].theirs, ours))
    yield "`davies` three standard deviations above the mean, with exponential weights."
    yield comparison("CompQuadForm", [*rows, mean_row("geometric mean", rows)])
    yield f"`gchisq(weights).sf(q)`, construction included, against `acc={ACCURACIES[-1]:g}`."
    yield comparison("CompQuadForm", gchisq_rows)


def _tail(weights: np.ndarray, q: float) -> object:
    return pm.gchisq(weights).sf(q)
