"""What every part of the writer needs at hand."""

import re
import shlex
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.forms.candidate import Candidate
from compiler.markdown import escape
from compiler.markdown.edits import Edit, Replace
from compiler.markdown.escape import Caution
from compiler.markdown.front_matter import Entry, read_entries, read_front_matter
from compiler.markdown.inline import unescape
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from compiler.syntax.signs import sign_of_priority
from compiler.syntax.slots import Slot
from compiler.tools.tool import KEYS
from grammar.errors import RefusedError
from grammar.fields import FIELD_OF, Kind
from grammar.model import Number, Span, Status, Story
from grammar.words.plurals import agreeing
from writer.apply.draft import EpicDraft, StoryDraft
from writer.style.house_style import HouseStyle
from writer.style.status_spelling import StatusSpelling
from writer.style.team_style import TeamStyle
from writer.text.edit_buffer import EditBuffer, Line, Rank
from writer.text.yaml_edits import entry_at, put_text

_SAMPLE = 50
_AROUND_NUMBER = re.compile(r"(\D{0,16}?)(?:[\d.,]+|\?)(\D{0,16})")


class CopiedLine(NamedTuple):
    """A new line that still has the figures of the line at `model`. A number in its `title` is no figure."""

    title: str
    model: Span | None


class RenderContext:
    """`subject` is being written, and to blame for a refusal. The figures of `copied_lines` still need values."""

    def __init__(self, backlog: Compilation, cautions: Mapping[object, Caution] | None = None) -> None:
        self.backlog = backlog
        self.buffer = EditBuffer(backlog)
        self.style = HouseStyle(backlog)
        self.team = TeamStyle(backlog)
        self._cautions = cautions or {}
        self.subject: StoryDraft | EpicDraft | None = None
        self.copied_lines: dict[Hashable, CopiedLine] = {}

    @contextmanager
    def writing(self, subject: StoryDraft | EpicDraft) -> Iterator[None]:
        """A refusal leaves the subject set."""
        outer, self.subject = self.subject, subject
        yield
        self.subject = outer

    @property
    def caution(self) -> Caution:
        return self._cautions.get(self.subject, Caution.STRUCTURE)

    def apply(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            if isinstance(edit, Replace):
                self.buffer.replace(*edit)
            else:
                line = Line(self.buffer.padding(edit.table).row(edit.cells), origin=object())
                self.copied_lines[line.origin] = CopiedLine(edit.title, edit.model)
                self.buffer.insert(edit.table.source.name, edit.after, [line], Rank.SIBLING)

    def inline(self, text: str) -> str:
        return escape.inline(text, self.caution)

    def line(self, text: str) -> str:
        return escape.line(text, self.caution)

    def prose(self, text: str, indent: str) -> list[str]:
        return [indent + line if line else indent.rstrip() for line in escape.prose(text, self.caution)]

    def put(self, slot: Slot, markdown: str) -> None:
        """Replace a value, keeping the emphasis around it."""
        span = slot.span
        if slot.kind == "yaml":
            put_text(entry_at(span, self.entries_of(span.file)), unescape(markdown), self.sample_list, self.buffer)
            return
        if slot.kind == "sign":
            markdown = sign_of_priority(markdown) or markdown
        if slot.kind == "field" and not slot.text and self.line_at(span)[span.start - 1] != " ":
            markdown = " " + markdown
        if not markdown and slot.kind == "cell" and slot.outer:
            span = slot.outer
        self.buffer.replace(span, escape.cell(markdown) if self.buffer.table_at(span) else markdown)

    def blank_for(self, slot: Slot, name: str) -> str:
        """What stands in a slot that is emptied. Only a cell can hold nothing at all."""
        return self.style.blank(name, "" if slot.kind == "cell" else "-")

    @cached_property
    def statuses(self) -> StatusSpelling:
        return StatusSpelling(self.backlog, self.style.language)

    def entries_of(self, file: str) -> tuple[Entry, ...]:
        document = self.backlog.documents[file]
        return (read_entries if document.layout.files.holds == KEYS else read_front_matter)(document.source)

    @cached_property
    def sample_list(self) -> Entry | None:
        """One that shows how front matter writes lists."""
        files = islice((story.span.file for story in self.backlog.stories.all if story.form.reads_file), _SAMPLE)
        return next((each for file in files for each in self.entries_of(file) if each.items), None)

    def team_name(self, role: str, story: Candidate) -> str:
        """What a new field for the owners, the labels or the due date is called."""
        name = self.team.name(role) or self.backlog.lexicon.tool.keys.get(role)
        word = self.style.word(f"field.{role}")
        return name or (word.lower() if story.form.reads_file else word)

    @cached_property
    def keys(self) -> list[Candidate]:
        """Those of a file that keeps the statuses apart from the stories."""
        documents = self.backlog.documents.values()
        return [key for document in documents if document.layout.files.holds == KEYS for key in document.candidates]

    def value(self, role: str, story: Story, like: Slot | None = None) -> str | None:
        """A story's short value as Markdown, in the manner of the slot `like`. `None` if it has none."""
        field = FIELD_OF[role]
        match field.kind, getattr(story, field.name):
            case Kind.STATUS, status:
                return self.statuses.text(status or Status.TODO, like.text if like else None)
            case _, None | ():
                return None
            case Kind.ID, identifier:
                return str(identifier)
            case Kind.TITLE, title:
                return self.inline(title)
            case Kind.POINTS, points:
                return self.points(points, like)
            case Kind.TEXT, text:
                return escape.short(text, self.caution)
            case Kind.REFERENCES, names:
                return self.references(names)
            case Kind.EPIC, epic:
                return self._epic(epic)
        return None

    def points(self, points: Number | None, like: Slot | None) -> str:
        """Keeps the unit of `like`, but not a remark or a size that stood beside its number."""
        unit = _AROUND_NUMBER.fullmatch(like.text) if like else None
        if unit and self.backlog.lexicon.is_term(unit[1] + unit[2], "points"):
            return unit[1] + ("?" if points is None else self.style.number(points)) + agreeing(unit[2], points or 0)
        return (self.style.blank("points") or "?") if points is None else self.style.number(points)

    def references(self, names: Sequence[str]) -> str:
        separator = "; " if any("," in name for name in names) else ", "
        return separator.join(escape.inline(name, Caution.STRUCTURE) for name in names)

    def _epic(self, epic_id: str) -> str:
        """An epic as its other stories name it in their Epic column or field."""
        epic = self.backlog.epics.with_id(epic_id)
        slots = (story.slots.get("epic") for story in (epic.stories if epic else ()))
        return next((slot.text for slot in slots if slot and slot.text), self.inline(epic_id))

    def implied_status(self, story: Story, section: Section | None) -> Status | None:
        """The status that the story would have in this section, and in its epic, if it stated none."""
        epic = self.backlog.epics.with_id(story.epic) if story.epic else None
        above = section.status_for(None, self.backlog.lexicon) if section else None
        return above or (epic.status_of_stories if epic else None)

    def line_at(self, span: Span) -> str:
        return self.backlog.documents[span.file].source.spaced[span.line - 1]

    def is_blank_below(self, span: Span) -> bool:
        return self.backlog.documents[span.file].source.is_blank(span.line + 1)


class NoPlaceError(RefusedError):
    """A table lacks the column for a `role`."""

    role = ""


def no_place(story: str, role: str, file: str) -> RefusedError:
    command = "assign-ids" if role == "id" else f"add-field {role}"
    hint = f"backlogc {command} -b {shlex.quote(file)}"
    refusal = NoPlaceError(f"{story} has no place for its {FIELD_OF[role].noun}", hint=hint)
    refusal.role = role
    return refusal


def no_column(story: str, name: str, columns: Columns) -> RefusedError:
    hint = f"add that column to the table on line {columns.table.header.line}, or leave the field out"
    return RefusedError(f'{story} has no place for its "{name}"', hint=hint)
