"""What every section is given."""

from dataclasses import dataclass

from ..r_process import RProcess


@dataclass(frozen=True)
class Context:
    process: RProcess
    seed: int
    count: int  # of calls in the random sweep
