"""Counts the outcomes by function and lays them out."""

import re
from collections import Counter, defaultdict

from .answers import Verdict
from .compare import Outcome
from .markdown import table

COLUMNS = ("equal", "failed", "tie", "R wrong", "R gave up", "R timed out", "not run")


class Report:
    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._worst: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        self._without_r: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)

    def add(self, outcome: Outcome, source: str) -> None:
        row, answer = (outcome.call.row, source), outcome.answer
        if answer is None:
            column = "not run"
        elif outcome.failure:
            column = "failed"
        elif outcome.tied:
            column = "tie"
        elif answer.verdict is Verdict.RIGHT:
            column = "equal"
        else:
            column = f"R {answer.verdict}"
            reason = re.sub(r"\d[\d.e+]*", "N", answer.reason)
            self._without_r[outcome.call.function, reason][outcome.refused] += 1
        self._counts[row][column] += 1
        worst = self._worst[row]
        for name, size in outcome.differences.items():
            worst[name] = max(size, worst.get(name, 0.0))

    @property
    def failed(self) -> int:
        return sum(counts["failed"] for counts in self._counts.values())

    def __str__(self) -> str:
        total = sum(self._counts.values(), Counter[str]())
        rows = [
            [*row, *(counts[column] for column in COLUMNS), _listed(self._worst[row])]
            for row, counts in sorted(self._counts.items(), key=lambda item: item[0][0].lower())
        ]
        parts = [table(["function", "R's answers", *COLUMNS, "worst differences"], rows)]
        if self._without_r:
            reasons = [[*key, n[False], n[True]] for key, n in sorted(self._without_r.items())]
            parts.append("SKIPPED, because R has no right answer. Ours was checked on its own:")
            parts.append(table(["function", "in R", "we are right", "we refuse"], reasons))
        if total["tie"]:
            parts.append(
                f"SKIPPED: in {total['tie']} calls the overlaps are NOT R's, because R's rounding"
                " decides a tie. All else is equal, and ours were checked on their own."
            )
        if total["not run"]:
            parts.append(
                f"SKIPPED: {total['not run']} calls were not run, because the call before them has"
                " no common result or their answers are missing."
            )
        skipped = total.total() - total["equal"] - total["failed"]
        parts.append(f"{total['equal']} passed, {total['failed']} failed, {skipped} skipped")
        return "\n\n".join(parts)


def _listed(worst: dict[str, float]) -> str:
    nonzero = ", ".join(f"{name} {size:.0e}" for name, size in worst.items() if size)
    return nonzero or ("0" if worst else "-")
