"""Agreement between two partitions of the same points."""

from dataclasses import dataclass

from ._assignment import best_accuracy
from ._core.agreement import cross_tabulate
from ._labels import Labels, as_labels


@dataclass(frozen=True, slots=True)
class Agreement:
    """Indices of agreement between two partitions, as `agreement` returns them.

    Attributes
    ----------
    rand : float
        The share of pairs of points that both partitions join or both separate (Rand 1971).
    adjusted_rand : float
        The Rand index rescaled so that chance scores 0 on average (Hubert and Arabie 1985).
    fowlkes_mallows : float
        The geometric mean of precision and recall over pairs (Fowlkes and Mallows 1983).
    mirkin : int
        The number of ordered pairs that just one partition joins (Mirkin 1996).
    accuracy : float
        The share of points labelled alike under the best one-to-one pairing of clusters.
    variation_of_information : float
        The sum of the two conditional entropies, in nats (Meila 2007).

    Examples
    --------
    >>> agreement([0, 0, 1], ["b", "b", "a"])  # doctest: +NORMALIZE_WHITESPACE
    Agreement(rand=1.0, adjusted_rand=1.0, fowlkes_mallows=1.0, mirkin=0, accuracy=1.0,
              variation_of_information=0.0)
    """

    rand: float
    adjusted_rand: float
    fowlkes_mallows: float
    mirkin: int
    accuracy: float
    variation_of_information: float


def agreement(labels_true: Labels, labels_pred: Labels) -> Agreement:
    """Compare two partitions of the same points. Every index is symmetric in the two.

    Parameters
    ----------
    labels_true, labels_pred : sequence or array of shape (n,) or (n, 1)
        One hashable label per point. Labels are told apart as the keys of a dict are. None and -1
        are labels like any other; NaN and other missing values raise ValueError.

    Returns
    -------
    Agreement
        Identical partitions score 1 on each similarity and 0 on each distance. Otherwise
        `fowlkes_mallows` is 0 if a partition has only singletons.

    Examples
    --------
    >>> result = agreement([0, 0, 0, 1, 1, 1], ["a", "a", "b", "b", "c", "c"])
    >>> round(result.adjusted_rand, 4), round(result.accuracy, 4), result.mirkin
    (0.2424, 0.6667, 10)
    """
    table = cross_tabulate(
        as_labels(labels_true, "labels_true"),
        as_labels(labels_pred, "labels_pred"),
        "labels_true",
        "labels_pred",
    )
    return Agreement(*table.pair_indices(), best_accuracy(table), table.variation_of_information())
