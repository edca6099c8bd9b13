"""What every part of the writer needs at hand."""

import re
import shlex
from dataclasses import dataclass, field

from compiler.compilation import Compilation
from compiler.slots import Slot
from grammar.errors import RefusedError
from grammar.model import Number, Status, Story
from writer import escape
from writer.escape import Caution
from writer.sheet import Sheet
from writer.style import Style


@dataclass
class Pen:
    """`caution` applies to the story that is being written. `fresh` are new lines whose figures need values."""

    backlog: Compilation
    sheet: Sheet
    style: Style
    caution: Caution = Caution.STRUCTURE
    fresh: list[object] = field(default_factory=list)

    @classmethod
    def for_backlog(cls, backlog: Compilation) -> "Pen":
        return cls(backlog, Sheet(backlog), Style(backlog))

    def inline(self, text: str) -> str:
        return escape.inline(text, self.caution)

    def line(self, text: str) -> str:
        return escape.line(text, self.caution)

    def put(self, slot: Slot, markdown: str) -> None:
        """Replace a value, keeping the emphasis around it."""
        span = slot.span
        if (
            slot.kind == "field"
            and not slot.text
            and not self.sheet.raw(span.file, span.line)[: span.start].endswith(" ")
        ):
            markdown = " " + markdown
        if not markdown and slot.kind == "cell" and slot.outer:
            span = slot.outer
        self.sheet.replace(span, escape.cell(markdown) if self.sheet.is_in_table(span) else markdown)

    def value(self, role: str, story: Story, like: Slot | None = None) -> str | None:
        """A story's value as Markdown, in the manner of the slot `like`. `None` if it has none."""
        if role == "points":
            return None if story.points is None else self.points(story.points, like)
        if role == "status":
            return self.style.status(story.status or Status.TODO, like.text if like else None)
        if role == "depends_on":
            return self.references(story.depends_on) or None
        if role == "epic":
            return self.epic_value(story.epic) if story.epic else None
        text = {"id": story.id, "title": story.title, "priority": story.priority}[role]
        return (
            None
            if text is None
            else text
            if role == "id"
            else self.inline(text)
            if role == "title"
            else self.priority(text)
        )

    def points(self, points: Number | None, like: Slot | None) -> str:
        """Keeps the unit of `like`, but not a remark or a size that stood beside its number."""
        number = self.style.blank("points", "?") or "?" if points is None else self.style.number(points)
        unit = re.fullmatch(r"(\D{0,16}?)(?:[\d.,]+|\?)(\D{0,16})", like.text) if like else None
        if unit and self.backlog.lexicon.is_term(unit[1] + unit[2], "points"):
            return unit[1] + ("?" if points is None else number) + unit[2]
        return number

    def priority(self, priority: str) -> str:
        return escape.inline(priority, Caution.PUNCTUATION if re.search(r"[*_`\[~]", priority) else Caution.STRUCTURE)

    def references(self, names: tuple[str, ...] | list[str]) -> str:
        separator = "; " if any("," in name for name in names) else ", "
        return separator.join(escape.inline(name, Caution.STRUCTURE) for name in names)

    def epic_value(self, epic_id: str) -> str:
        """An epic as its other stories name it in their Epic column or field."""
        group = self.backlog.epics.with_id(epic_id)
        slots = (story.slots["epic"] for story in group.stories if "epic" in story.slots) if group else iter(())
        return next((slot.text for slot in slots if slot.text), self.inline(epic_id))


def no_place(story: str, role: str, file: str) -> RefusedError:
    command = "assign-ids" if role == "id" else f"add-field {role}"
    value = {"depends_on": "dependencies"}.get(role, role)
    return RefusedError(f"{story} has no place for its {value}", hint=f"backlogc {command} -b {shlex.quote(file)}")
