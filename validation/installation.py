"""Which R is installed, and whether it computes eigenvectors as the reference BLAS does."""

import hashlib
from dataclasses import dataclass
from typing import Self

from .cases.dice import Dice
from .cases.given_mixture import covariance
from .r_process import RProcess

# `eigenvector_digest` of R 4.2.2 with the reference BLAS and LAPACK 3.11 on x86-64.
REFERENCE_DIGEST = "2d04dabb5b973504"


@dataclass(frozen=True)
class Installation:
    description: str
    packages: frozenset[str]
    reference_arithmetic: bool

    @classmethod
    def of(cls, process: RProcess) -> Self:
        about = process.call("describe")
        packages = ", ".join(f"{name} {version}" for name, version in about["packages"].items())
        description = (
            f"{about['version']}; {packages}\nBLAS: {about['blas']}\nLAPACK: {about['lapack']}"
        )
        reference = eigenvector_digest(process) == REFERENCE_DIGEST
        return cls(description, frozenset(about["packages"]), reference)


def eigenvector_digest(process: RProcess) -> str:
    """Every bit of R's eigenvectors of fixed matrices. A library's file name would not tell."""
    dice, digest = Dice("probe", 0), hashlib.sha256()
    for p in (5, 20, 100):
        digest.update(process.call("eigenvectors", covariance(dice, p, "general")).tobytes())
    return digest.hexdigest()[:16]
