"""Agreement between partitions under R's names. Labels are as for `pymixsim.agreement`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._arguments import as_int
from .._assignment import best_accuracy
from .._core.agreement import ContingencyTable, cross_tabulate, permutations
from .._labels import Labels, as_labels
from ._result import NamedList


@dataclass(repr=False, eq=False)
class RandIndexResult(NamedList):
    """The Rand, adjusted Rand and Fowlkes-Mallows indices, and Mirkin's distance."""

    R: float
    AR: float
    F: float
    M: int


def RandIndex(id1: Labels, id2: Labels) -> RandIndexResult:
    """Return the indices that count pairs of points: R, AR, F and M.

    Where R has NaN, AR and F are 1 for identical partitions, and F is otherwise 0.

    >>> indices = RandIndex([1, 1, 1, 2, 2, 2], [1, 1, 2, 2, 3, 3])
    >>> round(indices.AR, 4), indices["M"]
    (0.2424, 10)
    """
    return RandIndexResult(*_table(id1, id2).pair_indices())


def ClassProp(id1: Labels, id2: Labels) -> float:
    """Return the share of points labelled alike under the best one-to-one pairing of clusters.

    The partitions may have any numbers of clusters.

    >>> ClassProp([1, 1, 2, 2], [3, 3, 1, 2])
    0.75
    """
    return best_accuracy(_table(id1, id2))


def VarInf(id1: Labels, id2: Labels) -> float:
    """Return the variation of information, in nats.

    >>> round(VarInf([1, 1, 2, 2], [1, 1, 1, 1]), 7)
    0.6931472
    """
    return _table(id1, id2).variation_of_information()


def perms(n: int) -> NDArray[np.int32]:
    """Return the n! permutations of 1, ..., n as rows in lexicographic order, for n up to 11.

    >>> perms(3).tolist()
    [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]]
    """
    return permutations(as_int(n, "n"))


def _table(id1: Labels, id2: Labels) -> ContingencyTable:
    return cross_tabulate(as_labels(id1, "id1"), as_labels(id2, "id2"), "id1", "id2")
