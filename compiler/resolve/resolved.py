"""Stories and epics as the compiler knows them: their values, the place of each, and their ties to each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from compiler.forms.candidate import Candidate
from compiler.forms.values import stated_status
from compiler.resolve.team import Team
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon
from grammar.fields import TEAM_ROLES
from grammar.model import SET_ASIDE, Number, Span, Status, tidy_number


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class ResolvedStory(Candidate):
    """`mentions` name it again elsewhere. `annexes` are the criteria and notes that stand apart from it.

    It `is_archived` if it lies in a folder of finished or abandoned work.
    """

    mentions: Sequence[Candidate]
    annexes: Sequence[Passage]
    epic: "ResolvedEpic | None"
    depends_on: tuple[str, ...]
    plan: str | None
    parent: "ResolvedStory | None"
    children: "Sequence[ResolvedStory]"
    is_archived: bool
    team: Team

    def has_place_for(self, role: str) -> bool:
        if role in TEAM_ROLES:
            return role in self.team.places or not self.header
        return Candidate.has_place_for(self, role)

    @property
    def is_nested(self) -> bool:
        """Whether its lines are among those of its parent."""
        return self.parent is not None and self.parent.holds(self)

    @property
    def root(self) -> "ResolvedStory":
        return self.parent.root if self.parent else self

    def ancestors(self) -> "Iterator[ResolvedStory]":
        story = self.parent
        while story:
            yield story
            story = story.parent

    def descendants(self) -> "Iterator[ResolvedStory]":
        for child in self.children:
            yield child
            yield from child.descendants()

    @property
    def has_own_points(self) -> bool:
        """The points of a story's sub-tasks stand in for its own."""
        return self.points is not None and all(each.points is None for each in self.descendants())

    def is_parked_by_place(self, lexicon: Lexicon) -> bool:
        """Such a story is taken up again by moving it."""
        return self.status is Status.PARKED and stated_status(self.slots, lexicon) is not Status.PARKED

    @property
    def can_be_ticked(self) -> bool:
        column = self.section.nearest("status")
        on_board = column and column.parent and any(other.status is Status.DONE for other in column.parent.children)
        return bool(on_board or self.status_slot)


@dataclass(frozen=True, slots=True, eq=False)
class ResolvedEpic:
    """`home` is the one of its `sections` that holds its stories, or would. A mere value of a field has none."""

    id: str
    title: str
    span: Span
    kind: Literal["epic", "group"]
    slots: Mapping[str, Slot]
    sections: Sequence[Section] = ()
    home: Section | None = None
    waits: Sequence[Slot] = ()
    notes: Sequence[Passage] = ()
    priority: str | None = None
    status: Status | None = None
    stories: Sequence[ResolvedStory] = ()
    depends_on: tuple[str, ...] = ()

    @property
    def status_of_stories(self) -> Status | None:
        """That of those which state none. An epic in progress does not say which of them are."""
        return self.status if self.status in (Status.DONE, Status.BLOCKED, *SET_ASIDE) else None


Work = ResolvedStory | ResolvedEpic


def points_of(stories: Iterable[ResolvedStory]) -> Number:
    """No point counts both for a story and for its sub-tasks."""
    return tidy_number(sum(story.points or 0 for story in stories if story.has_own_points))


class Link(NamedTuple):
    """One dependency. `target` is `None` if nothing has that id."""

    waiter: Work
    target: Work | None
    name: str
    span: Span

    @property
    def epics(self) -> tuple[ResolvedEpic | None, ResolvedEpic | None]:
        """The epic that waits, and the one that it waits for."""
        waiting, needed = (
            side.epic if isinstance(side, ResolvedStory) else side for side in (self.waiter, self.target)
        )
        return waiting, needed
