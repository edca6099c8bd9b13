"""Which tickets the backlog already has: by a recorded key, by id, or by title."""

import re
from collections import defaultdict
from pathlib import PurePath

from backlog.exchange.tickets import Ticket, Tickets
from compiler.compilation import Compilation
from compiler.markdown.inline import cell_text
from compiler.resolve.resolved import ResolvedStory
from grammar.ids import id_key
from writer.compare.match_stories import is_surely_same

NOTE = "Imported from {}"
_IN_NOTE = re.compile(NOTE.format("(.+)"))
_IN_TITLE = re.compile(r" \(from ([^()]+)\)$")


def origin(key: str, source: str) -> str:
    """What the backlog records of a key. Every sheet has a row 1, so a bare number takes its file's name."""
    return f"{PurePath(source).stem.strip('<>')}#{key}" if key.replace(".", "").isdigit() else key


def by_origin(backlog: Compilation) -> dict[str, ResolvedStory]:
    return {recorded: story for story in reversed(backlog.stories.all) for recorded in origins_of(story)}


def origins_of(story: ResolvedStory) -> list[str]:
    column = [cell_text(slot.text) for name, slot in story.others.items() if name.casefold() == "source"]
    found = [*(_IN_NOTE.fullmatch(note.text) for note in story.notes), _IN_TITLE.search(story.title)]
    return [each[1] for each in found if each] + [text for text in column if text.strip("-–— ")]


def recognise(tickets: Tickets, backlog: Compilation) -> dict[Ticket, ResolvedStory]:
    recorded = by_origin(backlog)
    known = {each: story for each in tickets.all if (story := recorded.get(origin(each.key, tickets.source)))}
    known |= _by_id([each for each in tickets.all if each not in known], backlog)
    claimed = set(known.values())
    titled = defaultdict(list)
    for story in (story for story in backlog.stories.all if story not in claimed):
        titled[_IN_TITLE.sub("", story.title).casefold()].append(story)
    # A namesake in the ticket's own epic goes first; after that, the story may have been moved.
    for in_same_epic in (True, False):
        for ticket in (each for each in tickets.all if each not in known):
            namesakes = titled[_IN_TITLE.sub("", ticket.story.title).casefold()]
            fitting = (story for story in namesakes if not in_same_epic or _shares_epic(ticket, story))
            if namesake := next((story for story in fitting if not _is_sibling(ticket, story)), None):
                known[ticket] = namesake
                namesakes.remove(namesake)
    return known


def _by_id(tickets: list[Ticket], backlog: Compilation) -> dict[Ticket, ResolvedStory]:
    """Two backlogs may both have an S-001, so ids count only if at least half of them come with the same title."""
    pairs = {
        ticket: min(stories, key=lambda story: story.title != ticket.story.title)
        for ticket in tickets
        if ticket.key and (stories := backlog.stories.by_key.get(id_key(ticket.key)))
    }
    same = {ticket: story for ticket, story in pairs.items() if is_surely_same(story.title, ticket.story.title)}
    return pairs if 2 * len(same) >= len(pairs) else same


def _shares_epic(ticket: Ticket, story: ResolvedStory) -> bool:
    return bool(ticket.epic and story.epic and ticket.epic.title in (story.epic.title, story.epic.id))


def _is_sibling(ticket: Ticket, story: ResolvedStory) -> bool:
    """Whether the story came from another ticket of the same tracker."""
    series = ticket.key.rstrip("0123456789")
    return bool(series) and any(each.rstrip("0123456789") == series for each in origins_of(story))
