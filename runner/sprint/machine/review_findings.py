"""The findings of independent reviews, as one list."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from grammar.execution.reports import SEVERITIES, ReviewFinding, ReviewReport

_NEAR_LINES = 2
_ALIKE = 0.6


class SprintFinding(ReviewFinding):
    """What both reviewers raise is `high` confidence, at the worse severity. What one raises is `actionable`."""

    id: str = ""
    confidence: Literal["high", "actionable"] = "actionable"
    also: str | None = None
    reproduced: bool | None = None  # Whether its `check` failed on the seal.

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def merge_reviews(reviews: Sequence[ReviewReport], carried: Sequence[SprintFinding] = ()) -> list[SprintFinding]:
    merged: list[SprintFinding] = []
    for review in reviews:
        unmatched = list(range(len(merged)))
        for raised in review.findings:
            alike = [number for number in unmatched if _is_same(merged[number], raised)]
            if alike:
                unmatched.remove(number := max(alike, key=lambda n: _likeness(merged[n], raised)))
                merged[number] = _agreed(merged[number], raised)
            else:
                merged.append(SprintFinding(**dict(raised)))
    merged += [old for old in carried if not _is_raised_again(old, merged)]
    merged.sort(key=lambda each: (SEVERITIES.index(each.severity), each.confidence != "high"))
    return [each.model_copy(update={"id": f"F{number}"}) for number, each in enumerate(merged, 1)]


def _is_raised_again(old: SprintFinding, findings: list[SprintFinding]) -> bool:
    return any(_is_same(old, new) and new.severity == old.severity for new in findings)


def _is_same(one: ReviewFinding, other: ReviewFinding) -> bool:
    if one.file != other.file:
        return False
    if one.line and other.line:
        return abs(one.line - other.line) <= _NEAR_LINES or one.title.casefold() == other.title.casefold()
    return _likeness(one, other) >= _ALIKE


def _likeness(one: ReviewFinding, other: ReviewFinding) -> float:
    return SequenceMatcher(None, one.title[:200].casefold(), other.title[:200].casefold()).ratio()


def _agreed(first: SprintFinding, second: ReviewFinding) -> SprintFinding:
    """The other reviewer's words are kept, in case the two only seem to agree."""
    worse, other = sorted((first, second), key=lambda each: SEVERITIES.index(each.severity))
    also = f"{other.title}: {other.symptom}" if other.symptom != worse.symptom else None
    return SprintFinding(**dict(worse) | {"confidence": "high", "also": also, "check": worse.check or other.check})
