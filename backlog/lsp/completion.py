"""Completion of ids, statuses and owners."""

import re
from collections.abc import Iterable

from lsprotocol import types

from backlog.lsp.view import View
from backlog.operations.assisting import story_at
from compiler.compilation import Compilation
from compiler.syntax.slots import Slot
from grammar.model import Span, Status

_MOST = 200
_BEGUN = re.compile(r"[\w.-]*$")


def complete(view: View, point: Span) -> types.CompletionList:
    before = view.line(point.file, point.line)[: point.start]
    begun = _BEGUN.findall(before)[0]
    role = "owners" if before.removesuffix(begun).endswith("@") else _role_at(view, point)
    sources = {"depends_on": _ids, "status": _statuses, "owners": _owners}
    plan = next(part for part in view.backlog.parts.values() if point.file in part.documents)
    # A line that is half typed has no fields yet, and may go on with anything.
    words = {word: detail for name, of in sources.items() if role in (name, None) for word, detail in of(plan).items()}
    fitting = [word for word in words if word.casefold().startswith(begun.casefold())]
    replaced = view.range_of(point._replace(start=point.start - len(begun)))
    items = [
        types.CompletionItem(word, detail=words[word], text_edit=types.TextEdit(replaced, word))
        for word in fitting[:_MOST]
    ]
    return types.CompletionList(is_incomplete=len(fitting) > _MOST, items=items)


def _role_at(view: View, point: Span) -> str | None:
    if not (story := story_at(view.backlog, point.file, point.line)):
        return None
    places: dict[str, Iterable[Slot]] = {
        "status": filter(None, [story.slots.get("status")]),
        "owners": story.team.places.get("owners", ()),
        "depends_on": story.waits,
    }
    line = view.line(point.file, point.line)

    def is_at(span: Span) -> bool:
        between = line[span.end : point.start] + line[point.start : span.start]
        return span.place == point.place and not between.strip()

    return next((role for role, slots in places.items() if any(is_at(slot.span) for slot in slots)), None)


def _ids(plan: Compilation) -> dict[str, str]:
    epics = {epic.id: epic.title for epic in plan.epics.all if epic.kind == "epic"}
    return {story.id: story.title for story in plan.stories.all if story.id} | epics


def _statuses(plan: Compilation) -> dict[str, str]:
    """In the file's own words, where it has one."""
    known = (story for story in plan.stories.all if "status" in story.slots and story.status is not Status.UNKNOWN)
    own = {story.slots["status"].text: str(story.status) for story in known if story.status}
    unused = (str(status) for status in Status if status is not Status.UNKNOWN and status not in own.values())
    return {word: meaning for word, meaning in own.items() if word} | {word: word for word in unused}


def _owners(plan: Compilation) -> dict[str, str]:
    return {owner: "owner" for story in plan.stories.all for owner in story.team.owners}
