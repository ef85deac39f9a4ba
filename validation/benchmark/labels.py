"""The agreement indices."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import pymixsim as pm

from ..calls import Call
from .context import Context
from .rows import Row, against_r, comparison
from .timing import RivalTime, best_time, time_settings

CLUSTERS = 5
INDICES = ("RandIndex", "ClassProp", "VarInf")


def agreement(context: Context) -> Iterator[str]:
    from sklearn.metrics import adjusted_rand_score

    generator = np.random.default_rng(context.seed)
    r_rows, sklearn_rows = [], []
    for n in (200, 1_000_000):
        id1, other = generator.integers(1, CLUSTERS + 1, (2, n))
        id2 = np.where(generator.random(n) < 0.7, id1, other)
        rows = [
            against_r(context.process, f"{name}, n={n}", Call(name, {"id1": id1, "id2": id2}))
            for name in INDICES
        ]
        ours = time_settings(partial(pm.agreement, id1, id2))
        total = RivalTime(
            sum(row.theirs.seconds for row in rows),
            False,
            any(row.theirs.lower_bound for row in rows),
        )
        r_rows += [*rows, Row(f"agreement against all three, n={n}", total, ours)]
        theirs = RivalTime(best_time(partial(adjusted_rand_score, id1, id2)))
        sklearn_rows += [
            Row(rows[0].label, theirs, rows[0].ours),
            Row(f"agreement, n={n}", theirs, ours),
        ]
    yield f"Integer labels, {CLUSTERS} clusters on each side."
    yield comparison("R", r_rows)
    yield comparison("scikit-learn's adjusted_rand_score", sklearn_rows)
