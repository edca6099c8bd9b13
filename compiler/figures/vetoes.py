"""A figure that seems wrong is trusted no further than the rest of the file allows.

A false alarm costs more than a miss, and a wrong fix more than either.
"""

import re
from collections import Counter
from collections.abc import Sequence

from compiler.figures.checked_figure import Tally, by_line
from compiler.figures.numbers import Quantity
from compiler.figures.story_sets import Scopes
from compiler.figures.subject import Trust
from compiler.forms.candidate import Entry
from compiler.forms.read_file import Document
from compiler.words.lexicon import Lexicon
from grammar.model import SET_ASIDE


def doubt_wrong_figures(
    tallies: list[Tally], documents: list[Document], scopes: Scopes, has_unread: bool, lexicon: Lexicon
) -> None:
    if not (wrong := [tally for tally in tallies if not tally.holds_as]):
        return
    _trust_confirmed_guesses(tallies)
    _follow_convention(tallies, wrong)
    _doubt_other_scales(wrong, scopes)
    _doubt_estimates_of_empty_epics(wrong, scopes)
    capacities = _capacities(documents, lexicon)
    doubtful = _doubtful_stories(scopes.everything.stories, lexicon)
    for tally in wrong:
        _doubt_alone(tally, capacities, doubtful, has_unread)
        _doubt_scope(tally, scopes)
    _doubt_percentages(tallies)


def _trust_confirmed_guesses(tallies: list[Tally]) -> None:
    """If "23 stories" is right for a guessed scope, the "147 points" beside it is about that scope too."""
    for line in by_line(tally for tally in tallies if tally.subject.by_resemblance).values():
        confirmed = next((tally.holds_as for tally in line if tally.stated > 3 and tally.holds_as), None)
        for tally in line:
            if not confirmed or tally.holds_as:
                continue
            same = [r for r in tally.values if (r.scope, r.left_out) == (confirmed.scope, confirmed.left_out)]
            if same and 0 < abs(tally.values[same[0]] - tally.stated) <= 0.1 * tally.stated:
                tally.rivals, tally.trust, tally.doubt = same[:1], Trust.LIKELY, "its scope is a guess"


def _follow_convention(tallies: list[Tally], wrong: list[Tally]) -> None:
    """The figures that are right show whether this file counts parked and dropped stories."""
    possible = {reading.left_out for tally in wrong for reading in tally.rivals}
    for tally in tallies:
        if (held := tally.holds_as) and tally.trust and held.measure != "percent":
            alike = {
                r.left_out: v
                for r, v in tally.values.items()
                if (r.measure, r.scope, r.part) == (held.measure, held.scope, held.part)
            }
            possible -= {left_out for left_out, value in alike.items() if value != tally.stated}
    for tally in wrong:
        tally.rivals = [reading for reading in tally.rivals if reading.left_out in possible] or tally.rivals


def _doubt_other_scales(wrong: list[Tally], scopes: Scopes) -> None:
    """Where the total is on another scale than the rows, the rows may be what is wrong."""
    far = [
        tally
        for tally in wrong
        if tally.trust and not tally.reading.part and tally.reading.measure != "percent" and _is_far(tally)
    ]
    whole = {tally.reading.measure for tally in far if len(tally.stories) == len(scopes.everything.stories)}
    for tally in far + [tally for tally in wrong if tally.reading.measure in whole]:
        tally.doubt_it("it is on another scale than the stories")
    for tally in far:
        if tally.reading.measure == "stories" and max(tally.stated, tally.actual) > 3 * min(tally.stated, tally.actual):
            tally.doubt_it("", Trust.GUESS)


def _is_far(tally: Tally) -> bool:
    return abs(tally.stated - tally.actual) > 20 and (
        tally.stated > 1.75 * tally.actual or 0 < 3 * tally.stated < tally.actual
    )


def _doubt_estimates_of_empty_epics(wrong: list[Tally], scopes: Scopes) -> None:
    """An epic that is not broken down yet has an estimate, which the total may include."""
    estimates = {(t.reading.measure, t.reading.scope): t.stated for t in wrong if not t.stories and not t.reading.part}
    extras: Counter[str] = Counter()
    for (measure, _), stated in estimates.items():
        extras[measure] += round(stated)
    for tally in wrong:
        if (extra := extras[tally.reading.measure]) and len(tally.stories) == len(scopes.everything.stories):
            is_explained = tally.stated == tally.actual + extra
            tally.doubt_it("some epics have an estimate and no stories", Trust.GUESS if is_explained else Trust.LIKELY)


