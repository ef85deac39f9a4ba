"""A Gaussian mixture and its overlap."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, Integers, as_bool, as_int
from ._random import RandomState, as_generator
from ._requests import as_parameters

if TYPE_CHECKING:
    from ._core.mixture import Parameters


@dataclass(frozen=True, eq=False)
class Overlap:
    """How often the Bayes rule confuses the components of a mixture.

    The overlap of a pair is ``matrix[i, j] + matrix[j, i]``.

    Attributes
    ----------
    matrix : (K, K) array
        The probability that a point of component i has a higher weighted density under component
        j. The diagonal holds ones.
    mean, max, std : float
        Over all pairs. `std` divides by one less than their number, and is 0 for one pair.
    generalized : float
        (largest eigenvalue - 1) / (K - 1) of the pairs' overlaps with a unit diagonal.
    max_pair : tuple of two int
        The components that overlap most.
    """

    matrix: Floats
    mean: float
    max: float
    std: float
    generalized: float
    max_pair: tuple[int, int]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Overlap):
            return NotImplemented
        return np.array_equal(self.matrix, other.matrix)


class Mixture:
    """An immutable mixture of K Gaussian components in p dimensions.

    Parameters
    ----------
    weights : (K,) array-like
        Positive. They are scaled to sum to 1.
    means : (K, p) array-like
    covariances : (K, p, p) array-like
        Symmetric and positive definite. In one dimension, `means` and `covariances` may be
        vectors.

    Examples
    --------
    >>> import pymixsim as pm
    >>> mixture = pm.Mixture([0.5, 0.5], [0, 2], [1, 1])
    >>> round(mixture.overlap().mean, 6)  # 2 Phi(-1)
    0.317311
    >>> X, y = mixture.sample(100, random_state=0)
    >>> X.shape, y.shape
    ((100, 1), (100,))
    """

    __slots__ = ("_parameters", "_seed", "_shape_blend")

    def __init__(self, weights: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        parameters = as_parameters(weights, means, covariances)
        _core.mixture.check_has_density(parameters)
        weights, means, covariances = (np.array(array, order="C") for array in parameters)
        # Dividing by a sum that is 1 but for rounding could change the sample that R would draw.
        if abs(weights.sum() - 1) > 1e-12:
            weights /= weights.sum()
            if not weights.all():
                raise ValueError("`weights` differ by more than a float can hold")
        self._store((weights, means, covariances), None, 0.0)

    @classmethod
    def _from_checked(cls, parameters: "Parameters", seed: int | None, shape_blend: float) -> Self:
        mixture = cls.__new__(cls)
        mixture._store(parameters, seed, shape_blend)
        return mixture

    def _store(self, parameters: "Parameters", seed: int | None, shape_blend: float) -> None:
        for array in parameters:
            array.setflags(write=False)
        self._parameters, self._seed, self._shape_blend = parameters, seed, shape_blend

    @property
    def weights(self) -> Floats:
        """Shape (K,)."""
        return self._parameters[0]

    @property
    def means(self) -> Floats:
        """Shape (K, p)."""
        return self._parameters[1]

    @property
    def covariances(self) -> Floats:
        """Shape (K, p, p)."""
        return self._parameters[2]

    @property
    def n_components(self) -> int:
        return len(self.weights)

    @property
    def n_features(self) -> int:
        return len(self.means[0])

    @property
    def seed(self) -> int | None:
        """The integer `random_state` with which `make_mixture` gives this mixture, if any."""
        return self._seed

    @property
    def shape_blend(self) -> float:
        """How far `make_mixture` moved the covariances towards their average, from 0 to 1.

        It is 0 unless the target was out of reach of every draw as it came.
        """
        return self._shape_blend

    def overlap(self) -> Overlap:
        """Return the pairwise overlaps, with small relative error however tiny they are."""
        return Overlap(*_core.mixture.exact_overlap(self._parameters))

    def sample(
        self, n_samples: int, *, shuffle: bool = False, random_state: RandomState = None
    ) -> tuple[Floats, Integers]:
        """Return points, of shape (n_samples, p), and their components, counted from 0.

        Every component gets at least one point. Rows are grouped by component unless `shuffle`
        is set. An integer `random_state` gives the points of R's ``simdataset`` with that seed.
        """
        count, shuffle = as_int(n_samples, "n_samples"), as_bool(shuffle, "shuffle")
        return _core.mixture.sample(as_generator(random_state), self._parameters, count, 0, shuffle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mixture):
            return NotImplemented
        return all(map(np.array_equal, self._parameters, other._parameters))

    def __hash__(self) -> int:
        return hash((self.weights.tobytes(), (self.means + 0.0).tobytes()))

    def __getstate__(self) -> dict[str, Any]:
        names = ("weights", "means", "covariances", "seed", "shape_blend")
        return {name: getattr(self, name) for name in names}

    def __setstate__(self, state: dict[str, Any]) -> None:
        parameters = state["weights"], state["means"], state["covariances"]
        self._store(parameters, state["seed"], state["shape_blend"])

    def __repr__(self) -> str:
        weights = np.array2string(self.weights, precision=3, separator=", ", threshold=10)
        seed = "" if self.seed is None else f", seed={self.seed}"
        blend = f", shape_blend={self.shape_blend:.3g}" if self.shape_blend else ""
        sizes = f"n_components={self.n_components}, n_features={self.n_features}"
        return f"Mixture({sizes}, weights={weights}{seed}{blend})"
