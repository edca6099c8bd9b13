"""The model as a patch leaves it, each story still tied to the one that it came from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from compiler.compilation import Compilation
from compiler.lookup import ambiguous, no_epic, no_story, refuse_ambiguous_epic
from compiler.resolve.dependencies import epic_reference
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import title_key, title_keys
from compiler.resolve.title_parts import with_part
from compiler.to_model import own_model
from grammar.ids import id_key
from grammar.model import Story
from writer.apply.defaults import Defaults


@dataclass(eq=False)
class EpicDraft:
    """`origin` is `None` for a new epic, which goes after the epic `after`."""

    id: str
    title: str
    origin: ResolvedEpic | None = None
    priority: str | None = None
    after: "EpicDraft | None" = None
    depends_on: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    op: int | None = None
    has_range_spelled_out: bool = False
    nearest_existing: ResolvedEpic | None = field(init=False)

    def __post_init__(self) -> None:
        self.nearest_existing = self.origin or (self.after.nearest_existing if self.after else None)

    @property
    def reference(self) -> str:
        return epic_reference(self.id)


@dataclass(eq=False)
class Spot:
    """A place in the order of the stories. It outlasts a story that moves on or is removed."""

    story: "StoryDraft"
    followers: list["Spot"] = field(default_factory=list)

    def occupants(self) -> Iterator["StoryDraft"]:
        pending = [self]
        while pending:
            spot = pending.pop()
            if spot.story.spot is spot:
                yield spot.story
            pending += reversed(spot.followers)


@dataclass(eq=False)
class StoryDraft:
    """`origin` is `None` for a new story, and `spot` for a removed one. `home` is the spot that it came from.

    `op` last changed it. If it was split, it is the first part, and `other_parts` are the rest.
    """

    story: Story
    origin: ResolvedStory | None = None
    spot: Spot | None = None
    home: Spot | None = None
    op: int | None = None
    other_parts: list["StoryDraft"] = field(default_factory=list)

    @property
    def id(self) -> str | None:
        return self.story.id

    @property
    def title(self) -> str:
        return self.story.title

    @property
    def has_moved(self) -> bool:
        return self.spot is not self.home


class Draft:
    """`op` is the number of the operation that is being applied, and `touched` the stories changed so far.

    `names_used` has each name that the patch gave for a story without an id, with that story.
    """

    def __init__(self, backlog: Compilation) -> None:
        self.backlog = backlog
        self.defaults = Defaults(backlog)
        self.ids = self.defaults.story_ids
        self.op = 0
        self.touched: dict[StoryDraft, None] = {}
        self.appended: list[Spot] = []
        self.archived: list[StoryDraft] = []
        self.retired: list[str] = []
        self.names_used: list[tuple[str, StoryDraft]] = []
        self.new_field: str | None = None
        self.new_order: list[EpicDraft] = []
        self.of_origin: dict[ResolvedStory, StoryDraft] = {}
        self.epics: list[EpicDraft] = []
        self._epics_by_id: dict[str, EpicDraft] = {}
        self._epics_by_title: dict[str, EpicDraft] = {}
        self._renamed: dict[str, dict[StoryDraft, None]] = defaultdict(dict)
        self._waiting: dict[str, dict[StoryDraft | EpicDraft, None]] = defaultdict(dict)
        for epic in backlog.epics.all:
            notes = [note.text for note in epic.notes]
            self.add_epic(EpicDraft(epic.id, epic.title, epic, epic.priority, None, epic.depends_on, notes))

    def blame(self, subject: StoryDraft | EpicDraft | None) -> None:
        """Have a refusal point at the operation that last changed this story or epic."""
        if subject and subject.op is not None:
            self.op = subject.op

    def drafted(self, origin: ResolvedStory) -> StoryDraft:
        if origin not in self.of_origin:
            draft = self.of_origin[origin] = StoryDraft(own_model(origin), origin)
            draft.spot = draft.home = Spot(draft)
        return self.of_origin[origin]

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
        for key in {id_key(draft.story.name), title_key(draft.story.title)}:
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
        found = self._live(self.backlog.stories.with_id(name), key)
        return [draft for draft in found if draft.story.id and id_key(draft.story.id) == key]

    def with_title(self, title: str) -> list[StoryDraft]:
        key = title_key(title)
        found = self._live(self.backlog.stories.with_title(title), key)
        return [draft for draft in found if key in title_keys(draft.story.title)]

    def wholly_named(self, name: str) -> list[StoryDraft]:
        return self.with_id(name) or self.with_title(name) or self._live(self.backlog.stories.with_place(name), "")

    def with_part(self, name: str) -> list[StoryDraft]:
        """By the titles as they are now."""
        if self.is_retired(name):
            return []
        untouched = (origin for origin in self.backlog.stories.all if self.of_origin.get(origin) not in self.touched)
        stories: list[ResolvedStory | StoryDraft] = [*untouched, *(draft for draft in self.touched if draft.spot)]
        return [each if isinstance(each, StoryDraft) else self.drafted(each) for each in with_part(name, stories)]

    def meant_by(self, name: str) -> list[StoryDraft]:
        """A name that the patch has used already does not pass on to a story that only has it as a part."""
        if found := self.wholly_named(name):
            return found
        earlier = {draft: None for used, draft in self.names_used if used.casefold() == name.casefold()}
        return [draft for draft in earlier if draft.spot] if earlier else self.with_part(name)

    def story(self, name: str, line: int | None = None) -> StoryDraft:
        """The one story that `name` means."""
        found = [draft for draft in self.meant_by(name) if line in (None, draft.story.line)]
        if len(found) > 1:
            sole_name = self.backlog.stories.sole_name
            raise ambiguous(name, [(each.story, sole_name(each.origin) if each.origin else name) for each in found])
        if not found:
            raise no_story(name, self.backlog, self.is_retired(name), line)
        if not found[0].id:
            self.names_used.append((name, found[0]))
        return found[0]

    def is_retired(self, name: str) -> bool:
        return self.ids.is_taken(name) and not (self.with_id(name) or self.with_title(name))

    def find_epic(self, name: str) -> EpicDraft | None:
        return self._epics_by_id.get(self.backlog.lexicon.epic_key(name)) or self._epics_by_title.get(id_key(name))

    def epic(self, name: str) -> EpicDraft:
        if found := self.find_epic(name):
            return found
        raise no_epic(name, (epic.id for epic in self.epics))

    def sole_epic(self, name: str) -> EpicDraft:
        """The epic that a person's name for it means."""
        refuse_ambiguous_epic(name, self.backlog)
        return self.epic(name)

    def add_epic(self, epic: EpicDraft) -> None:
        self.epics.append(epic)
        self._epics_by_id[self.backlog.lexicon.epic_key(epic.id)] = epic
        self._epics_by_title.setdefault(id_key(epic.title), epic)
        self._note_needs(epic, epic.depends_on)

    def replace_references(self, old: str, new: list[str], file: str | None = None) -> None:
        """Whatever waits for `old` waits for `new` instead. `file` narrows that to the stories of one file."""

        def replaced(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(each for name in names for each in (new if name == old else [name])))

        origins = (waiter for waiter in self.backlog.waiting_for.get(old, []) if isinstance(waiter, ResolvedStory))
        for waiter in [*map(self.drafted, origins), *self._waiting.get(old, ())]:
            if file and not (waiter.origin and waiter.origin.span.file == file):
                continue
            if isinstance(waiter, StoryDraft):
                self.change(waiter, depends_on=replaced(waiter.story.depends_on))
            else:
                waiter.depends_on = replaced(waiter.depends_on)
                self._note_needs(waiter, new)

    def _note_needs(self, waiter: StoryDraft | EpicDraft, names: Iterable[str]) -> None:
        for name in names:
            self._waiting[name][waiter] = None

    def _live(self, origins: list[ResolvedStory], key: str) -> list[StoryDraft]:
        drafts = dict.fromkeys([*map(self.drafted, self.backlog.stories.live(origins)), *self._renamed.get(key, [])])
        return [draft for draft in drafts if draft.spot]
