"""Whether a wrong figure has one right value. If it may have another, its repair is unsafe."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from compiler.figures.checked_figure import CheckedFigure, by_line
from compiler.figures.story_sets import LISTED, Scopes
from compiler.figures.subject import Trust
from compiler.forms.read_file import Document
from compiler.resolve.resolved import ResolvedStory
from compiler.words.lexicon import Lexicon
from grammar.model import SET_ASIDE


def weigh_repairs(
    figures: list[CheckedFigure], documents: list[Document], scopes: Scopes, has_unread: bool, lexicon: Lexicon
) -> list[CheckedFigure]:
    if all(figure.holds_as for figure in figures):
        return figures
    file = _File(figures, documents, scopes, has_unread, lexicon)
    lines = by_line(figure if figure.holds_as else file.weighed(figure) for figure in figures)
    return [_beside(figure, line) for line in lines.values() for figure in line]


class _File:
    def __init__(
        self,
        figures: list[CheckedFigure],
        documents: list[Document],
        scopes: Scopes,
        has_unread: bool,
        lexicon: Lexicon,
    ) -> None:
        self._documents, self._scopes, self._has_unread, self._lexicon = documents, scopes, has_unread, lexicon
        wrong = [figure for figure in figures if not figure.holds_as]
        self._ruled_out = {way for figure in figures if figure.is_kept for way in _ways_that_fail(figure)}
        self._other_scales = {
            each.reading.measure for each in wrong if each.trust and self._is_of_all(each) and _is_far(each)
        }
        self._not_broken_down: Counter[str] = Counter()
        of_empty_scopes = {each.reading[:2]: each.stated for each in wrong if not (each.stories or each.reading.part)}
        for (measure, _), stated in of_empty_scopes.items():
            self._not_broken_down[measure] += round(stated)

    def weighed(self, figure: CheckedFigure) -> CheckedFigure:
        """The figures that are right show whether this file counts parked and dropped stories."""
        rivals = [reading for reading in figure.rivals if reading.left_out not in self._ruled_out]
        figure = replace(figure, rivals=rivals or figure.rivals)
        if self._counts_something_else(figure):
            return figure.at_most(Trust.GUESS)
        doubt = next(self._doubts(figure), None) if figure.trust is Trust.PROVEN else None
        return figure.at_most(Trust.LIKELY, doubt) if doubt else figure

    def _counts_something_else(self, figure: CheckedFigure) -> bool:
        if figure.reading.scope == LISTED:  # A list may be short, or share a story with another.
            return True
        quantity, steps = figure.claim.quantity, sum(len(story.criteria) for story in figure.stories)
        if quantity.is_in_fraction and (quantity.whole or quantity).stated == steps != len(figure.stories):
            return True
        low, high = sorted((figure.stated, figure.actual))
        measure, extra = figure.reading.measure, self._not_broken_down[figure.reading.measure]
        if measure == "epics":
            return not figure.actual or bool(figure.reading.part)
        has_estimates_of_empty_epics = self._is_of_all(figure) and figure.stated == figure.actual + extra
        return has_estimates_of_empty_epics or (measure == "stories" and _is_far(figure) and high > 3 * low)

    def _doubts(self, figure: CheckedFigure) -> Iterator[str]:
        reading, is_of_all = figure.reading, self._is_of_all(figure)
        if reading.measure in self._other_scales or _is_far(figure):
            yield "it is on another scale than the stories"
        if is_of_all and self._not_broken_down[reading.measure]:
            yield "some epics have an estimate and no stories"
        if figure.claim.quantity.is_approximate:
            yield "it is approximate"
        for other in (rival for rival in figure.rivals if figure.value(rival) != figure.actual):
            yield f"it could also be {figure.value(other)} ({other}{f', by {other.basis}' if other.basis else ''})"
        if reading.measure == "points" and str(figure.stated) in self._capacities:
            yield "it equals a capacity that the file states"
        if reading.measure == "epics":
            yield "epics may be counted in other ways"
        if self._has_unread:
            yield "something that looks like a story was not read"
        yield from filter(None, (self._doubt_of(story, figure) for story in figure.stories))
        if reading.measure != "percent":
            yield from self._other_scopes(figure)

    def _doubt_of(self, story: ResolvedStory, figure: CheckedFigure) -> str:
        reading = figure.reading
        if reading.measure == "stories" and not reading.part:
            return ""
        pairs = (pair for each in story.mentions for pair in ((each.points, story.points), (each.status, story.status)))
        if any(None not in pair and pair[0] != pair[1] for pair in pairs):
            return "a story that it covers is listed twice, with different values"
        if story.is_misshapen:
            return "a row that it covers is broken"
        if story.has_unreadable_points(self._lexicon):
            return "points that it covers are unreadable"
        may_be_short = reading.measure == "points" and figure.stated > figure.actual
        if may_be_short and story.points is None and story.status not in SET_ASIDE:
            return "it may include stories that have no estimate"
        return "some stories that it covers have no status" if reading.part and story.status is None else ""

    def _other_scopes(self, figure: CheckedFigure) -> Iterator[str]:
        parts, off = {scope.name for scope in self._scopes.main_parts}, abs(figure.actual - figure.stated)
        if any(other.scope in parts and abs(value - figure.stated) < off for other, value in figure.values.items()):
            yield "it may leave out some of the stories"
        if figure.reading.measure == "stories" and figure.stated > 1.5 * figure.actual + 5:
            yield "it may count stories that stand elsewhere"
        if _are_a_sprint(figure.stories) and not (self._scopes.under(figure.claim.section) or self._is_of_all(figure)):
            yield "it may be what was planned for the sprint"

    def _is_of_all(self, figure: CheckedFigure) -> bool:
        return len(figure.stories) == len(self._scopes.everything.stories)

    @cached_property
    def _capacities(self) -> set[str]:
        texts = (block.text for document in self._documents for block in document.blocks if len(block.text) < 120)
        return {each for text in texts for each in re.findall(r"\d+", text) if self._lexicon.has_term(text, "capacity")}


def _ways_that_fail(figure: CheckedFigure) -> Iterator[str]:
    held = figure.reading
    alike = (each for each in figure.values if each[:3] == held[:3] and held.measure != "percent")
    return (reading.left_out for reading in alike if figure.values[reading] != figure.stated)


def _is_far(figure: CheckedFigure) -> bool:
    stated, actual = figure.stated, figure.actual
    is_sum = not figure.reading.part and figure.reading.measure != "percent"
    return is_sum and abs(stated - actual) > 20 and (stated > 1.75 * actual or 0 < 3 * stated < actual)


def _are_a_sprint(stories: Sequence[ResolvedStory]) -> bool:
    are_in_epics = all(story.epic and story.epic.kind == "epic" for story in stories)
    return not are_in_epics and stories[0].section.nearest("phase") is not None


def _beside(figure: CheckedFigure, line: list[CheckedFigure]) -> CheckedFigure:
    """A fraction is repaired whole or not at all, and a percentage only beside the numbers that it is made of."""
    quantity, counts = figure.claim.quantity, [each for each in line if each.reading.measure != "percent"]
    if figure.holds_as or (figure in counts and not quantity.is_in_fraction):
        return figure
    figure = figure.at_most(
        min((each.trust for each in counts if not each.holds_as), default=Trust.PROVEN),
        "a number beside it is in doubt",
    )
    has_basis = any(not each.holds_as or each.claim.quantity.whole for each in counts)
    return figure if has_basis else figure.at_most(Trust.LIKELY, "it does not say what it is a share of")
