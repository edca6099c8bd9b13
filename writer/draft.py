"""The model as a patch leaves it, each story still tied to the one that it came from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from compiler.compilation import Compilation
from compiler.dependencies import epic_reference
from compiler.emit import emit_story
from compiler.entries import Entry
from compiler.epics import Group
from grammar.errors import RefusedError, did_you_mean
from grammar.ids import IdIssuer, id_key
from grammar.model import Story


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
    """`origin` is `None` for a new story, and `spot` for a removed one. `op` last changed it."""

    story: Story
    origin: Entry | None = None
    spot: Spot | None = None
    home: Spot | None = None
    op: int | None = None

    @property
    def has_moved(self) -> bool:
        return self.spot is not self.home


class Draft:
    def __init__(self, backlog: Compilation) -> None:
        self.backlog = backlog
        self.op = 0
        self.touched: dict[StoryDraft, None] = {}
        self.appended: list[Spot] = []
        self.retired: list[str] = []
        self.new_field: str | None = None
        self.new_order: list[EpicDraft] = []
        self.of_entry: dict[Entry, StoryDraft] = {}
        self.epics = [
            EpicDraft(g.id, g.title, g, g.priority, None, g.depends_on, [n.text for n in g.notes])
            for g in backlog.epics.all
        ]
        self._epics = {backlog.lexicon.epic_key(epic.id): epic for epic in self.epics}
        self.priorities = [name for name, _ in Counter(s.priority for s in backlog.stories.all).most_common(20) if name]
        self._renamed: dict[str, list[StoryDraft]] = defaultdict(list)
        self._titled: dict[str, list[Entry]] = defaultdict(list)
        self.ids = IdIssuer([*(story.id for story in backlog.stories.all if story.id), *backlog.retired])
        for entry in backlog.stories.all:
            self._titled[entry.title.casefold()].append(entry)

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
            self._renamed[key].append(draft)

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
        found = self.with_id(name) or self.with_title(name)
        found = [draft for draft in found if line in (None, draft.story.line)]
        if len(found) == 1:
            return found[0]
        if found:
            places = " and ".join(
                f'"{draft.story.title}" ({draft.story.file}:{draft.story.line})' for draft in found[:3]
            )
            hint = f"name it by its title, or give one a new id: backlogc renumber {name} --line {found[-1].story.line}"
            raise RefusedError(f"{name} is ambiguous: it is {places}", hint=hint)
        if self.is_retired(name):
            raise RefusedError(f"{name} was removed, split or renumbered", hint="see the stories with: backlogc list")
        names = (story.name for story in self.backlog.stories.all[:5000])
        raise RefusedError(
            f"there is no story {name}" + f" on line {line}" * bool(line),
            hint=did_you_mean(name, names, "see the stories with: backlogc list"),
        )

    def is_retired(self, name: str) -> bool:
        return not self.with_id(name) and self.ids.is_taken(name)

    def find_epic(self, name: str) -> EpicDraft | None:
        by_id = self._epics.get(self.backlog.lexicon.epic_key(name))
        return by_id or next((epic for epic in self.epics if id_key(epic.title) == id_key(name)), None)

    def epic(self, name: str) -> EpicDraft:
        if found := self.find_epic(name):
            return found
        hint = did_you_mean(name, (epic.id for epic in self.epics), "see the epics with: backlogc status")
        raise RefusedError(f"there is no epic {name}", hint=hint)

    def add_epic(self, epic: EpicDraft) -> None:
        self.epics.append(epic)
        self._epics[self.backlog.lexicon.epic_key(epic.id)] = epic

    def replace_references(self, old: str, new: list[str]) -> None:
        """Whatever waits for `old` waits for `new` instead."""

        def replaced(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(each for name in names for each in (new if name == old else [name])))

        owners = [self.drafted(owner) for owner in self.backlog.waiting_for.get(old, []) if isinstance(owner, Entry)]
        for draft in [*owners, *(draft for draft in self.touched if old in draft.story.depends_on)]:
            self.change(draft, depends_on=replaced(draft.story.depends_on))
        for epic in (epic for epic in self.epics if old in epic.depends_on):
            epic.depends_on = replaced(epic.depends_on)

    def _live(self, entries: list[Entry], key: str) -> list[StoryDraft]:
        drafts = dict.fromkeys([*map(self.drafted, entries), *self._renamed.get(key, [])])
        return [draft for draft in drafts if draft.spot]
