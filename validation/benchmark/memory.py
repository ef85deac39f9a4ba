"""Peak memory of one call, in a process of its own."""

import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

Job = Callable[[], object]


def peak_bytes(warm_up: Job, job: Job) -> int:
    """How far `job` raises the peak resident size, once `warm_up` has loaded its libraries."""
    # A spawned or directly forked child would start with this process's peak or free memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_growth, warm_up, job).result()


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def _growth(warm_up: Job, job: Job) -> int:
    warm_up()
    before = _peak()
    job()
    return _peak() - before


def _peak() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
