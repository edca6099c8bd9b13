"""The findings of independent reviews, as one list."""

from collections.abc import Sequence
from typing import Literal

from grammar.execution.reports import SEVERITIES, ReviewFinding, ReviewReport
from runner.sprint.machine.same_fault import likeness


class SprintFinding(ReviewFinding):
    """What both reviewers raise is `high` confidence, at the worse severity. What one raises is `actionable`.

    `second` is the other reviewer's finding, whole. `also` is what that adds, as a line of text.
    """

    id: str = ""
    confidence: Literal["high", "actionable"] = "actionable"
    also: str | None = None
    second: ReviewFinding | None = None
    reproduced: bool | None = None  # Whether its `check` failed on the seal.

    @property
    def versions(self) -> list[ReviewFinding]:
        """As each reviewer has it."""
        return [self, self.second] if self.second else [self]

    @property
    def checks(self) -> list[str]:
        return list(dict.fromkeys(each.check for each in self.versions if each.check))


def merge_reviews(reviews: Sequence[ReviewReport], carried: Sequence[SprintFinding] = ()) -> list[SprintFinding]:
    merged: list[SprintFinding] = []
    for review in reviews:
        merged = _joined(merged, review.findings)
    merged += [old for old in carried if not _is_raised_again(old, merged)]
    merged.sort(key=lambda each: (SEVERITIES.index(each.severity), each.confidence != "high"))
    return [each.model_copy(update={"id": f"F{number}"}) for number, each in enumerate(merged, 1)]


def _joined(known: list[SprintFinding], raised: Sequence[ReviewFinding]) -> list[SprintFinding]:
    """Each finding pairs with one other at most, the most alike first."""
    pairs = [(likeness(one, other), old, new) for old, one in enumerate(known) for new, other in enumerate(raised)]
    partners: dict[int, int] = {}
    for score, old, new in sorted(pairs, key=lambda pair: -pair[0]):
        if score and old not in partners and new not in partners.values():
            partners[old] = new
    agreed = [_agreed(each, raised[partners[old]]) if old in partners else each for old, each in enumerate(known)]
    return agreed + [SprintFinding(**dict(each)) for new, each in enumerate(raised) if new not in partners.values()]


def _is_raised_again(old: SprintFinding, findings: list[SprintFinding]) -> bool:
    return any(likeness(old, new) and new.severity == old.severity for new in findings)


def _agreed(first: SprintFinding, second: ReviewFinding) -> SprintFinding:
    """The other reviewer's words are kept, in case the two only seem to agree."""
    plain = ReviewFinding(**first.model_dump(include=set(ReviewFinding.model_fields)))
    worse, other = sorted((plain, second), key=lambda each: SEVERITIES.index(each.severity))
    values = dict(worse) | {"check": worse.check or other.check}
    return SprintFinding(**values, confidence="high", second=other, also=_addition(worse, other))


def _addition(kept: ReviewFinding, other: ReviewFinding) -> str | None:
    if all(getattr(kept, name) == getattr(other, name) for name in ("title", "place", "symptom", "reproduction")):
        return None
    return f"{other.title}: {other.symptom} To reproduce: {other.reproduction} ({other.place})"
