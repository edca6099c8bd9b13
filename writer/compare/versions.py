"""What changed in the plan between two versions of a backlog, and the patch that replays it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.to_model import own_model
from grammar.ids import is_id
from grammar.model import Story
from grammar.patch import Policy
from writer.compare.authored_text import rewritten_text
from writer.compare.difference import Difference, addition, as_new_story, changed_values, difference
from writer.compare.match_stories import match_stories


def compare(old: Compilation, new: Compilation) -> list[Difference]:
    """In an order in which their operations replay."""
    return list(_Comparison(old, new).differences())


class _Comparison:
    def __init__(self, old: Compilation, new: Compilation) -> None:
        self._old, self._new = old, new
        self._matched = match_stories(old, new)
        known = set(self._matched.values())
        self._added = [story for story in new.stories.all if story not in known]
        self._removed = [story for story in old.stories.all if story not in self._matched]
        lettered: dict[str, list[ResolvedStory]] = {}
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
        pairs = [(own_model(was), own_model(now)) for was, now in self._matched.items()]
        yield from (each for was, now in pairs for each in changed_values(was, now))
        whole_of = {part: whole for whole, parts in self._parts.items() for part in parts}
        yield from (_split(whole, parts) for whole, parts in self._parts.items())
        yield from (addition(own_model(story)) for story in self._added if story not in whole_of)
        yield from (_removal(story) for story in self._removed if story not in self._parts)
        for was, now in pairs:
            yield from self._changed_dependencies(was.depends_on, now, None)
        for story in self._added:
            inherited = whole_of[story].depends_on if story in whole_of else ()
            yield from self._changed_dependencies(inherited, own_model(story), Policy.WRITEBACK)
        yield from self._moves()
        yield from self._changed_epics()
        yield from self._reordered_epics()
        yield from rewritten_text(self._old, self._new, self._matched)

    def _new_epics(self) -> Iterator[Difference]:
        order = self._new.stated_order
        for above, epic in zip([None, *order], order, strict=False):
            if not self._old.epics.with_id(epic.id):
                op = {
                    "op": "add_epic",
                    "id": epic.id if epic.id != epic.title and is_id(epic.id) else None,
                    "title": epic.title,
                    "priority": epic.priority,
                    "after": above and above.id,
                }
                yield difference("epic added", epic.id, epic.title, f"after {above.id}" if above else "", op)

    def _changed_epics(self) -> Iterator[Difference]:
        for epic in self._old.epics.all:
            if not self._new.epics.with_id(epic.id):
                yield difference("epic removed", epic.id, epic.title, "")
        for epic in self._new.epics.all:
            was = self._old.epics.with_id(epic.id)
            known = {note.text for note in was.notes} if was else set()
            for note in epic.notes:
                if note.text not in known:
                    op = {"op": "add_note", "epic": epic.id, "text": note.text}
                    yield difference("note added", epic.id, epic.title, note.text, op)

    def _reordered_epics(self) -> Iterator[Difference]:
        """A new epic can only be added after another, so one that comes first has to be moved there."""
        before = [now for epic in self._old.stated_order if (now := self._new.epics.with_id(epic.id))]
        kept, order = set(before), self._new.stated_order
        is_reordered = before != [epic for epic in order if epic in kept]
        if is_reordered or (before and order[0] not in kept):
            ids, needs = [epic.id for epic in order], None if is_reordered else Policy.WRITEBACK
            op = {"op": "reorder_epics", "order": ids}
            yield difference("epics reordered", "", "", " ".join(ids), op, needs=needs)

    def _changed_dependencies(self, old: tuple[str, ...], now: Story, needs: Policy | None) -> Iterator[Difference]:
        carried = [each for name in old for each in self._successors.get(name, [name])]
        for op, kind, names, others in (
            ("add_dependency", "waits for", now.depends_on, carried),
            ("remove_dependency", "no longer waits for", carried, now.depends_on),
        ):
            for name in names:
                if name not in others:
                    change = {"op": op, "story": now.name, "on": name}
                    yield difference(kind, now.name, now.title, name, change, needs=needs)

    def _moves(self) -> Iterator[Difference]:
        """Changes of epic, then of place within one. On a board, a story's place follows from its status."""
        order = self._order_without_moves()
        for epic, stories in list(order.items()):
            for story in [story for story in stories if story.epic and _epic_of(story) != epic]:
                stories.remove(story)
                order[_epic_of(story)].append(story)
                op = {"op": "move", "story": story.name, "epic": _epic_of(story)}
                yield difference("moved", story.name, story.title, f"{epic or 'no epic'} → {_epic_of(story)}", op)
        if not any(story.section.nearest("status") for story in self._new.stories.all):
            yield from (each for stories in order.values() for each in self._reorderings(stories))

    def _order_without_moves(self) -> dict[str | None, list[ResolvedStory]]:
        """The new stories of each epic, as the other operations leave them."""
        order: dict[str | None, list[ResolvedStory]] = defaultdict(list)
        for was in self._old.stories.all:
            if was in self._parts or was in self._matched:
                order[_epic_of(was)] += self._parts.get(was) or [self._matched[was]]
        placed = {story for stories in order.values() for story in stories}
        for story in self._added:
            if story not in placed:
                order[_epic_of(story)].append(story)
        return order

    def _reorderings(self, stories: list[ResolvedStory]) -> Iterator[Difference]:
        wanted = sorted(stories, key=self._new.stories.position.__getitem__)
        if stories == wanted:
            return
        added = set(self._added)
        was, now = ([story for story in order if story not in added] for order in (stories, wanted))
        needs = Policy.WRITEBACK if was == now else None
        for previous, story in pairwise(wanted):
            if stories.index(story) < stories.index(previous):
                stories.remove(story)
                stories.insert(stories.index(previous) + 1, story)
                op = {"op": "move", "story": story.name, "after": previous.name}
                yield difference("moved", story.name, story.title, f"after {previous.name}", op, needs=needs)


def _split(whole: ResolvedStory, parts: list[ResolvedStory]) -> Difference:
    op = {"op": "split", "story": whole.name, "into": [as_new_story(own_model(part)) for part in parts]}
    return difference("split", whole.name, whole.title, "into " + ", ".join(part.name for part in parts), op)


def _removal(story: ResolvedStory) -> Difference:
    size = "" if story.points is None else f"{story.points} pts"
    return difference("removed", story.name, story.title, size, {"op": "remove", "story": story.name})


def _epic_of(story: ResolvedStory) -> str | None:
    return story.epic.id if story.epic else None
