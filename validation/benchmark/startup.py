"""The time of an import, each in a new interpreter."""

import subprocess
import sys
from collections.abc import Iterator

from ..markdown import table
from .context import Context
from .rows import duration, ratio
from .timing import BATCHES

STATEMENTS = (
    "import numpy, scipy.linalg",
    "import pymixsim",
    "import pymixsim; pymixsim.make_clusters(100, 4, 5, mean_overlap=0.05)",
)


def imports(_: Context) -> Iterator[str]:
    times = [min(_seconds(statement) for _ in range(BATCHES)) for statement in STATEMENTS]
    rows = [
        [f"`{statement}`", duration(seconds), ratio(seconds / times[0])]
        for statement, seconds in zip(STATEMENTS, times, strict=True)
    ]
    yield table(["statement", "time", "relative time"], rows)


def _seconds(statement: str) -> float:
    code = f"from time import perf_counter as now; start = now(); {statement}; print(now() - start)"
    return float(subprocess.check_output([sys.executable, "-c", code]))
