"""What a reader finds: something that may be a story, with the place of each of its values."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING

from compiler.markdown.inline import plain
from compiler.markdown.tables import Row
from compiler.syntax.headline import Headline
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon, label_of
from grammar.ids import id_family
from grammar.model import SET_ASIDE, Form, Number, Span, Status

if TYPE_CHECKING:
    from compiler.resolve.epics import ResolvedEpic
    from compiler.syntax.columns import Columns


class Grade(IntEnum):
    """How much an entry looks like a story. The best grade in a backlog sets its standard."""

    NONE = 0
    BARE = 1
    FAINT = 2
    LIKELY = 3
    SURE = 4


@dataclass(slots=True, eq=False)
class ResolvedStory:
    """Entries of one `batch` (a table, a list, or sibling headings) stand or fall together."""

    form: Form
    span: Span
    end: int
    section: Section
    batch: object
    id: str | None = None
    title: str = ""
    grade: Grade = Grade.NONE
    why: str = ""
    slots: dict[str, Slot] = field(default_factory=dict)
    fields: dict[str, Slot] = field(default_factory=dict)
    headline: Headline | None = None
    columns: "Columns | None" = None
    row: Row | None = None
    description: list[Passage] = field(default_factory=list)
    criteria: list[Passage] = field(default_factory=list)
    notes: list[Passage] = field(default_factory=list)
    waits: list[Slot] = field(default_factory=list)
    annexes: list[Passage] = field(default_factory=list)
    mentions: "list[ResolvedStory]" = field(default_factory=list)
    points: Number | None = None
    priority: str | None = None
    status: Status | None = None
    epic: "ResolvedEpic | None" = None
    depends_on: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.id or self.title

    @property
    def family(self) -> str:
        """The series that its id is of; empty without an id."""
        return id_family(self.id) if self.id else ""

    @property
    def is_called_story(self) -> bool:
        """Whether its own line, or the header of its table, says "story"."""
        return self.columns.says_story if self.columns else bool(self.headline and self.headline.word == "story")

    @property
    def status_slot(self) -> Slot | None:
        return self.slots.get("status") or self.slots.get("box") or self.slots.get("tick")

    @property
    def status_label(self) -> str:
        """The status in the file's own words."""
        return label_of(self.slots["status"].text) if "status" in self.slots else ""

    @property
    def effective_status(self) -> Status | None:
        """A story without a status follows what its epic's heading says."""
        return self.status or (self.epic.status if self.epic else None)

    @property
    def can_be_ticked(self) -> bool:
        column = self.section.nearest("status")
        on_board = column and column.parent and any(other.status is Status.DONE for other in column.parent.children)
        return bool(on_board or self.status_slot)

    def has_place_for(self, role: str) -> bool:
        """Whether a value can be written without a new column, field or box."""
        if role == "status":
            return bool({"status", "box"} & self.slots.keys())
        is_free_text = self.form == "heading" and role not in ("points", "priority")
        return role in self.slots or self.form == "checklist" or is_free_text

    def has_unreadable_points(self, lexicon: Lexicon) -> bool:
        return "points" in self.slots and lexicon.estimate(self.slots["points"].text).unreadable

    def interpret(self, lexicon: Lexicon) -> None:
        """Work out the values that the entry itself states."""
        if slot := self.slots.get("points"):
            self.points = lexicon.estimate(slot.text).points
        if (slot := self.slots.get("priority")) and not lexicon.is_nothing(slot.text):
            self.priority = slot.text if slot.text.isalnum() else plain(slot.text)
        self.status = _own_status(self.slots, lexicon)

    def inherit(self, lexicon: Lexicon) -> None:
        """Take from the headings above what the entry leaves open."""
        if self.priority is None and (ranked := self.section.nearest("priority")):
            self.priority = ranked.priority
        self.status = status_under(self.section, self.status, lexicon)


def _own_status(slots: dict[str, Slot], lexicon: Lexicon) -> Status | None:
    stated = lexicon.status(slots["status"].text) if "status" in slots else None
    if "box" in slots:
        box = lexicon.mark(slots["box"].text.replace("X", "x")) or Status.UNKNOWN
        outranked = stated and (box is Status.TODO or (slots["status"].kind != "tag" and box is not Status.DONE))
        stated = stated if outranked else box
    if "tick" in slots and not stated:
        ticked = lexicon.is_term(slots["tick"].text, "yes")
        unticked = lexicon.is_nothing(slots["tick"].text)
        stated = Status.DONE if ticked else Status.TODO if unticked else lexicon.status(slots["tick"].text)
    return Status.DROPPED if "strike" in slots and stated is not Status.DONE else stated


def status_under(section: Section, own: Status | None, lexicon: Lexicon) -> Status | None:
    """The status of a story that says `own` and stands in this section."""
    if own not in (None, Status.TODO):
        return own
    for above in section.lineage():
        if above.status in SET_ASIDE:
            is_weak = own and lexicon.opens_with(above.headline.title, "later") and above.role != "status"
            return own if is_weak else above.status
        if above.status:
            # An empty box under "Done" is not done.
            return own if own and above.status is Status.DONE else above.status
    if own is None and section.is_for_later(lexicon):
        return Status.PARKED
    return own
