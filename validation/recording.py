"""The file of R's recorded answers: JSON, compressed with xz."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from .answers import Answer, Verdict
from .calls import Call, Case
from .differences import Sketch, sketch

PATH = Path(__file__).with_name("recording.json.xz")
DIGITS = 13


@dataclass
class Recording:
    source: str  # the R that answered
    seed: int
    cases: dict[str, Any]

    @classmethod
    def load(cls, path: Path = PATH) -> Self:
        return cls(**json.loads(lzma.decompress(path.read_bytes())))

    def save(self, path: Path = PATH) -> None:
        path.write_bytes(lzma.compress(json.dumps(vars(self), separators=(",", ":")).encode()))

    def add(self, case: Case, answers: list[Answer]) -> None:
        self.cases[case.name] = [case.key, *map(_encode, case.calls, answers)]

    def answers(self, case: Case) -> list[Answer]:
        key, *entries = self.cases[case.name]
        if key != case.key:
            raise RuntimeError(f"{case.name} has changed: run `python -m validation.record`")
        return [
            Answer(Verdict(verdict), {k: Sketch(v) for k, v in fields.items()}, reason)
            for verdict, reason, fields in entries
        ]


def _encode(call: Call, answer: Answer) -> list[Any]:
    fields = {k: _shortened(sketch(call.function, k, v)) for k, v in answer.values.items()}
    return [answer.verdict, answer.reason, fields]


def _shortened(full: Sketch) -> str | list[float]:
    content = full.content
    return content if isinstance(content, str) else [float(f"{x:.{DIGITS}g}") for x in content]
