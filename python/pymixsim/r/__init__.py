"""R's interface: its names, argument order, defaults, shapes and 1-based labels."""

from ._agreement import ClassProp, RandIndex, VarInf, perms
from ._distributions import rbinom, rexp, rgamma, rmultinom, rnorm, runif, sample
from ._stream import get_random_seed, set_random_seed, set_seed

__all__ = [
    "ClassProp",
    "RandIndex",
    "VarInf",
    "get_random_seed",
    "perms",
    "rbinom",
    "rexp",
    "rgamma",
    "rmultinom",
    "rnorm",
    "runif",
    "sample",
    "set_random_seed",
    "set_seed",
]
