"""What changed in the plan between two versions of a backlog, and the patch that replays it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from compiler.compilation import Compilation
from compiler.emit import emit_story
from compiler.entries import Entry
from grammar.ids import is_id
from grammar.model import Frozen, Status, Story
from grammar.patch import AnyOperation, Patch, Policy
from grammar.vocabulary import fold
from writer.matching import match_stories
from writer.merge.pieces import pieces_of

Op = dict[str, Any]
_SETTERS = {
    "status": "status changed",
    "points": "re-estimated",
    "priority": "reprioritised",
    "description": "described",
    "title": "retitled",
}


class Difference(Frozen):
    """`needs` is the least policy that allows it. Without `ops`, no patch can say it."""

    kind: str
    subject: str
    title: str = ""
    detail: str = ""
    needs: Policy
    ops: tuple[AnyOperation, ...] = ()


def compare(old: Compilation, new: Compilation) -> list[Difference]:
    """In an order in which their operations replay."""
    return list(_Comparison(old, new).differences())


def patch_of(differences: list[Difference], reason: str) -> Patch:
    return Patch(reason=reason, ops=tuple(op for difference in differences for op in difference.ops))


def _difference(kind: str, subject: str, title: str, detail: str, *ops: Op, needs: Policy | None = None) -> Difference:
    parsed = Patch.model_validate({"ops": ops}).ops
    needs = needs or max((op.policy for op in parsed), key=list(Policy).index, default=Policy.OPERATOR)
    return Difference(kind=kind, subject=subject, title=title, detail=detail, needs=needs, ops=parsed)


class _Comparison:
    def __init__(self, old: Compilation, new: Compilation) -> None:
        self._old, self._new = old, new
        self._matched = match_stories(old, new)
        known = set(self._matched.values())
        self._added = [story for story in new.stories.all if story not in known]
        self._removed = [story for story in old.stories.all if story not in self._matched]
        lettered: dict[str, list[Entry]] = {}
        for story in self._added:
            lettered.setdefault(re.sub(r"(?<=\d)[a-z]$", "", story.id or ""), []).append(story)
        self._parts = {
            whole: parts for whole in self._removed if whole.id and len(parts := lettered.get(whole.id, [])) > 1
        }
        # What each old name is called now, for the dependencies on it.
        self._successors = {story.name: [part.name for part in self._parts.get(story, [])] for story in self._removed}
        self._successors |= {was.name: [now.name] for was, now in self._matched.items() if was.name != now.name}

    def differences(self) -> Iterator[Difference]:
        yield from self._new_epics()
        pairs = [(emit_story(was), emit_story(now)) for was, now in self._matched.items()]
        yield from (each for was, now in pairs for each in _changed_values(was, now))
        is_part = {part: whole for whole, parts in self._parts.items() for part in parts}
        for whole, parts in self._parts.items():
            into = [_new_story(emit_story(part)) for part in parts]
            yield _difference(
                "split",
                whole.name,
                whole.title,
                "into " + ", ".join(part.name for part in parts),
                {"op": "split", "story": whole.name, "into": into},
            )
        yield from (_addition(emit_story(story)) for story in self._added if story not in is_part)
        for story in (story for story in self._removed if story not in self._parts):
            yield _difference(
                "removed",
                story.name,
                story.title,
                f"{story.points} pts" * (story.points is not None),
                {"op": "remove", "story": story.name},
            )
        for was, now in pairs:
            yield from self._changed_dependencies(was.depends_on, now, None)
        for story in self._added:
            inherited = is_part[story].depends_on if story in is_part else ()
            yield from self._changed_dependencies(inherited, emit_story(story), Policy.WRITEBACK)
        yield from self._moves()
        yield from self._changed_epics()
        yield from self._rewritten_text()

    def _new_epics(self) -> Iterator[Difference]:
        order = self._new.stated_order
        for above, group in zip([None, *order], order, strict=False):
            if not self._old.epics.with_id(group.id):
                op = {
                    "op": "add_epic",
                    "id": group.id if group.id != group.title and is_id(group.id) else None,
                    "title": group.title,
                }
                yield _difference(
                    "epic added",
                    group.id,
                    group.title,
                    f"after {above.id}" if above else "",
                    op | {"priority": group.priority, "after": above and above.id},
                )

    def _changed_epics(self) -> Iterator[Difference]:
        for group in self._old.epics.all:
            now = self._new.epics.with_id(group.id)
            if not now:
                yield _difference("epic removed", group.id, group.title, "")
        for group in self._new.epics.all:
            was = self._old.epics.with_id(group.id)
            for note in (
                note.text for note in group.notes if not was or note.text not in [each.text for each in was.notes]
            ):
                yield _difference(
                    "note added", group.id, group.title, note, {"op": "add_note", "epic": group.id, "text": note}
                )
        before = [now for group in self._old.stated_order if (now := self._new.epics.with_id(group.id))]
        kept, order = set(before), self._new.stated_order
        is_reordered = before != [group for group in order if group in kept]
        if is_reordered or (before and order[0] not in kept):
            ids = [group.id for group in order]
            yield _difference(
                "epics reordered",
                "",
                "",
                " ".join(ids),
                {"op": "reorder_epics", "order": ids},
                needs=None if is_reordered else Policy.WRITEBACK,
            )

    def _changed_dependencies(self, old: tuple[str, ...], now: Story, needs: Policy | None) -> Iterator[Difference]:
        carried = [each for name in old for each in self._successors.get(name, [name])]
        for op, kind, names, others in (
            ("add_dependency", "waits for", now.depends_on, carried),
            ("remove_dependency", "no longer waits for", carried, now.depends_on),
        ):
            for name in (name for name in names if name not in others):
                yield _difference(
                    kind, now.name, now.title, name, {"op": op, "story": now.name, "on": name}, needs=needs
                )

    def _moves(self) -> Iterator[Difference]:
        """Changes of epic, then of place within one. On a board, a story's place follows from its status."""
        order: dict[str | None, list[Entry]] = {}
        for was in self._old.stories.all:
            for now in self._parts.get(was) or filter(None, [self._matched.get(was)]):
                order.setdefault(_epic_of(was), []).append(now)
        placed = {story for stories in order.values() for story in stories}
        for story in (story for story in self._added if story not in placed):
            order.setdefault(_epic_of(story), []).append(story)
        for epic, stories in list(order.items()):
            for story in [story for story in stories if story.epic and _epic_of(story) != epic]:
                stories.remove(story)
                order.setdefault(_epic_of(story), []).append(story)
                yield _difference(
                    "moved",
                    story.name,
                    story.title,
                    f"{epic or 'no epic'} → {_epic_of(story)}",
                    {"op": "move", "story": story.name, "epic": _epic_of(story)},
                )
        if not any(story.section.nearest("status") for story in self._new.stories.all):
            yield from (each for stories in order.values() for each in self._reorderings(stories))

    def _reorderings(self, stories: list[Entry]) -> Iterator[Difference]:
        wanted = sorted(stories, key=self._new.stories.position.__getitem__)
        added = set(self._added)
        is_only_additions = [each for each in stories if each not in added] == [
            each for each in wanted if each not in added
        ]
        for previous, story in pairwise(wanted) if stories != wanted else ():
            if stories.index(story) < stories.index(previous):
                stories.remove(story)
                stories.insert(stories.index(previous) + 1, story)
                op = {"op": "move", "story": story.name, "after": previous.name}
                yield _difference(
                    "moved",
                    story.name,
                    story.title,
                    f"after {previous.name}",
                    op,
                    needs=Policy.WRITEBACK if is_only_additions else None,
                )

    def _rewritten_text(self) -> Iterator[Difference]:
        """Authored text that is gone or changed. Any policy may add text, and only the operator's may alter it."""
        for was, now in self._matched.items():
            if _other_words(was) - _other_words(now):
                yield _difference("text changed", now.name, now.title, f"{now.span.file}:{now.span.line}")
        kept = Counter(words for _, words in _prose(self._new))
        for text, words in _prose(self._old):
            kept[words] -= 1
            if kept[words] < 0:
                yield _difference("text changed", "", "", text.strip())


