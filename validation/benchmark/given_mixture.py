"""The overlap of a given mixture, and samples from one."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pymixsim import r

from ..calls import Call, Values
from ..cases.dice import Dice
from ..cases.given_mixture import mixture
from .context import Context
from .memory import megabytes, peak_bytes
from .rows import Row, against_r, comparison, mean_row
from .timing import RivalTime, best_time

OVERLAP_SIZES = [(3, 2), (3, 10), (10, 2), (10, 5), (10, 50), (100, 2), (100, 10), (30, 50)]
OVERLAP_SIZES += [(3, 200), (10, 200)]


def overlap(context: Context) -> Iterator[str]:
    rows = []
    for K, p in OVERLAP_SIZES:
        call = Call("overlap", mixture(Dice("overlap", context.seed), K, p))
        rows.append(against_r(context.process, f"K={K}, p={p}", call))
    yield comparison("R", [*rows, mean_row("geometric mean", rows)])


def simdataset(context: Context) -> Iterator[str]:
    r.set_seed(context.seed)
    Q = r.MixSim(0.05, K=4, p=10)
    given = {"Pi": Q.Pi, "Mu": Q.Mu, "S": Q.S}
    sizes = (200, 1_000_000)
    rows = [
        against_r(context.process, f"n={n}", Call("simdataset", {"n": n, **given})) for n in sizes
    ]
    yield "K=4, p=10."
    yield comparison("R", rows)

    generator = np.random.default_rng(context.seed)
    numpy_rows = []
    for n, row in zip(sizes, rows, strict=True):
        draw = partial(generator.multivariate_normal, Q.Mu[0], Q.S[:, :, 0], n)
        numpy_rows.append(Row(row.label, RivalTime(best_time(draw)), row.ours))
    yield "NumPy draws all its points from one component, and makes no labels."
    yield comparison("NumPy's multivariate_normal", numpy_rows)

    output = _sample_bytes(sizes[1], given)
    peak = peak_bytes(*(partial(_sample_bytes, n, given) for n in sizes))
    yield (
        f"Peak memory at n={sizes[1]}: {megabytes(peak)}, or {peak / output:.2f} times the"
        f" {megabytes(output)} of output."
    )


def _sample_bytes(n: int, given: Values) -> int:
    sample = r.simdataset(n, **given)
    return sample.X.nbytes + sample.id.nbytes
