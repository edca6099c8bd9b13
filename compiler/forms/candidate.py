"""What a reader finds, and what the later passes may ask of the form that it was found in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from compiler.markdown.tables import Row, Table
from compiler.syntax.columns import Columns
from compiler.syntax.headline import Headline
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon, label_of
from grammar.ids import id_family
from grammar.model import FormName, Number, Span, Status

_TRACKER = re.compile(r"issue|github|gitlab", re.IGNORECASE)
_ISSUE_LINK = re.compile(r"[*_`]*\]\(https?://[^()\s]*/(?:issues?|browse|pull|work_items)/")


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """Something that may be a story, unless there is an `objection`. A `batch` is a table, a list or sibling headings.

    `slots` has the place of each field, by role, and `others` that of each further labelled value. `texts` has the
    values of the fields that are one line of text. `columns` and `row` are for the table's reader and writer alone.
    `steps` are the boxes that are its status. `subtasks` are the lines under it that are stories themselves.
    """

    form: "Form"
    span: Span
    end: int
    section: Section
    batch: object
    objection: str
    id: str | None
    title: str
    status: Status | None
    points: Number | None
    texts: Mapping[str, str]
    description: Sequence[Passage]
    criteria: Sequence[Passage]
    notes: Sequence[Passage]
    slots: Mapping[str, Slot]
    others: Mapping[str, Slot]
    waits: Sequence[Slot]
    headline: Headline | None
    columns: Columns | None
    row: Row | None
    steps: Sequence[Slot]
    subtasks: Sequence[Passage]

    @property
    def name(self) -> str:
        return self.id or self.title

    @property
    def priority(self) -> str | None:
        return self.texts.get("priority")

    @property
    def family(self) -> str:
        """The series that its id is of; empty without an id, or with one that is only there to be waited for."""
        return id_family(self.id) if self.id and self.slots["id"].kind != "sign" else ""

    @property
    def has_issue_number(self) -> bool:
        """Whether its id is a tracker's: written `#12`, linked to an issue, or a number in a column of issues."""
        if not (self.id and (slot := self.slots.get("id"))):
            return False
        if self.id.startswith("#"):
            return True
        if self.columns and self.id.isdigit() and _TRACKER.search(self.header[self.columns.of.get("id", 0)]):
            return True
        line = self.section.source.spaced[slot.span.line - 1]
        return _ISSUE_LINK.match(line, slot.span.end) is not None

    @property
    def header(self) -> tuple[str, ...]:
        """The names of its values, if they stand once above its whole batch."""
        return tuple(self.columns.names) if self.columns else ()

    @property
    def is_called_story(self) -> bool:
        """Whether its own line, or its header, says "story"."""
        return self.columns.says_story if self.columns else bool(self.headline and self.headline.word == "story")

    @property
    def is_tracked(self) -> bool:
        """A row or a box is there to keep track of something, and a heading or a plain item need not be."""
        return self.row is not None or "box" in self.slots

    @property
    def is_stated_in_full(self) -> bool:
        """Whether it says more than a name in passing does."""
        has_values = not self.slots.keys().isdisjoint(("box", "status", "tick", "points", "priority"))
        says_more = has_values or self.form.owns_section or self.is_called_story
        return says_more and not self.objection and not self.section.nearest("aside")

    @property
    def is_in_list_of_epics(self) -> bool:
        return self.columns is not None and self.columns.lists_epics

    @property
    def is_in_index(self) -> bool:
        """Whether it stands where the values of stories are listed, and so may say what a story leaves unsaid."""
        is_listed = self.columns is not None and "aside" not in self.columns.roles and not self.section.nearest("aside")
        return is_listed or self.form.reads_file

    @property
    def is_misshapen(self) -> bool:
        """Whether its values may have been read from the wrong places."""
        return self.row is not None and bool(self.row.misfit)

    @property
    def is_broken(self) -> bool:
        """Whether a Markdown viewer would show it otherwise than it was read."""
        return self.row is not None and self.row.is_broken

    @property
    def is_optional(self) -> bool:
        """Whether a star follows its box."""
        box = self.slots.get("box")
        return box is not None and self.section.source.spaced[box.span.line - 1].startswith("*", box.span.end)

    @property
    def takes_notes(self) -> bool:
        """A row's notes go below its table, under its id."""
        return self.row is None or self.id is not None

    @property
    def status_slot(self) -> Slot | None:
        return (
            self.slots.get("status") or self.slots.get("box") or self.slots.get("tick") or next(iter(self.steps), None)
        )

    @property
    def status_label(self) -> str:
        """The status in the file's own words."""
        return label_of(self.slots["status"].text) if "status" in self.slots else ""

    def holds(self, other: "Candidate") -> bool:
        return self.span.file == other.span.file and self.span.line < other.span.line <= self.end

    def has_place_for(self, role: str) -> bool:
        """Whether a value can be written without a new column, field or box."""
        if role == "status":
            return "status" in self.slots or "box" in self.slots or bool(self.steps)
        return role in self.slots or self.form.makes_room_for(role)

    def lacks_column_for(self, role: str) -> bool:
        """Whether a new story in its batch could not have this field."""
        return self.columns is not None and role not in self.columns.of

    def has_unreadable_points(self, lexicon: Lexicon) -> bool:
        return "points" in self.slots and lexicon.estimate(self.slots["points"].text).unreadable


class Form(Protocol):
    """A reader. `plural` is what messages and dialects call its stories. If it `owns_section`, each story opens one.

    If it `reads_file`, it is given a file's root, and only that of a file which a tool's layout says is of this form.
    """

    name: ClassVar[FormName]
    plural: ClassVar[str]
    owns_section: ClassVar[bool] = False
    reads_file: ClassVar[bool] = False

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterable[Candidate]:
        """What may be a story right in this section."""

    def shape(self, candidate: Candidate) -> tuple[str, ...]:
        """The words by which a dialect tells it from others of this form."""
        return ()

    def makes_room_for(self, role: str) -> bool:
        """Whether any story can be given this field, whatever the others have."""
        return False

    def goes_by(self, stem: str, stories: Sequence[Candidate]) -> bool | None:
        """Whether the file calls these stories by a word with this stem. `None` leaves it to the headings above."""
        return None

    def near_miss(self, line: str, is_indented_code: bool) -> str:
        """Why a line that was meant as a story of this form is none. Empty for any other line."""
        return ""


FORMS: dict[FormName, Form] = {}


def reader(kind: type[Form]) -> type[Form]:
    FORMS[kind.name] = kind()
    return kind
