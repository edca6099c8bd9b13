"""Which tickets the backlog already has: by a recorded key, by id, or by title."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import PurePath

from backlog.exchange.tickets import Ticket, Tickets
from compiler.compilation import Compilation
from compiler.markdown.inline import cell_text
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.titles import title_overlap
from compiler.syntax.handles import without_handles
from grammar.ids import id_key
from grammar.patch import NewStory
from writer.compare.match_stories import is_surely_same

NOTE = "Imported from {}"
_IN_NOTE = re.compile(NOTE.format("(.+)"))
_IN_TITLE = re.compile(r" \(from ([^()]+)\)$")


def key_to_record(key: str, source: str) -> str:
    """What the backlog records of a key. Every sheet has a row 1, so a bare number takes its file's name."""
    return f"{PurePath(source).stem.strip('<>')}#{key}" if key.replace(".", "").isdigit() else key


def by_recorded_key(backlog: Compilation) -> dict[str, list[ResolvedStory]]:
    stories = defaultdict(list)
    for story in backlog.stories.all:
        for recorded in recorded_keys(story):
            stories[recorded].append(story)
    return stories


def without_recorded_key(title: str) -> str:
    return _IN_TITLE.sub("", title)


def recorded_keys(story: ResolvedStory) -> list[str]:
    column = [cell_text(slot.text) for name, slot in story.others.items() if name.casefold() == "source"]
    found = [*(_IN_NOTE.fullmatch(note.text) for note in story.notes), _IN_TITLE.search(without_handles(story.title))]
    return [each[1] for each in found if each] + [text for text in column if text.strip("-–— ")]


def recognise(tickets: Tickets, backlog: Compilation, is_update: bool) -> dict[Ticket, ResolvedStory]:
    known = _by_key(tickets, backlog)
    known |= _by_id([each for each in tickets.all if each not in known], tickets.is_export, is_update, backlog)
    claimed = set(known.values())
    titled = defaultdict(list)
    for story in (story for story in backlog.stories.all if story not in claimed):
        titled[_own_title(story).casefold()].append(story)
    # A namesake in the ticket's own epic goes first; after that, the story may have been moved.
    for in_same_epic in (True, False):
        for ticket in (each for each in tickets.all if each not in known):
            namesakes = titled[_own_title(ticket.story).casefold()]
            fitting = (story for story in namesakes if not in_same_epic or _shares_epic(ticket, story))
            if namesake := next((story for story in fitting if not _is_sibling(ticket, story)), None):
                known[ticket] = namesake
                namesakes.remove(namesake)
    return known


def _by_key(tickets: Tickets, backlog: Compilation) -> dict[Ticket, ResolvedStory]:
    """Every tracker has an issue 7, so bare numbers count only if some come with a title that is much the same."""
    recorded = by_recorded_key(backlog)
    pairs = _paired(tickets.all, lambda key: recorded.get(key_to_record(key, tickets.source), []))
    numbered = [ticket for ticket in pairs if ticket.key.lstrip("#").isdigit()]
    if any(title_overlap(_own_title(pairs[ticket]), ticket.story.title) > 0.5 for ticket in numbered):
        return pairs
    return {ticket: story for ticket, story in pairs.items() if not ticket.key.lstrip("#").isdigit()}


def _by_id(
    tickets: list[Ticket], is_export: bool, is_update: bool, backlog: Compilation
) -> dict[Ticket, ResolvedStory]:
    """Two backlogs may both have an S-001, so ids count only if most come with the same title; in an export, half.

    An export that comes back as an update needs only one title, or one epic's, to show that it is this backlog's.
    """
    pairs = _paired(tickets, lambda key: backlog.stories.by_key.get(id_key(key), []))
    same = {ticket: story for ticket, story in pairs.items() if is_surely_same(story.title, ticket.story.title)}
    if is_export and is_update and (same or any(_shares_epic(*pair) for pair in pairs.items())):
        return pairs
    return pairs if 2 * len(same) + is_export > len(pairs) else same


def _paired(tickets: list[Ticket], with_key: Callable[[str], list[ResolvedStory]]) -> dict[Ticket, ResolvedStory]:
    """A story is one ticket's, the likeliest: a spreadsheet turns the id 1.10 into 1.1."""

    def doubt(pair: tuple[Ticket, ResolvedStory]) -> tuple[bool, bool]:
        ticket, story = pair
        return ticket.plan != (story.plan or ""), _own_title(story) != _own_title(ticket.story)

    pairs: dict[Ticket, ResolvedStory] = {}
    claimed = set()
    possible = ((ticket, story) for ticket in tickets if ticket.key for story in with_key(ticket.key))
    for ticket, story in sorted(possible, key=doubt):
        if ticket not in pairs and story not in claimed:
            pairs[ticket] = story
            claimed.add(story)
    return {ticket: pairs[ticket] for ticket in tickets if ticket in pairs}


def _own_title(story: ResolvedStory | NewStory) -> str:
    return without_recorded_key(without_handles(story.title))


def _shares_epic(ticket: Ticket, story: ResolvedStory) -> bool:
    return bool(ticket.epic and story.epic and ticket.epic.title in (story.epic.title, story.epic.id))


def _is_sibling(ticket: Ticket, story: ResolvedStory) -> bool:
    """Whether the story came from another ticket of the same tracker."""
    series = ticket.key.rstrip("0123456789")
    return bool(series) and any(each.rstrip("0123456789") == series for each in recorded_keys(story))
