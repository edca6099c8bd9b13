"""Whether a number's own words, and the values that the stories have, are enough to hold it against them."""

import re
from collections.abc import Sequence

from compiler.figures.checked_figure import CheckedFigure
from compiler.figures.clauses import Quantity
from compiler.figures.subject import Trust
from compiler.figures.sums import Part
from compiler.resolve.resolved import ResolvedStory
from grammar.words import stems


def weighed_by_its_words(figure: CheckedFigure, parts: list[Part]) -> CheckedFigure:
    reading, quantity, stories = figure.rivals[0], figure.claim.quantity, figure.stories
    words = quantity.words.joined(figure.subject.label)
    noun = words.unit.text if words.unit and words.measure == "stories" and not words.is_of_stories else None
    if (noun and not _counts_stories(noun, quantity, stories)) or (not figure.holds_as and _lack_values(figure, parts)):
        return figure.at_most(Trust.GUESS)
    if words.priority and not figure.holds_as and all(story.priority is None for story in stories):
        return figure.at_most(Trust.GUESS)
    if words.measure or quantity.words.status or (words.status and not quantity.is_in_fraction):
        return figure
    if quantity.is_in_fraction:
        return figure.at_most(_trust_in_bare_fraction(figure), "it may be a date")
    is_near = abs(figure.values[reading] - figure.stated) <= max(0.25 * figure.values[reading], 2)
    return figure.at_most(Trust.LIKELY if is_near or figure.holds_as else Trust.GUESS, "it does not say what it counts")


def _trust_in_bare_fraction(figure: CheckedFigure) -> Trust:
    """`3/15` is also a day in March, unless a word says that it is progress."""
    label, quantities = figure.subject.label, figure.claim.clause.quantities
    part = next(
        each for each in quantities if each.whole and figure.claim.quantity.span in (each.span, each.whole.span)
    )
    assert part.whole
    low, high = sorted((part.stated, part.whole.stated))
    is_labelled = (
        label.is_progress or figure.claim.columns or (label.names_a_figure and ":" in figure.claim.clause.head)
    )
    if is_labelled or part.words.status or not (1 <= low <= 12 and high <= 31):
        return Trust.PROVEN
    sizes = (len(figure.stories), sum(story.points or 0 for story in figure.stories))
    return (
        Trust.LIKELY if part.whole.stated in sizes and not re.search(r"\w", figure.claim.clause.head) else Trust.GUESS
    )


def lack_statuses(stories: Sequence[ResolvedStory]) -> bool:
    return 2 * sum(story.status is None for story in stories) > len(stories)


def _lack_values(figure: CheckedFigure, parts: list[Part]) -> bool:
    reading, stories = figure.rivals[0], figure.stories
    if not stories or (reading.measure == "points" and all(story.points is None for story in stories)):
        return True
    if any(part.is_by_priority and part.name == reading.part for part in parts):
        return all(story.priority is None for story in stories)
    return bool(reading.part) and lack_statuses(stories)


def _counts_stories(noun: str, quantity: Quantity, stories: Sequence[ResolvedStory]) -> bool:
    """In "3/8 tasks", the 8 may show it."""
    is_of_all = quantity.whole is not None and quantity.whole.stated == len(stories)
    return (is_of_all and len(stories) != sum(len(story.criteria) for story in stories)) or _are_called(noun, stories)


def _are_called(noun: str, stories: Sequence[ResolvedStory]) -> bool:
    """Whether "tasks" or "items" are this file's word for its stories, and not for their parts."""
    if (stem := noun[:4]) in stems.ITEMS or not stories:
        return True
    first = stories[0]
    if (is_called := first.form.goes_by(stem, stories)) is not None:
        return is_called
    return stem != stems.FEATURE and any(stem in section.text.casefold() for section in first.section.lineage())
