"""Random choices that are the same on every platform, so that cases match their recording."""

import math
import zlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


def rounded(value: float) -> float:
    """Three significant digits: short to print, and free of the last bit of `exp`."""
    return float(f"{value:.3g}")


class Dice:
    """The stream of one case. NumPy keeps `RandomState` fixed across versions."""

    def __init__(self, name: str, seed: int) -> None:
        self.state = np.random.RandomState([zlib.crc32(name.encode()), seed])

    def chance(self, probability: float) -> bool:
        return self.state.random_sample() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.state.randint(len(options))]

    def integer(self, low: int, high: int) -> int:
        """Uniform, with both ends included."""
        return int(self.state.randint(low, high + 1, dtype=np.int64))

    def log_integer(self, low: int, high: int) -> int:
        return int(math.exp(self.state.uniform(math.log(low), math.log(high + 1))))

    def uniform(self, low: float, high: float) -> float:
        return rounded(self.state.uniform(low, high))

    def log_uniform(self, low: float, high: float) -> float:
        return rounded(math.exp(self.state.uniform(math.log(low), math.log(high))))

    def grid(self, low: int, high: int, *shape: int) -> NDArray[np.float64]:
        """Whole numbers, whose sums and products are exact under any BLAS."""
        return self.state.randint(low, high + 1, shape, dtype=np.int64).astype(np.float64)

    def weights(self, count: int) -> NDArray[np.float64]:
        shares = self.grid(1, 20, count)
        return shares / float(shares.sum())
