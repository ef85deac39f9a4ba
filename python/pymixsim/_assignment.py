"""The best one-to-one pairing of clusters, by SciPy's solvers."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Integers
from ._core.agreement import ContingencyTable


def best_accuracy(table: ContingencyTable) -> float:
    """Return the share of points in paired clusters. The core settles clear pairs by itself."""
    return table.accuracy(_cheapest_assignment, heaviest_matching)


@cache
def _dense_solver() -> Any:
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment


def _cheapest_assignment(costs: Floats) -> Any:
    return _dense_solver()(costs)


def heaviest_matching(cells: NDArray[np.uint32]) -> int:
    """Return the greatest total of (row, column, count) cells that share no row or column.

    SciPy's weighted sparse solver takes time quadratic in the rows, so this uses its maximum flow,
    through the decomposition theorem of Kao, Lam, Sung and Ting (2001): price the rows and
    columns as cheaply as covers the part of each count above some level, and take the prices off
    the counts; the best total falls by the sum of the prices. Halving the level each time keeps
    the many light cells out of the many steps that a few heavy ones need.
    """
    rows, columns, counts = cells.T.astype(np.int64, order="C")
    total = 0
    while counts.size:
        level = counts.max() // 2
        heavy = counts > level
        row_numbers, column_numbers = _renumber(rows, heavy), _renumber(columns, heavy)
        row_prices, column_prices = _least_prices(
            row_numbers[heavy], column_numbers[heavy], counts[heavy] - level
        )
        total += int(row_prices.sum() + column_prices.sum())
        counts = counts - row_prices[row_numbers] - column_prices[column_numbers]
        left = counts > 0
        rows, columns, counts = rows[left], columns[left], counts[left]
    return total


def _renumber(lines: Integers, chosen: NDArray[np.bool_]) -> Integers:
    """Number from 1 the rows or columns that have a chosen cell; the others share number 0."""
    used = np.zeros(lines.max() + 1, dtype=bool)
    used[lines[chosen]] = True
    numbers: Integers = used.cumsum() * used
    return numbers[lines]


def _least_prices(rows: Integers, columns: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Return prices u, v >= 0 of least sum such that u[row] + v[column] >= count."""
    shape = int(rows.max()) + 1, int(columns.max()) + 1
    row_prices, column_prices = np.zeros(shape[0], np.int64), np.zeros(shape[1], np.int64)
    while (top := counts.max()) > 0:
        largest = counts == top
        in_rows, in_columns = _least_cover(rows[largest], columns[largest], shape)
        times_covered = in_rows[rows].astype(np.int64) + in_columns[columns]
        # The cover stays a least one until the largest counts come down to an uncovered one.
        step = top - counts[times_covered == 0].max(initial=0)
        row_prices += step * in_rows
        column_prices += step * in_columns
        counts = counts - step * times_covered
    return row_prices, column_prices


def _least_cover(
    rows: Integers, columns: Integers, shape: tuple[int, int]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the fewest rows and columns that hold all the cells.

    They are a minimum cut of the unit network source -> rows -> columns -> sink (Konig's theorem).
    SciPy's `maximum_bipartite_matching` would do, but it stalls on lattices, as of image patches.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    source, sink = sum(shape), sum(shape) + 1
    row_nodes, column_nodes = np.arange(shape[0]), np.arange(shape[0], source)
    tails = np.concatenate([np.full(shape[0], source), rows, column_nodes], dtype=np.int32)
    heads = np.concatenate(
        [row_nodes, column_nodes[columns], np.full(shape[1], sink)], dtype=np.int32
    )
    network = csr_array((np.ones(tails.size, np.int32), (tails, heads)), shape=(sink + 1,) * 2)
    residual = csr_array(network - maximum_flow(network, source, sink, method="dinic").flow)
    residual.eliminate_zeros()
    reached = np.zeros(sink + 1, dtype=bool)
    reached[breadth_first_order(residual, source, return_predecessors=False)] = True
    return ~reached[row_nodes], reached[column_nodes]
