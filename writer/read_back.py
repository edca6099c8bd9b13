"""The writer's own proof: the new text must read back as the draft says."""

import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.handles import without_handles
from compiler.syntax.line_ends import without_task_signs
from compiler.to_model import others_of, own_model, values_of
from compiler.words.lexicon import Lexicon
from grammar.fields import FIELDS, TEAM_FIELDS, Kind
from grammar.ids import id_key
from grammar.model import SET_ASIDE, Place, Status, Story
from writer.apply.draft import Draft, EpicDraft, StoryDraft
from writer.text.edit_buffer import Places

BY_HAND = "make this change by hand; `backlogc explain` shows how the file is read"


class Mismatch(NamedTuple):
    subject: StoryDraft | EpicDraft | None
    problem: str
    hint: str = BY_HAND


def mismatches(draft: Draft, after: Compilation, places: Places) -> Iterator[Mismatch]:
    yield from _in_stories(draft, after, places)
    for epic in draft.epics:
        yield from _in_epic(epic, after)
    if draft.new_order:
        wanted = [epic.id for epic in draft.new_order if epic.origin and epic.origin.stories]
        if [epic.id for epic in after.stated_order if epic.stories] != wanted:
            yield Mismatch(None, "the epics would not be in that order")


def _in_stories(draft: Draft, after: Compilation, places: Places) -> Iterator[Mismatch]:
    unclaimed: dict[Place | None, ResolvedStory] = {story.span.place: story for story in after.stories.all}
    for story in draft.touched:
        if story.spot:
            old_place = story.origin.span.place if story.origin else None
            found = unclaimed.pop(places.get(story) or places.get(old_place), None)
            if not (found or story.origin or story.story.id) and draft.defaults.has_issue_numbers:
                yield Mismatch(story, f"{story.story.name} needs an id here", "give its issue's number with --id")
            yield from (Mismatch(story, problem) for problem in _differences(story, found, after))
    for origin in draft.backlog.stories.all:
        if draft.of_origin.get(origin) not in draft.touched:
            found = unclaimed.pop(places.get(origin.span.place), None)
            if found is None or values_of(found) != values_of(origin):
                yield Mismatch(None, f"{origin.name} would be read differently")
    for stray in unclaimed.values():
        yield Mismatch(None, f'"{stray.title}" would be read as a story')


def _in_epic(epic: EpicDraft, after: Compilation) -> Iterator[Mismatch]:
    found = after.epics.with_id(epic.id)
    if found is None:
        if not epic.origin:
            hint = f"backlogc add-epic {shlex.quote(epic.title)} --story TITLE"
            yield Mismatch(epic, "in this file, an epic needs a story to be read as one", hint)
    elif not epic.origin and found.sections and found.title != epic.title:
        yield Mismatch(epic, f'the title of epic {epic.id} would be read as "{found.title}"')
    elif epic.notes and sorted(note.text for note in found.notes) != sorted(epic.notes):
        yield Mismatch(epic, f"the notes of epic {epic.id} would be read differently")


def _differences(draft: StoryDraft, found: ResolvedStory | None, after: Compilation) -> Iterator[str]:
    if found is None:
        yield f"{draft.story.name} would not be read as a story"
        return
    values = values_of(found)
    skipped = {*_left_to_the_headings(draft, found, after.lexicon), *_said_in_other_words(draft)}
    for field in (field for field in FIELDS if field.name not in skipped):
        actual = _comparable(field.kind, values[field.name], after.lexicon)
        if actual != _comparable(field.kind, getattr(draft.story, field.name), after.lexicon):
            yield f"the {field.noun} of {draft.story.name} would be read as {str(actual)!r}"
    had = others_of(draft.origin) if draft.origin else {}
    read = {name.casefold(): text for name, text in others_of(found).items()}
    for name, text in draft.story.fields.items():
        if text not in (had.get(name), read.get(name.casefold())) and not after.lexicon.is_nothing(text):
            yield f'the "{name}" of {draft.story.name} would be read as {read.get(name.casefold(), "")!r}'


def _comparable(kind: Kind, value: Any, lexicon: Lexicon) -> object:
    """Without what the file may say in its own way: the spelling of an id, and the order of a list."""
    match kind:
        case Kind.ID:
            return id_key(value or "")
        case Kind.TITLE:
            return without_handles(without_task_signs(value))
        case Kind.STATUS:
            return value or Status.TODO
        case Kind.EPIC:
            return lexicon.epic_key(value or "")
        case Kind.REFERENCES:
            return sorted(map(id_key, value))
        case Kind.PROSE:
            return "\n".join(map(without_handles, (value or "").split("\n"))).strip("\n")
    return sorted(value) if kind in (Kind.LIST, Kind.NAMES) else value


def _said_in_other_words(draft: StoryDraft) -> Iterator[str]:
    """A new title, or a new value of another field, may bring owners, labels or a date that the patch does not name."""
    story, was = draft.story, own_model(draft.origin) if draft.origin else Story(title="", file="", line=0)
    if (story.title, story.description, story.fields) != (was.title, was.description, was.fields):
        is_marked = without_handles(without_task_signs(story.title)) != story.title
        marks = is_marked or story.fields != was.fields or story.description
        yield from (each.name for each in TEAM_FIELDS if marks and getattr(story, each.name) == getattr(was, each.name))


def _left_to_the_headings(draft: StoryDraft, found: ResolvedStory, lexicon: Lexicon) -> Iterator[str]:
    """What a new or moved story does not say itself, it takes from where it lands."""
    origin, story = draft.origin, draft.story
    was_ranked = origin is not None and "priority" not in origin.slots and origin.priority == story.priority
    may_have_moved = draft.has_moved or (origin is not None and origin.status is not story.status)
    if may_have_moved and (story.priority is None or was_ranked):
        yield "priority"
    if may_have_moved and origin and found.header != origin.header:  # A value without a column goes into a comment.
        kept = (each.name for each in TEAM_FIELDS if getattr(story, each.name) == getattr(origin.team, each.name))
        yield from (role for role in kept if not found.has_place_for(role))
    if origin and draft.has_moved and origin.status is story.status:
        was_parked = origin.is_parked_by_place(lexicon) and found.status in (None, Status.TODO, Status.PARKED)
        if was_parked or (not story.status and found.status in SET_ASIDE):
            yield "status"
    if not origin and story.epic is None:
        yield "epic"