def _epic_of(story: Entry) -> str | None:
    return story.epic.id if story.epic else None


def _addition(story: Story) -> Difference:
    size = None if story.points is None else f"{story.points} pts"
    detail = ", ".join(filter(None, (story.epic, size, story.status)))
    return _difference(
        "added", story.name, story.title, detail, {"op": "add_story", "epic": story.epic, **_new_story(story)}
    )


def _new_story(story: Story) -> Op:
    values = story.model_dump(include={"title", "points", "priority", "description", "criteria", "notes", "fields"})
    return values | {
        "id": story.id if is_id(story.id or "") else None,
        "status": story.status if story.status is not Status.UNKNOWN else None,
    }


def _changed_values(was: Story, now: Story) -> Iterator[Difference]:
    if was.id != now.id:
        ops = [{"op": "renumber", "story": was.name, "id": now.id}] * is_id(now.id or "")
        yield _difference("renumbered", now.name, now.title, f"{was.id or 'no id'} → {now.id or 'no id'}", *ops)
    for name, kind in _SETTERS.items():
        old, new = getattr(was, name), getattr(now, name)
        if old != new and (name != "status" or (old or Status.TODO) != (new or Status.TODO)):
            value = {"status": new or Status.TODO, "description": new or ""}.get(name, new)
            ops = [{"op": f"set_{name}", "story": now.name, name: value}] * (
                value is not Status.UNKNOWN and (value is not None or name == "points")
            )
            detail = (
                "" if name == "description" else f"{'none' if old is None else old} → {'none' if new is None else new}"
            )
            yield _difference("finished" if new is Status.DONE else kind, now.name, now.title, detail, *ops)
    for kind, op, olds, news in (
        ("criterion", "add_criterion", was.criteria, now.criteria),
        ("note", "add_note", was.notes, now.notes),
    ):
        for text in (text for text in news if text not in olds):
            yield _difference(f"{kind} added", now.name, now.title, text, {"op": op, "story": now.name, "text": text})
        yield from (_difference(f"{kind} removed", now.name, now.title, text) for text in olds if text not in news)


