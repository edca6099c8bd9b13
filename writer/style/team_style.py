"""How this backlog gives owners, labels and due dates."""

import re
from datetime import date
from functools import cached_property
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown import escape
from compiler.markdown.escape import Caution
from compiler.syntax.dates import YEAR_LAST, is_day_first
from compiler.syntax.handles import SIGILS, start_of_handles
from compiler.syntax.slots import Slot
from grammar.model import Story


class Sample(NamedTuple):
    """A value as some story has it, and the name of its field, if it stands in one."""

    slot: Slot
    name: str | None


class TeamStyle:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog = backlog

    @cached_property
    def _samples(self) -> dict[str, Sample]:
        samples: dict[str, Sample] = {}
        for story in self._backlog.stories.all:
            names = {slot: name for name, slot in story.others.items()}
            for role, (slot, *_) in story.team.places.items():
                if role not in samples or not self._backlog.lexicon.is_nothing(slot.text):
                    samples[role] = Sample(slot, names.get(slot))
        return samples

    def name(self, role: str) -> str | None:
        """Of the column, the field or the key."""
        sample = self._samples.get(role)
        return sample and sample.name

    def handles(self, role: str, story: Story) -> str | None:
        """The value as marks after a title, if other stories have such, and if marks can say it."""
        like = self._samples[role].slot if role in self._samples else None
        return self.as_handles(role, getattr(story, role), like) if like and like.kind == "handle" else None

    def as_handles(self, role: str, value: tuple[str, ...] | str | None, like: Slot) -> str | None:
        if isinstance(value, tuple):
            marks = "".join(f" {SIGILS[role]}{name}" for name in value)
        else:
            outer, line = like.outer or like.span, self._line_of(like)
            marks = line[outer.start : like.span.start] + value + line[like.span.end : outer.end] if value else ""
        return marks if start_of_handles(f"Title{marks}") == len("Title") else None

    def text(self, role: str, story: Story, like: Slot | None = None, caution: Caution = Caution.STRUCTURE) -> str:
        """For a field, with the signs and the order of a date that the field `like` has, or else the others."""
        if (not like or self._backlog.lexicon.is_nothing(like.text)) and role in self._samples:
            like = self._samples[role].slot
        if role == "due":
            return self._date(story.due, like if not caution else None) if story.due else ""
        before, after = "", ""
        if like and not caution and (mark := re.match("[@#`]", like.text)):
            before, after = mark[0], "`" * (mark[0] == "`")
        names = (
            name if after or (like and like.kind == "yaml") else escape.short(name, caution)
            for name in getattr(story, role)
        )
        return ", ".join(before + name + after for name in names)

    def _date(self, iso: str, like: Slot | None) -> str:
        model = YEAR_LAST.search(like.text) if like else None
        if not (like and model):
            return iso
        day_first = model[2] == "." or is_day_first(self._backlog.documents[like.span.file].source)
        order = ("%d", "%m", "%Y") if day_first else ("%m", "%d", "%Y")
        return iso if day_first is None else date.fromisoformat(iso).strftime(model[2].join(order))

    def _line_of(self, slot: Slot) -> str:
        return self._backlog.documents[slot.span.file].source.spaced[slot.span.line - 1]
