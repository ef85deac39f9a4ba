"""Results that behave like R's named lists."""

from collections.abc import Iterator, Mapping
from typing import Any


class NamedList(Mapping[str, Any]):
    """Base of the result dataclasses: a field answers to both ``Q.Mu`` and ``Q["Mu"]``."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))
