from typing import TypeAlias

from .._arguments import Floats, Integers
from .random import Generator

Parameters: TypeAlias = tuple[Floats, Floats, Floats]  # weights, means, covariances (K x p x p)
Request: TypeAlias = tuple[
    int,  # components
    int,  # features
    float | None,  # mean overlap
    float | None,  # maximum overlap
    float | None,  # generalized overlap
    bool,  # spherical
    bool,  # homogeneous
    float,  # maximum eccentricity
    float,  # minimum weight
    tuple[float, float],  # box
    int,  # maximum draws
    float,  # tolerance
    int,  # term limit
    bool,  # may blend shapes
]
DaviesOverlap: TypeAlias = tuple[Floats, float, float, Integers]  # map, mean, maximum, 1-based pair

def search(
    generator: Generator, request: Request, /
) -> tuple[Parameters, DaviesOverlap, float, float]: ...  # ..., generalized if a target, blend
def search_many(seeds: list[int], request: Request, /) -> list[tuple[Parameters, float]]: ...
def davies_overlap(
    parameters: Parameters, tolerance: float, term_limit: int, /
) -> DaviesOverlap: ...
def davies_generalized(parameters: Parameters, tolerance: float, term_limit: int, /) -> float: ...
def exact_overlap(
    parameters: Parameters, /
) -> tuple[Floats, float, float, float, float, tuple[int, int]]: ...  # the fields of Overlap
def check_has_density(parameters: Parameters, /) -> None: ...
def check_sample_size(components: int, features: int, points: int, /) -> None: ...
def sample(
    generator: Generator,
    parameters: Parameters,
    points: int,
    first_label: int,
    shuffle: bool,
    noise_features: int = ...,
    outliers: int = ...,
    outlier_alpha: float = ...,
    max_outlier_trials: int = ...,
    box: tuple[float, float] | None = ...,
    box_cox: Floats | None = ...,
    /,
) -> tuple[Floats, Integers]: ...
