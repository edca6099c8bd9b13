"""A figure that seems wrong is trusted no further than the rest of the file allows.

A false alarm costs more than a miss, and a wrong fix more than either.
"""

import re
from collections import Counter
from collections.abc import Sequence

from compiler.figures.checked_figure import CheckedFigure, by_line
from compiler.figures.numbers import Quantity
from compiler.figures.story_sets import Scopes
from compiler.figures.subject import Trust
from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document
from compiler.resolve.resolved import ResolvedStory
from compiler.words.lexicon import Lexicon
from grammar.model import SET_ASIDE


def doubt_wrong_figures(
    figures: list[CheckedFigure], documents: list[Document], scopes: Scopes, has_unread: bool, lexicon: Lexicon
) -> None:
    if not (wrong := [figure for figure in figures if not figure.holds_as]):
        return
    _trust_confirmed_guesses(figures)
    _follow_convention(figures, wrong)
    _doubt_other_scales(wrong, scopes)
    _doubt_estimates_of_empty_epics(wrong, scopes)
    capacities = _capacities(documents, lexicon)
    doubtful = _doubtful_stories(scopes.everything.stories, lexicon)
    for figure in wrong:
        _doubt_alone(figure, capacities, doubtful, has_unread)
        _doubt_scope(figure, scopes)
    _doubt_percentages(figures)


def _trust_confirmed_guesses(figures: list[CheckedFigure]) -> None:
    """If "23 stories" is right for a guessed scope, the "147 points" beside it is about that scope too."""
    for line in by_line(figure for figure in figures if figure.subject.by_resemblance).values():
        confirmed = next((figure.holds_as for figure in line if figure.stated > 3 and figure.holds_as), None)
        for figure in line:
            if not confirmed or figure.holds_as:
                continue
            same = [r for r in figure.values if (r.scope, r.left_out) == (confirmed.scope, confirmed.left_out)]
            if same and 0 < abs(figure.values[same[0]] - figure.stated) <= 0.1 * figure.stated:
                figure.rivals, figure.trust, figure.doubt = same[:1], Trust.LIKELY, "its scope is a guess"


def _follow_convention(figures: list[CheckedFigure], wrong: list[CheckedFigure]) -> None:
    """The figures that are right show whether this file counts parked and dropped stories."""
    possible = {reading.left_out for figure in wrong for reading in figure.rivals}
    for figure in figures:
        if (held := figure.holds_as) and figure.trust and held.measure != "percent":
            alike = {
                r.left_out: v
                for r, v in figure.values.items()
                if (r.measure, r.scope, r.part) == (held.measure, held.scope, held.part)
            }
            possible -= {left_out for left_out, value in alike.items() if value != figure.stated}
    for figure in wrong:
        figure.rivals = [reading for reading in figure.rivals if reading.left_out in possible] or figure.rivals


def _doubt_other_scales(wrong: list[CheckedFigure], scopes: Scopes) -> None:
    """Where the total is on another scale than the rows, the rows may be what is wrong."""
    far = [
        figure
        for figure in wrong
        if figure.trust and not figure.reading.part and figure.reading.measure != "percent" and _is_far(figure)
    ]
    whole = {figure.reading.measure for figure in far if len(figure.stories) == len(scopes.everything.stories)}
    for figure in far + [figure for figure in wrong if figure.reading.measure in whole]:
        figure.doubt_it("it is on another scale than the stories")
    for figure in far:
        if figure.reading.measure == "stories" and max(figure.stated, figure.actual) > 3 * min(
            figure.stated, figure.actual
        ):
            figure.doubt_it("", Trust.GUESS)


def _is_far(figure: CheckedFigure) -> bool:
    return abs(figure.stated - figure.actual) > 20 and (
        figure.stated > 1.75 * figure.actual or 0 < 3 * figure.stated < figure.actual
    )


def _doubt_estimates_of_empty_epics(wrong: list[CheckedFigure], scopes: Scopes) -> None:
    """An epic that is not broken down yet has an estimate, which the total may include."""
    estimates = {(t.reading.measure, t.reading.scope): t.stated for t in wrong if not t.stories and not t.reading.part}
    extras: Counter[str] = Counter()
    for (measure, _), stated in estimates.items():
        extras[measure] += round(stated)
    for figure in wrong:
        if (extra := extras[figure.reading.measure]) and len(figure.stories) == len(scopes.everything.stories):
            is_explained = figure.stated == figure.actual + extra
            figure.doubt_it("some epics have an estimate and no stories", Trust.GUESS if is_explained else Trust.LIKELY)


