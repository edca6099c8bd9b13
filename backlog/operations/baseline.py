"""The faults that a project has accepted for now, named so that everyday edits do not make them new."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from backlog.project import Project
from compiler.compilation import Compilation
from compiler.words.lexicon import MARK
from grammar.diagnostics import Diagnostic
from grammar.model import Span
from grammar.yaml.field_types import Version
from grammar.yaml.loading import Written
from writer import disk

# With either of these, a clean result would say nothing about the file.
_NEVER_ACCEPTED = ("conflict-marker", "no-stories")
# Their messages do not say which line they mean.
_ABOUT_A_LINE = ("broken-row", "unread-story")
_OPENING_WORDS = 6
_PLACES = {"#": "a heading", "|": "a table"}


class Fault(Written):
    """`file` is relative to the baseline. `about` holds no line number, and no value that work changes."""

    file: str
    rule: str
    about: str


class Accepted(Written):
    version: Version = 1
    faults: tuple[Fault, ...]


class Sifted(NamedTuple):
    """How many faults the baseline in `file` accepts, and how many that it accepted are gone."""

    file: str
    new: list[Diagnostic]
    accepted: int
    mended: int


@dataclass(frozen=True)
class Baseline:
    """What the file at `path` says of some files of one backlog."""

    project: Project
    path: Path
    backlog: Compilation
    files: Sequence[str]

    def sift(self, diagnostics: Sequence[Diagnostic]) -> Sifted:
        checked = set(map(self._relative, self.files))
        accepted = Counter(fault for fault in self._stored() if fault.file in checked)
        new = []
        for diagnostic, fault in zip(diagnostics, self._as_faults(diagnostics), strict=True):
            if accepted[fault]:
                accepted[fault] -= 1
            else:
                new.append(diagnostic)
        return Sifted(self.project.name_of(self.path), new, len(diagnostics) - len(new), accepted.total())

    def accept(self, diagnostics: Sequence[Diagnostic]) -> None:
        """The faults of other files are kept."""
        checked = set(map(self._relative, self.files))
        found = [fault for fault in self._as_faults(diagnostics) if fault.rule not in _NEVER_ACCEPTED]
        with disk.locked([self.path]):
            others = [fault for fault in self._stored() if fault.file not in checked] if self.path.exists() else []
            # Sorted and one to a line, so that the file diffs and merges well.
            lines = sorted(f"\n  {json.dumps(fault.model_dump(), ensure_ascii=False)}" for fault in others + found)
            text = f'{{"version": 1, "faults": [{",".join(lines)}\n]}}\n'
            self.project.save(self.path, text.encode(errors="backslashreplace"))

    def _stored(self) -> tuple[Fault, ...]:
        return self.project.load(Accepted, self.path).value.faults

    def _relative(self, name: str) -> str:
        return Path(os.path.relpath(self.project.path_of(name), self.path.parent)).as_posix()

    def _as_faults(self, diagnostics: Sequence[Diagnostic]) -> Iterator[Fault]:
        backlog = self.backlog
        figures = {_start(figure.span): figure for figure in backlog.figures}
        mentioned = dict(_mentioned_values(backlog))
        names = {(story.span.file, story.span.line): story.name for story in backlog.stories.all}
        for each in diagnostics:
            place = each.file, each.line, each.column
            line = "".join(backlog.documents[each.file].source.readable[each.line - 1 : each.line]).strip()
            if each.stated is not None and (figure := figures.get(place)):
                scope = ", ".join(filter(None, (figure.reading.scope, figure.reading.part)))
                about = f"{figure.reading.measure} of {scope}, in {_PLACES.get(line[:1], 'the text')}"
            elif each.rule in _ABOUT_A_LINE:
                about = names.get((each.file, each.line)) or _opening_words(line, backlog)
            else:
                about = _without_places(mentioned[place] if each.rule == "mention-disagrees" else each.message, backlog)
            yield Fault(file=self._relative(each.file), rule=each.rule, about=about)


def _start(span: Span) -> tuple[str, int, int]:
    return span.file, span.line, span.start + 1


def _mentioned_values(backlog: Compilation) -> Iterator[tuple[tuple[str, int, int], str]]:
    """Only the mention's side of a disagreement names it, since the story's side moves on as the story does."""
    for story in backlog.stories.all:
        for mention in story.mentions:
            if slot := mention.slots.get("points"):
                yield _start(slot.span), f"{story.name} has {mention.points} points"
            if slot := mention.slots.get("status") or mention.slots.get("box"):
                yield _start(slot.span), f"{story.name} is {mention.status}"


def _opening_words(line: str, backlog: Compilation) -> str:
    phrases = backlog.lexicon.words.split(MARK.sub(" ", line))
    return " ".join([phrase.text for phrase in phrases if not phrase.name("status")][:_OPENING_WORDS])


def _without_places(text: str, backlog: Compilation) -> str:
    places = "|".join(["line ", *(f"{re.escape(name)}:" for name in backlog.documents)])
    return re.sub(rf"(?:{places})\d+", "another line", text)