def _other_words(story: Entry) -> Counter[str]:
    """The words of a story that no value of the model accounts for."""
    source = story.section.source
    words = Counter(
        word
        for line in source.lines[story.span.line - 1 : story.end]
        for word in fold(re.sub(r"^\s*\d+[.)] |\[[xX]\]", "", line))
    )
    spans = [
        slot.outer if slot.kind == "tag" and slot.outer else slot.span
        for role, slot in story.slots.items()
        if role not in ("strike", "box")
    ]
    spans += [each.span for each in (*story.description, *story.criteria, *story.notes) if story.form != "table"]
    own = {span for span in spans if span.file == source.name and story.span.line <= span.line <= story.end}
    return words - Counter(word for span in own for word in fold(source.text(span)))


def _prose(backlog: Compilation) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each line that belongs to no story, with its words less its figures."""
    stories = backlog.stories.all
    ranges = [(each.span, each.end) for story in stories for each in story.mentions]
    ranges += [(each.span, each.end) for story in stories for each in story.annexes]
    theirs = {(span.file, line) for span, end in ranges for line in range(span.line, end + 1)}
    skipped = {backlog.documents[file].source.lines[line - 1] for file, line in theirs}
    for file in backlog.documents:
        for piece in pieces_of(backlog, file, {story: story for story in stories}):
            if isinstance(piece.key, str) and piece.lines[0].text not in skipped and (words := fold(piece.key)):
                yield from (
                    [(piece.lines[0].text, words)]
                    if "backlogc: retired" not in piece.key
                    else [(f"retired id {name}", (name,)) for name in backlog.retired]
                )
