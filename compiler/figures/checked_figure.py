"""A figure with its value under each sensible reading, and the verdict on it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from compiler.figures.claims import Claim
from compiler.figures.subject import Subject, Trust
from compiler.resolve.resolved import ResolvedStory
from grammar.model import Measure, Number, Place, Span, tidy_number


class Reading(NamedTuple):
    """One way to take a figure. `part` narrows the scope to a status or priority; `basis` is what a share is of."""

    measure: Measure
    scope: str
    part: str = ""
    left_out: str = ""
    basis: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.scope, self.part, self.left_out)))


@dataclass(frozen=True, eq=False)
class CheckedFigure:
    """`values` has every reading. `rivals` are those that a wrong figure is held against, the likeliest first.

    `doubt` says why it is less than proven.
    """

    claim: Claim
    subject: Subject
    trust: Trust
    values: dict[Reading, Number]
    rivals: list[Reading]
    stories: Sequence[ResolvedStory]
    doubt: str = ""

    @property
    def span(self) -> Span:
        return self.claim.quantity.span

    @property
    def ordinal(self) -> int:
        """Which number of its line it is, whatever their values and padding."""
        before = self.claim.section.source.lines[self.span.line - 1][: self.span.start]
        return len(re.findall(r"\d+(?:[,. ]\d{3}\b|[.,]\d+)*", before))

    @property
    def stated(self) -> Number:
        return self.claim.quantity.stated

    @cached_property
    def readings_that_hold(self) -> list[Reading]:
        stated = self.stated
        if self.claim.quantity.measure != "percent":
            return [reading for reading, value in self.values.items() if value == stated]
        slack = 0.999 if isinstance(stated, int) else 0.0999  # A percentage may be rounded either way.
        return [reading for reading, value in self.values.items() if abs(value - stated) <= slack]

    @property
    def holds_as(self) -> Reading | None:
        return next(iter(self.readings_that_hold), None)

    @property
    def reading(self) -> Reading:
        return self.holds_as or self.rivals[0]

    @property
    def actual(self) -> Number:
        return self.stated if self.holds_as else self.value(self.reading)

    def value(self, reading: Reading) -> Number:
        """The value to write: a percentage has as many decimals as the stated one."""
        value = self.values[reading]
        if reading.measure != "percent":
            return value
        places = 0 if self.span.end - self.span.start <= len(str(int(self.stated))) else 1
        rounded = tidy_number(round(value + 1e-9, places))
        return min(rounded, 99) if value < 100 and not places else rounded

    @property
    def is_kept(self) -> bool:
        """Whether a write keeps it right."""
        return self.trust > Trust.GUESS and self.holds_as is not None and not self.claim.quantity.is_approximate

    def at_most(self, trust: Trust, doubt: str = "") -> "CheckedFigure":
        return replace(self, trust=trust, doubt=doubt) if trust < self.trust else self


def by_line(figures: Iterable[CheckedFigure]) -> dict[Place, list[CheckedFigure]]:
    lines = defaultdict(list)
    for figure in figures:
        lines[figure.span.place].append(figure)
    return dict(lines)
