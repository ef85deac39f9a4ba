"""Gaussian mixtures with a prescribed overlap. `pymixsim.r` is the same core with R's names."""

from . import r
from ._agreement import Agreement, agreement
from ._core.base import UnreachableOverlapError
from ._gchisq import gchisq
from ._runtime import (
    get_num_threads,
    get_vector_level,
    set_num_threads,
    set_vector_level,
    supported_vector_levels,
)

__all__ = [
    "Agreement",
    "UnreachableOverlapError",
    "agreement",
    "gchisq",
    "get_num_threads",
    "get_vector_level",
    "r",
    "set_num_threads",
    "set_vector_level",
    "supported_vector_levels",
]
