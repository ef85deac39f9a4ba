"""What pymixsim answers to a call, with the fields that `functions.R` returns."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

from pymixsim import r

from .calls import Call, Values


def ask_ours(call: Call, previous: Values) -> Values:
    arguments = call.resolved(previous)
    result = (_COMPOSITES.get(call.function) or getattr(r, call.function))(**arguments)
    values = dict(result) if isinstance(result, Mapping) else {"value": result}
    if call.function in ("MixSim", "MixGOM"):
        values["printed"] = str(result)
    return {**values, "state": r.get_random_seed()}


@functools.cache
def _any_result(generalized: bool) -> Any:
    state = r.get_random_seed()
    result = r.MixGOM(0.05, K=2, p=2) if generalized else r.MixSim(0.05, K=2, p=2)
    r.set_random_seed(state)
    return result


def _result_with(**fields: Any) -> Any:
    return dataclasses.replace(_any_result("goMega" in fields), **fields)


def _set_random_seed(state: Any) -> Any:
    r.set_random_seed(state)
    return r.get_random_seed()


_COMPOSITES: dict[str, Callable[..., Any]] = {
    "set_random_seed": _set_random_seed,
    "mvrnorm": lambda **arguments: r.simdataset(**arguments),
    "print": lambda **fields: str(_result_with(**fields)),
    "summary": lambda **fields: str(r.summary(_result_with(**fields))),
}
