from .._arguments import Floats

def davies(
    x: float,
    weights: Floats,
    df: Floats | None,
    noncentrality: Floats | None,
    sigma: float,
    term_limit: int,
    accuracy: float,
    /,
) -> tuple[Floats, int, float]: ...  # trace, fault code, distribution function
