"""The model as a patch leaves it, each story still tied to the one that it came from."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from compiler.compilation import Compilation
from compiler.forms.candidate import Entry
from compiler.resolve.dependencies import epic_reference
from compiler.resolve.epics import Group
from compiler.to_model import emit_story
from grammar.errors import RefusedError, did_you_mean
from grammar.ids import id_key
from grammar.model import Story
from writer.apply.defaults import Naming

_MOST_SUGGESTED = 5000


@dataclass(eq=False)
class EpicDraft:
    """`origin` is `None` for a new epic, which goes after the epic `after`."""

    id: str
    title: str
    origin: Group | None = None
    priority: str | None = None
    after: "EpicDraft | None" = None
    depends_on: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    op: int | None = None
    nearest_existing: Group | None = field(init=False)

    def __post_init__(self) -> None:
        self.nearest_existing = self.origin or (self.after.nearest_existing if self.after else None)

    @property
    def reference(self) -> str:
        return epic_reference(self.id)


@dataclass(eq=False)
class Spot:
    """A place in the order of the stories. It outlasts a story that moves on or is removed."""

    owner: "StoryDraft"
    followers: list["Spot"] = field(default_factory=list)

    def occupants(self) -> Iterator["StoryDraft"]:
        pending = [self]
        while pending:
            spot = pending.pop()
            if spot.owner.spot is spot:
                yield spot.owner
            pending += reversed(spot.followers)


@dataclass(eq=False)
class StoryDraft:
    """`origin` is `None` for a new story, and `spot` for a removed one. `home` is the spot that it came from.

    `op` last changed it. If it was split, it is the first part, and `other_parts` are the rest.
    """

    story: Story
    origin: Entry | None = None
    spot: Spot | None = None
    home: Spot | None = None
    op: int | None = None
    other_parts: list["StoryDraft"] = field(default_factory=list)

    @property
    def has_moved(self) -> bool:
        return self.spot is not self.home


class Draft:
    """`op` is the number of the operation that is being applied, and `touched` the stories changed so far."""

    def __init__(self, backlog: Compilation) -> None:
        self.backlog = backlog
        self.naming = Naming(backlog)
        self.ids = self.naming.stories
        self.op = 0
        self.touched: dict[StoryDraft, None] = {}
        self.appended: list[Spot] = []
        self.retired: list[str] = []
        self.new_field: str | None = None
        self.new_order: list[EpicDraft] = []
        self.of_entry: dict[Entry, StoryDraft] = {}
        self.epics: list[EpicDraft] = []
        self._epics_by_id: dict[str, EpicDraft] = {}
        self._epics_by_title: dict[str, EpicDraft] = {}
        self._renamed: dict[str, dict[StoryDraft, None]] = defaultdict(dict)
        self._waiting: dict[str, dict[StoryDraft | EpicDraft, None]] = defaultdict(dict)
        self._titled: dict[str, list[Entry]] = defaultdict(list)
        for entry in backlog.stories.all:
            self._titled[entry.title.casefold()].append(entry)
        for group in backlog.epics.all:
            notes = [note.text for note in group.notes]
            self.add_epic(EpicDraft(group.id, group.title, group, group.priority, None, group.depends_on, notes))

    def blame(self, subject: StoryDraft | EpicDraft | None) -> None:
        """Have a refusal point at the operation that last changed this story or epic."""
        if subject and subject.op is not None:
            self.op = subject.op

    def drafted(self, entry: Entry) -> StoryDraft:
        if entry not in self.of_entry:
            draft = self.of_entry[entry] = StoryDraft(emit_story(entry), entry)
            draft.spot = draft.home = Spot(draft)
        return self.of_entry[entry]

    def change(self, draft: StoryDraft, **values: Any) -> bool:
        """False if the story already has these values."""
        if all(getattr(draft.story, name) == value for name, value in values.items()):
            return False
        draft.story = draft.story.model_copy(update=values)
        self.touch(draft)
        return True

    def touch(self, draft: StoryDraft) -> None:
        draft.op = self.op
        self.touched[draft] = None
        for key in {id_key(draft.story.name), draft.story.title.casefold()}:
            self._renamed[key][draft] = None
        self._note_needs(draft, draft.story.depends_on)

    def place(self, draft: StoryDraft, after: StoryDraft | None = None) -> None:
        """Put a story right after another, or at the end of its epic."""
        spot = Spot(draft)
        if after and after.spot:
            after.spot.followers.insert(0, spot)
        else:
            self.appended.append(spot)
        draft.spot = spot
        self.touch(draft)

    def with_id(self, name: str) -> list[StoryDraft]:
        key = id_key(name)
        found = self._live(self.backlog.stories.by_key.get(key, []), key)
        return [draft for draft in found if draft.story.id and id_key(draft.story.id) == key]

    def with_title(self, title: str) -> list[StoryDraft]:
        key = " ".join(title.split()).casefold()
        return [draft for draft in self._live(self._titled.get(key, []), key) if draft.story.title.casefold() == key]

    def story(self, name: str, line: int | None = None) -> StoryDraft:
        """The one story that `name` means."""
        named = self.with_id(name) or self.with_title(name)
        found = [draft for draft in named if line in (None, draft.story.line)]
        if len(found) != 1:
            raise _ambiguous(name, [draft.story for draft in found]) if found else self._absent(name, line)
        return found[0]

    def _absent(self, name: str, line: int | None) -> RefusedError:
        hint = "see the stories with: backlogc list"
        if self.is_retired(name):
            return RefusedError(f"{name} was removed, split or renumbered", hint=hint)
        if line:
            return RefusedError(f"there is no story {name} on line {line}", hint=hint)
        names = (story.name for story in self.backlog.stories.all[:_MOST_SUGGESTED])
        return RefusedError(f"there is no story {name}", hint=did_you_mean(name, names, hint))

    def is_retired(self, name: str) -> bool:
        return not self.with_id(name) and self.ids.is_taken(name)

    def find_epic(self, name: str) -> EpicDraft | None:
        return self._epics_by_id.get(self.backlog.lexicon.epic_key(name)) or self._epics_by_title.get(id_key(name))

    def epic(self, name: str) -> EpicDraft:
        if found := self.find_epic(name):
            return found
        hint = did_you_mean(name, (epic.id for epic in self.epics), "see the epics with: backlogc status")
        raise RefusedError(f"there is no epic {name}", hint=hint)

    def add_epic(self, epic: EpicDraft) -> None:
        self.epics.append(epic)
        self._epics_by_id[self.backlog.lexicon.epic_key(epic.id)] = epic
        self._epics_by_title.setdefault(id_key(epic.title), epic)
        self._note_needs(epic, epic.depends_on)

    def replace_references(self, old: str, new: list[str]) -> None:
        """Whatever waits for `old` waits for `new` instead."""

        def replaced(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(each for name in names for each in (new if name == old else [name])))

        entries = (owner for owner in self.backlog.waiting_for.get(old, []) if isinstance(owner, Entry))
        for owner in [*map(self.drafted, entries), *self._waiting.pop(old, ())]:
            if isinstance(owner, StoryDraft):
                self.change(owner, depends_on=replaced(owner.story.depends_on))
            else:
                owner.depends_on = replaced(owner.depends_on)
                self._note_needs(owner, new)

    def _note_needs(self, owner: StoryDraft | EpicDraft, names: Iterable[str]) -> None:
        for name in names:
            self._waiting[name][owner] = None

    def _live(self, entries: list[Entry], key: str) -> list[StoryDraft]:
        drafts = dict.fromkeys([*map(self.drafted, entries), *self._renamed.get(key, [])])
        return [draft for draft in drafts if draft.spot]


def _ambiguous(name: str, stories: list[Story]) -> RefusedError:
    places = " and ".join(f'"{story.title}" ({story.file}:{story.line})' for story in stories[:3])
    hint = f"give one a new id: backlogc renumber {shlex.quote(name)} --line {stories[-1].line}"
    return RefusedError(f"{name} is ambiguous: it is {places}", hint=hint)
