"""Lines in which a tool restates how far a phase has come: a box, a share of its plans, and a status."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compiler.forms.read_file import Document
from compiler.markdown.edits import Replace
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolved import ResolvedEpic
from compiler.words.lexicon import Lexicon
from grammar.model import SET_ASIDE, Place, Span, Status

_WORDS = {Status.TODO: "Not started", Status.WIP: "In progress", Status.DONE: "Complete"}


class Echo(NamedTuple):
    """`edits` would make it agree with the phase's stories. It `is_ahead` if it says more than they show."""

    line: Place
    epic: ResolvedEpic
    done: int
    total: int
    edits: list[Replace]
    is_ahead: bool


def find_echoes(document: Document, epics: Epics, lexicon: Lexicon) -> Iterator[Echo]:
    """A line that names no phase is about the one that it stands under."""
    source = document.source
    for pattern in map(re.compile, document.layout.tool.echoes):
        for number, line in enumerate(source.readable, 1):
            if (found := pattern.match(line)) and number not in document.fenced_lines:
                homes = (each for each in epics.all if each.home and each.home.line < number <= each.home.end)
                epic = epics.with_id(f"Phase {found['epic']}") if "epic" in pattern.groupindex else next(homes, None)
                if epic and epic.stories:
                    yield _echo(found, (source.name, number), epic, lexicon)


def _echo(found: re.Match[str], line: Place, epic: ResolvedEpic, lexicon: Lexicon) -> Echo:
    counted = [story for story in epic.stories if story.status not in SET_ASIDE]
    done, total = sum(story.status is Status.DONE for story in counted), len(counted)
    said = {name: text for name, text in found.groupdict().items() if text}
    status = Status.DONE if done == total else Status.WIP if done else Status.TODO
    stated = lexicon.status(said.get("status") or said.get("box", ""))
    wanted = {"done": str(done), "total": str(total)}
    if said.get("total") == str(len(epic.stories)):
        del wanted["total"]
    if "box" in said and (stated is Status.DONE) != (status is Status.DONE):
        wanted["box"] = "[x]" if status is Status.DONE else "[ ]"
    # Work on a phase starts before its first plan is done.
    if stated in _WORDS and stated is not status and (stated, status) != (Status.WIP, Status.TODO):
        wanted["status"] = _WORDS[status]
    wrong = [name for name in wanted if said.get(name, wanted[name]) != wanted[name]]
    edits = [Replace(Span(*line, *found.span(name)), wanted[name]) for name in wrong]
    if "total" in wrong and (unit := re.compile(r" plans?\b").match(found.string, found.end("total"))):
        edits.append(Replace(Span(*line, *unit.span()), " plan" if total == 1 else " plans"))
    says_more = int(said.get("done", 0)) > done or int(said.get("total", 0)) > len(epic.stories)
    return Echo(line, epic, done, total, edits, says_more or (stated is Status.DONE and status is not Status.DONE))
