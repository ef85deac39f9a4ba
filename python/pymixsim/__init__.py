"""Gaussian mixtures with a prescribed overlap. `pymixsim.r` is the same core with R's names."""

from . import r
from ._agreement import Agreement, agreement
from ._core.base import UnreachableOverlapError
from ._gchisq import gchisq
from ._mixture import Mixture, Overlap
from ._runtime import (
    get_num_threads,
    get_vector_level,
    set_num_threads,
    set_vector_level,
    supported_vector_levels,
)
from ._simulate import make_clusters, make_mixture, make_mixtures

__version__ = "0.1.0"

__all__ = [
    "Agreement",
    "Mixture",
    "Overlap",
    "UnreachableOverlapError",
    "agreement",
    "gchisq",
    "get_num_threads",
    "get_vector_level",
    "make_clusters",
    "make_mixture",
    "make_mixtures",
    "r",
    "set_num_threads",
    "set_vector_level",
    "supported_vector_levels",
]