def _capacities(documents: list[Document], lexicon: Lexicon) -> set[str]:
    sections = (section for document in documents for section in document.root.walk())
    outside_stories = (section for section in sections if not section.headline.id or section.role != "plain")
    texts = (block.text for section in outside_stories for block in section.blocks if len(block.text) < 120)
    return {number for text in texts for number in re.findall(r"\d+", text) if lexicon.has_term(text, "capacity")}


def _doubtful_stories(stories: Sequence[Entry], lexicon: Lexicon) -> dict[Entry, str]:
    doubtful = {}
    for story in stories:
        if any(_differs(mention, story) for mention in story.mentions):
            doubtful[story] = "a story that it covers is listed twice, with different values"
        elif story.row and story.row.misfit:
            doubtful[story] = "a row that it covers is broken"
        elif story.has_unreadable_points(lexicon):
            doubtful[story] = "points that it covers are unreadable"
    return doubtful


def _differs(mention: Entry, story: Entry) -> bool:
    pairs = ((mention.points, story.points), (mention.status, story.status))
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)


def _doubt_scope(tally: Tally, scopes: Scopes) -> None:
    """A figure is fixed only if it can hardly be about other stories than those that it was held against."""
    reading, stories = tally.reading, tally.stories
    if tally.trust is not Trust.CERTAIN or reading.measure == "percent":
        return
    if len(stories) == len(scopes.everything.stories) and scopes.main_parts and not tally.claim.is_title:
        others = (value for other, value in tally.values.items() if other.scope != reading.scope)
        parts = {scope.name for scope in scopes.main_parts} & {other.scope for other in tally.values}
        if parts and any(abs(value - tally.stated) < abs(tally.actual - tally.stated) for value in others):
            tally.doubt_it("it may leave out some of the stories")
    if reading.measure == "stories" and tally.stated > 1.5 * tally.actual + 5:
        tally.doubt_it("it may count stories that stand elsewhere")
    if reading.part and any(story.status is None for story in stories):
        tally.doubt_it("some stories that it covers have no status")
    is_sprint = bool(stories) and stories[0].section.nearest("phase") is not None and not _are_in_epics(stories)
    if is_sprint and not tally.claim.section.stories and len(stories) < len(scopes.everything.stories):
        tally.doubt_it("it may be what was planned for the sprint")


def _are_in_epics(stories: Sequence[Entry]) -> bool:
    return all(story.epic and story.epic.kind == "epic" for story in stories)


def _doubt_alone(tally: Tally, capacities: set[str], doubtful: dict[Entry, str], has_unread: bool) -> None:
    reading = tally.reading
    if tally.claim.quantity.approximate:
        tally.doubt_it("it is approximate")
    if _is_addend(tally.claim.quantity):
        tally.doubt_it("", Trust.GUESS)
    if len({tally.value(rival) for rival in tally.rivals}) > 1:
        other = next(rival for rival in tally.rivals if tally.value(rival) != tally.actual)
        tally.doubt_it(f"it could also be {tally.value(other)} ({other}{f', by {other.basis}' if other.basis else ''})")
    if reading.measure == "points" and str(tally.stated) in capacities:
        tally.doubt_it("it equals a capacity that the file states")
    if reading.measure == "epics":
        is_plain_count = tally.actual > 0 and not reading.part
        tally.doubt_it("epics may be counted in other ways", Trust.LIKELY if is_plain_count else Trust.GUESS)
    if has_unread:
        tally.doubt_it("something that looks like a story was not read")
    if tally.trust is Trust.CERTAIN:
        may_be_short = reading.measure == "points" and tally.stated > tally.actual
        for story in tally.stories:
            if story in doubtful and (reading.measure != "stories" or reading.part):
                tally.doubt_it(doubtful[story])
            elif may_be_short and story.points is None and story.status not in SET_ASIDE:
                tally.doubt_it("it may include stories that have no estimate")


def _is_addend(quantity: Quantity) -> bool:
    """Neither number of "10 pts (+ 6 pts optional)" is the sum."""
    is_added = quantity.follows is not None and quantity.follows.tail.rstrip().endswith("+")
    return is_added or re.match(r"[^+(]*\s\(?\+", quantity.tail) is not None


def _doubt_percentages(tallies: list[Tally]) -> None:
    """A percentage is fixed only beside the numbers that it is made of."""
    for line in by_line(tallies).values():
        counts = [tally for tally in line if tally.reading.measure != "percent"]
        settled = all(tally.holds_as or tally.trust is Trust.CERTAIN for tally in counts)
        has_basis = any(not tally.holds_as or tally.claim.quantity.whole for tally in counts)
        for tally in line:
            if tally.reading.measure == "percent" and not (settled and has_basis):
                tally.doubt_it("it does not say what it is a share of")
