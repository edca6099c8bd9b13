"""The faults that a project has accepted for now, named so that everyday edits do not make them new."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from backlog.project import shown
from compiler.compilation import Compilation
from compiler.words.lexicon import MARK
from grammar.diagnostics import Diagnostic
from grammar.yaml import loading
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


class Baseline(Written):
    version: Version = 1
    faults: tuple[Fault, ...]


def sift(
    path: Path, backlog: Compilation, files: Sequence[str], diagnostics: Sequence[Diagnostic]
) -> tuple[list[Diagnostic], int]:
    """The diagnostics that are new, and how many accepted faults of these files are gone."""
    checked = {_relative(file, path) for file in files}
    accepted = Counter(fault for fault in _load(path) if fault.file in checked)
    new = []
    for diagnostic, fault in zip(diagnostics, _as_faults(diagnostics, backlog, path), strict=True):
        if accepted[fault]:
            accepted[fault] -= 1
        else:
            new.append(diagnostic)
    return new, accepted.total()


def update(path: Path, backlog: Compilation, files: Sequence[str], diagnostics: Sequence[Diagnostic]) -> int:
    """Accept the faults of these files, keep those of other files, and say how many were accepted."""
    checked = {_relative(file, path) for file in files}
    found = [fault for fault in _as_faults(diagnostics, backlog, path) if fault.rule not in _NEVER_ACCEPTED]
    with disk.locked([path]):
        others = [fault for fault in _load(path) if fault.file not in checked] if path.exists() else []
        # Sorted and one to a line, so that the file diffs and merges well.
        lines = sorted(f"\n  {json.dumps(fault.model_dump(), ensure_ascii=False)}" for fault in others + found)
        disk.save({path: f'{{"version": 1, "faults": [{",".join(lines)}\n]}}\n'.encode(errors="backslashreplace")})
    return len(found)


def _load(path: Path) -> tuple[Fault, ...]:
    return loading.load(Baseline, disk.read(path, shown(path)), shown(path)).value.faults


def _relative(file: str, baseline: Path) -> str:
    return Path(os.path.relpath(file, baseline.parent)).as_posix()


def _as_faults(diagnostics: Sequence[Diagnostic], backlog: Compilation, path: Path) -> Iterator[Fault]:
    figures = {(figure.span.file, figure.span.line, figure.span.start + 1): figure for figure in backlog.figures}
    names = {(story.span.file, story.span.line): story.name for story in backlog.stories.all}
    for each in diagnostics:
        line = "".join(backlog.documents[each.file].source.readable[each.line - 1 : each.line]).strip()
        if each.stated is not None and (figure := figures.get((each.file, each.line, each.column))):
            scope = ", ".join(filter(None, (figure.reading.scope, figure.reading.part)))
            about = f"{figure.reading.measure} of {scope}, in {_PLACES.get(line[:1], 'the text')}"
        elif each.rule in _ABOUT_A_LINE:
            about = names.get((each.file, each.line)) or _opening_words(line, backlog)
        else:
            about = _without_places(each.message, backlog)
        yield Fault(file=_relative(each.file, path), rule=each.rule, about=about)


def _opening_words(line: str, backlog: Compilation) -> str:
    phrases = backlog.lexicon.words.split(MARK.sub(" ", line))
    return " ".join([phrase.text for phrase in phrases if not phrase.name("status")][:_OPENING_WORDS])


def _without_places(message: str, backlog: Compilation) -> str:
    """Also without the other side of a disagreement, which moves on as the story does."""
    places = "|".join(["line ", *(f"{re.escape(name)}:" for name in backlog.documents)])
    return re.sub(rf"(?:{places})\d+", "another line", message.partition(" here, but ")[0])
