"""Rows that set our times against another program's."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from ..calls import Call
from ..markdown import table
from ..r_process import RProcess
from .timing import SETTINGS, RivalTime, time_ours, time_r


@dataclass(frozen=True)
class Row:
    label: str
    theirs: RivalTime
    ours: list[float]  # one time per setting

    @property
    def speedup(self) -> float:
        return self.theirs.seconds / self.ours[0]

    def cells(self) -> list[str]:
        bound = "> " * self.theirs.lower_bound
        theirs = bound + duration(self.theirs.seconds) + " (gave up)" * self.theirs.gave_up
        ours = [f"{duration(t)} ({bound}{ratio(self.theirs.seconds / t)})" for t in self.ours]
        return [self.label, theirs, *ours]


def against_r(process: RProcess, label: str, call: Call, seed: int | None = None) -> Row:
    theirs = time_r(process, call, seed)
    ours, refused = time_ours(call, seed)
    return Row(label + " (we refuse)" * refused, theirs, ours)


def mean_row(label: str, rows: Sequence[Row]) -> Row:
    """Geometric means, whose ratio is the geometric mean of the ratios."""
    theirs = RivalTime(
        geometric_mean(row.theirs.seconds for row in rows),
        lower_bound=any(row.theirs.lower_bound for row in rows),
    )
    columns = zip(*(row.ours for row in rows), strict=True)
    return Row(label, theirs, [geometric_mean(column) for column in columns])


def comparison(rival: str, rows: Sequence[Row]) -> str:
    return table(["case", rival, *map(str, SETTINGS)], [row.cells() for row in rows])


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"


def ratio(value: float) -> str:
    return f"{value:.0f}x" if value >= 10 else f"{value:.2f}x"
