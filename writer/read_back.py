"""The writer's own proof: the new text must read back as the draft says."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from grammar.ids import id_key
from grammar.model import Place, Status, Story
from writer.apply.draft import Draft, EpicDraft, StoryDraft
from writer.text.edit_buffer import Places


class Mismatch(NamedTuple):
    subject: StoryDraft | EpicDraft | None
    problem: str
    hint: str = "make this change by hand; `backlogc explain` shows how the file is read"


def mismatches(draft: Draft, after: Compilation, places: Places) -> Iterator[Mismatch]:
    yield from _in_stories(draft, after, places)
    for epic in draft.epics:
        yield from _in_epic(epic, after)
    if draft.new_order:
        wanted = [epic.id for epic in draft.new_order if epic.origin and epic.origin.stories]
        if [group.id for group in after.stated_order if group.stories] != wanted:
            yield Mismatch(None, "the epics would not be in that order")


def _in_stories(draft: Draft, after: Compilation, places: Places) -> Iterator[Mismatch]:
    unclaimed: dict[Place | None, ResolvedStory] = {story.span.place: story for story in after.stories.all}
    for story in draft.touched:
        if story.spot:
            old_place = story.origin.span.place if story.origin else None
            found = unclaimed.pop(places.get(story) or places.get(old_place), None)
            yield from (Mismatch(story, problem) for problem in _differences(story, found, after))
    for entry in draft.backlog.stories.all:
        if draft.of_entry.get(entry) not in draft.touched:
            found = unclaimed.pop(places.get(entry.span.place), None)
            if found is None or values_of(found) != values_of(entry):
                yield Mismatch(None, f"{entry.name} would be read differently")
    for entry in unclaimed.values():
        yield Mismatch(None, f'"{entry.title}" would be read as a story')


def _in_epic(epic: EpicDraft, after: Compilation) -> Iterator[Mismatch]:
    group = after.epics.with_id(epic.id)
    if group is None:
        if not epic.origin:
            hint = f"backlogc add-epic {shlex.quote(epic.title)} --story TITLE"
            yield Mismatch(epic, "in this file, an epic needs a story to be read as one", hint)
    elif not epic.origin and group.sections and group.title != epic.title:
        yield Mismatch(epic, f'the title of epic {epic.id} would be read as "{group.title}"')
    elif epic.notes and sorted(note.text for note in group.notes) != sorted(epic.notes):
        yield Mismatch(epic, f"the notes of epic {epic.id} would be read differently")


def values_of(entry: ResolvedStory) -> tuple[object, ...]:
    texts = [
        [each.text for each in part] if part else None for part in (entry.description, entry.criteria, entry.notes)
    ]
    return (*facts_of(entry), entry.title, texts)


def facts_of(entry: ResolvedStory) -> tuple[object, ...]:
    """A story's values apart from its prose, so not even formatting may change them."""
    return (entry.id, entry.points, entry.priority, entry.status, entry.epic and entry.epic.id, entry.depends_on)


def _differences(draft: StoryDraft, found: ResolvedStory | None, after: Compilation) -> Iterator[str]:
    wanted: Story = draft.story
    if found is None:
        yield f"{wanted.name} would not be read as a story"
        return
    key = after.lexicon.epic_key
    pairs: dict[str, tuple[object, object]] = {
        "id": (id_key(wanted.id or ""), id_key(found.id or "")),
        "title": (wanted.title, found.title),
        "points": (wanted.points, found.points),
        "priority": (wanted.priority, found.priority),
        "status": (wanted.status or Status.TODO, found.status or Status.TODO),
        "epic": (key(wanted.epic or ""), key(found.epic.id if found.epic else "")),
        "dependencies": (sorted(map(id_key, wanted.depends_on)), sorted(map(id_key, found.depends_on))),
        "description": (wanted.description or "", "\n".join(line.text for line in found.description)),
        "criteria": (sorted(wanted.criteria), sorted(criterion.text for criterion in found.criteria)),
        "notes": (sorted(wanted.notes), sorted(note.text for note in found.notes)),
    }
    for name in _left_to_the_headings(draft, found):
        del pairs[name]
    for name, (expected, actual) in pairs.items():
        if expected != actual:
            yield f"the {name} of {wanted.name} would be read as {str(actual)!r}"


def _left_to_the_headings(draft: StoryDraft, found: ResolvedStory) -> Iterator[str]:
    """What a new or moved story does not say itself, it takes from where it lands."""
    origin, story = draft.origin, draft.story
    was_ranked = origin is not None and "priority" not in origin.slots and origin.priority == story.priority
    may_have_moved = draft.has_moved or (origin is not None and origin.status is not story.status)
    if may_have_moved and (story.priority is None or was_ranked):
        yield "priority"
    was_parked = origin is not None and origin.status is story.status is Status.PARKED
    if draft.has_moved and was_parked and found.status in (None, Status.TODO):
        yield "status"
    if not origin and story.epic is None:
        yield "epic"