def _capacities(documents: list[Document], lexicon: Lexicon) -> set[str]:
    sections = (section for document in documents for section in document.root.walk())
    outside_stories = (section for section in sections if not section.headline.id or section.role != "plain")
    texts = (block.text for section in outside_stories for block in section.blocks if len(block.text) < 120)
    return {number for text in texts for number in re.findall(r"\d+", text) if lexicon.has_term(text, "capacity")}


def _doubtful_stories(stories: Sequence[ResolvedStory], lexicon: Lexicon) -> dict[ResolvedStory, str]:
    doubtful = {}
    for story in stories:
        if any(_differs(mention, story) for mention in story.mentions):
            doubtful[story] = "a story that it covers is listed twice, with different values"
        elif story.is_misshapen:
            doubtful[story] = "a row that it covers is broken"
        elif story.has_unreadable_points(lexicon):
            doubtful[story] = "points that it covers are unreadable"
    return doubtful


def _differs(mention: Candidate, story: ResolvedStory) -> bool:
    pairs = ((mention.points, story.points), (mention.status, story.status))
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)


def _doubt_scope(figure: CheckedFigure, scopes: Scopes) -> None:
    """A figure is fixed only if it can hardly be about other stories than those that it was held against."""
    reading, stories = figure.reading, figure.stories
    if figure.trust is not Trust.CERTAIN or reading.measure == "percent":
        return
    if len(stories) == len(scopes.everything.stories) and scopes.main_parts and not figure.claim.is_title:
        others = (value for other, value in figure.values.items() if other.scope != reading.scope)
        parts = {scope.name for scope in scopes.main_parts} & {other.scope for other in figure.values}
        if parts and any(abs(value - figure.stated) < abs(figure.actual - figure.stated) for value in others):
            figure.doubt_it("it may leave out some of the stories")
    if reading.measure == "stories" and figure.stated > 1.5 * figure.actual + 5:
        figure.doubt_it("it may count stories that stand elsewhere")
    if reading.part and any(story.status is None for story in stories):
        figure.doubt_it("some stories that it covers have no status")
    is_sprint = bool(stories) and stories[0].section.nearest("phase") is not None and not _are_in_epics(stories)
    if is_sprint and not scopes.under(figure.claim.section) and len(stories) < len(scopes.everything.stories):
        figure.doubt_it("it may be what was planned for the sprint")


def _are_in_epics(stories: Sequence[ResolvedStory]) -> bool:
    return all(story.epic and story.epic.kind == "epic" for story in stories)


def _doubt_alone(
    figure: CheckedFigure, capacities: set[str], doubtful: dict[ResolvedStory, str], has_unread: bool
) -> None:
    reading = figure.reading
    if figure.claim.quantity.approximate:
        figure.doubt_it("it is approximate")
    if _is_addend(figure.claim.quantity):
        figure.doubt_it("", Trust.GUESS)
    if len({figure.value(rival) for rival in figure.rivals}) > 1:
        other = next(rival for rival in figure.rivals if figure.value(rival) != figure.actual)
        figure.doubt_it(
            f"it could also be {figure.value(other)} ({other}{f', by {other.basis}' if other.basis else ''})"
        )
    if reading.measure == "points" and str(figure.stated) in capacities:
        figure.doubt_it("it equals a capacity that the file states")
    if reading.measure == "epics":
        is_plain_count = figure.actual > 0 and not reading.part
        figure.doubt_it("epics may be counted in other ways", Trust.LIKELY if is_plain_count else Trust.GUESS)
    if has_unread:
        figure.doubt_it("something that looks like a story was not read")
    if figure.trust is Trust.CERTAIN:
        may_be_short = reading.measure == "points" and figure.stated > figure.actual
        for story in figure.stories:
            if story in doubtful and (reading.measure != "stories" or reading.part):
                figure.doubt_it(doubtful[story])
            elif may_be_short and story.points is None and story.status not in SET_ASIDE:
                figure.doubt_it("it may include stories that have no estimate")


def _is_addend(quantity: Quantity) -> bool:
    """Neither number of "10 pts (+ 6 pts optional)" is the sum."""
    is_added = quantity.follows is not None and quantity.follows.tail.rstrip().endswith("+")
    return is_added or re.match(r"[^+(]*\s\(?\+", quantity.tail) is not None


def _doubt_percentages(figures: list[CheckedFigure]) -> None:
    """A percentage is fixed only beside the numbers that it is made of."""
    for line in by_line(figures).values():
        counts = [figure for figure in line if figure.reading.measure != "percent"]
        settled = all(figure.holds_as or figure.trust is Trust.CERTAIN for figure in counts)
        has_basis = any(not figure.holds_as or figure.claim.quantity.whole for figure in counts)
        for figure in line:
            if figure.reading.measure == "percent" and not (settled and has_basis):
                figure.doubt_it("it does not say what it is a share of")
