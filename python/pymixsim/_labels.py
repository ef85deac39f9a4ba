"""Turn labels as users hold them into the forms that the core reads."""

from collections.abc import Collection, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._core.agreement import MAX_LABELS, throw_missing_label

Labels: TypeAlias = Collection[Any]

_CORE_TYPES = frozenset(np.dtype(code) for code in ("?", "i1", "u1", "i4", "u4", "i8", "u8", "f8"))


def as_labels(value: Any, name: str) -> NDArray[Any] | tuple[Any, ...]:
    """Return a contiguous vector of strings or of one of _CORE_TYPES, or a tuple of objects."""
    if (
        type(value) is np.ndarray
        and value.ndim == 1
        and value.dtype in _CORE_TYPES
        and value.flags.carray
    ):
        return value
    if hasattr(value, "__array__"):
        return _from_array(value, name)
    if not isinstance(value, list | tuple) and (
        not isinstance(value, Collection) or isinstance(value, str | bytes | Set | Mapping)
    ):
        raise TypeError(f"`{name}` must be a sequence of labels, not {type(value).__name__}")
    _check_count(len(value), name)
    # Not through NumPy, which would make 1 and "1" equal, and round large integers.
    labels = tuple(value)
    if labels and _is_row_of_one(labels[0]) and all(map(_is_row_of_one, labels)):
        return tuple(row[0] for row in labels)
    return labels


def _from_array(value: Any, name: str) -> NDArray[Any] | tuple[Any, ...]:
    if type(getattr(value, "dtype", None)).__name__ == "CategoricalDtype":
        codes: NDArray[Any] = getattr(value, "array", value).codes
        _refuse_missing(codes < 0, name)
        value = codes
    array = np.asarray(value.__array__())  # several times quicker than asarray alone on a Series
    if array.ndim == 0 or array.size not in array.shape:
        raise ValueError(f"`{name}` must be a vector of labels, but its shape is {array.shape}")
    _check_count(array.size, name)
    array = array.reshape(-1)
    if isinstance(value, np.ma.MaskedArray):
        _refuse_missing(np.ravel(value.recordmask), name)

    kind = array.dtype.kind
    if kind in "mM":
        _refuse_missing(np.isnat(array), name)
    if kind in "SU" or array.dtype in _CORE_TYPES:
        return np.ascontiguousarray(array) if array.flags.aligned else array.copy()
    if kind in "iumM":
        return array.astype(np.int64)
    if kind == "f" and array.itemsize <= 8:
        return array.astype(np.float64)
    return tuple(array.tolist())


def _is_row_of_one(item: Any) -> bool:
    if isinstance(item, np.ndarray):
        return item.ndim == item.size == 1
    return isinstance(item, list) and len(item) == 1


def _check_count(count: int, name: str) -> None:
    if count > MAX_LABELS:
        raise ValueError(f"`{name}` has {count} labels; the limit is {MAX_LABELS}")


def _refuse_missing(missing: NDArray[np.bool_], name: str) -> None:
    if missing.any():
        throw_missing_label(name, int(missing.argmax()))
