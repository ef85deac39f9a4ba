"""The function davies of R's CompQuadForm."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._arguments import Floats, as_float, as_floats, as_int
from ._names import with_r_names
from ._result import NamedList


@dataclass(repr=False, eq=False)
class DaviesResult(NamedList):
    """`Qq` is the upper tail probability.

    `ifault` is 0 if Davies' algorithm met its accuracy, 1 if it needs more than `lim` terms, 2 if
    rounding may matter, and 4 if it found no grid. With 1 and 4, where R puts 2 in `Qq`, this
    holds the exact probability.

    `trace` holds the absolute sum, the numbers of terms and of integrations, the last step, the
    first truncation point, the standard deviation of the first convergence factor, and the number
    of error bounds evaluated.
    """

    trace: Floats
    ifault: int
    Qq: float


def davies(
    q: float,
    lambda_: ArrayLike,
    h: ArrayLike | None = None,
    delta: ArrayLike | None = None,
    sigma: float = 0.0,
    lim: int = 10_000,
    acc: float = 1e-4,
) -> DaviesResult:
    """Return P(sum_j lambda_j chi^2(h_j, delta_j) + sigma N(0, 1) > q) by Davies (1980).

    `h` defaults to ones and `delta` to zeros. The error is absolute, up to `acc`, so a small
    probability may come out as 0 or below; `pymixsim.gchisq` has small relative error.

    >>> from pymixsim import r
    >>> round(r.davies(7, [6, 3, 1]).Qq, 4)
    0.5064
    """
    try:
        trace, fault, cdf = _core.davies.davies(
            as_float(q, "q"),
            as_floats(lambda_, "lambda_"),
            None if h is None else as_floats(h, "h"),
            None if delta is None else as_floats(delta, "delta"),
            as_float(sigma, "sigma"),
            as_int(lim, "lim"),
            as_float(acc, "acc"),
        )
    except ValueError as error:
        raise with_r_names(error, x="q", weights="lambda_", df="h", nc="delta", tol="acc") from None
    return DaviesResult(trace, fault, 1 - cdf)
