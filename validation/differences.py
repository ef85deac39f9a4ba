"""How far our result is from R's, field by field, whether R's is whole or a recorded sketch."""

import hashlib
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .calls import Values

TOLERANCE = 1e-9
EXACT = {"state", "id", "rcMax", "fail", "ifault", "printed"}
EXACT |= {"get_random_seed", "set_random_seed", "rbinom", "rmultinom", "sample", "perms"}
EXACT |= {"print", "summary"}
ABSOLUTE = {"OmegaMap", "BarOmega", "MaxOmega", "goMega", "overlapGOM", "Qq"}
ABSOLUTE |= {"R", "AR", "F", "ClassProp", "VarInf"}
WHOLE_UP_TO = 7  # arrays this small are recorded entry by entry


@dataclass(frozen=True)
class Sketch:
    """A digest of an exact field, or a few numbers that depend on every entry of another."""

    content: str | list[float]


def sketch(function: str, field: str, value: Any) -> Sketch:
    if _name(function, field) in EXACT:
        return Sketch(_digest(value))
    array = _as_array(value)
    flat = array.ravel()
    if flat.size <= WHOLE_UP_TO and array.ndim == 1:
        return Sketch(flat.tolist())
    # Errors e in the entries move the projection by about the root mean square of e.
    # The direction depends on the shape, so a wrong shape shows too.
    stream = np.random.RandomState(array.shape)
    entry = flat[stream.randint(flat.size)]
    projection = stream.standard_normal(flat.size) @ flat / math.sqrt(flat.size)
    return Sketch([float(np.abs(flat).mean()), float(projection), float(entry)])


def differences(function: str, ours: Values, theirs: Values) -> dict[str, float]:
    """The difference in each of R's fields; infinite where an exact field or a shape differs."""
    return {
        field: _difference(function, field, ours[field], value) if field in ours else math.inf
        for field, value in theirs.items()
    }


def _difference(function: str, field: str, ours: Any, theirs: Any) -> float:
    if isinstance(theirs, Sketch):
        ours, theirs = sketch(function, field, ours).content, theirs.content
    if isinstance(theirs, str):
        return 0.0 if ours == theirs else math.inf
    ours, theirs = _as_array(ours), _as_array(theirs)
    if np.array_equal(ours, theirs):
        return 0.0
    name = _name(function, field)
    if name in EXACT or ours.shape != theirs.shape or not np.isfinite(ours).all():
        return math.inf
    # An entry near zero is a difference of larger numbers, so it is measured against the mean.
    size = np.abs(theirs)
    scale = 1.0 if name in ABSOLUTE or not size.any() else np.maximum(size, size.mean())
    return float(np.max(np.abs(ours - theirs) / scale))


def _name(function: str, field: str) -> str:
    return function if field == "value" else field


def _as_array(value: Any) -> NDArray[np.float64]:
    return np.atleast_1d(np.asarray(value, dtype=np.float64))


def _digest(value: Any) -> str:
    text = value if isinstance(value, str) else repr(_as_array(value).tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:8]
