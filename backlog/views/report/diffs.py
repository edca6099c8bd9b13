"""A unified diff, as files of numbered lines."""

import re
from dataclasses import dataclass, field

MOST_LINES = 10_000
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_KINDS = {"+": "added", "-": "removed"}


@dataclass(frozen=True)
class Line:
    """`kind` is `added`, `removed`, `same`, or `note` for what git says about the file."""

    kind: str
    text: str
    old: int | None = None
    new: int | None = None


@dataclass
class FileDiff:
    """`left_out` counts the lines that the page has no room for. `added` and `removed` include them."""

    path: str
    lines: list[Line] = field(default_factory=list)
    left_out: int = 0
    added: int = 0
    removed: int = 0


def parse_diff(diff: str) -> list[FileDiff]:
    """Reads git's diffs and the writer's, which have no `diff --git` line."""
    files: list[FileDiff] = []
    old = new = old_end = new_end = 0
    in_header = False
    for text in (line.removesuffix("\r") for line in diff.removesuffix("\n").split("\n") if diff):
        # Inside a hunk, `--- x` is a removed line and no header.
        if (old < old_end or new < new_end) and not text.startswith("\\"):
            kind = _KINDS.get(text[:1], "same")
            numbers = (None if kind == "added" else old, None if kind == "removed" else new)
            files[-1].lines.append(Line(kind, text[1:], *numbers))
            old, new = old + (kind != "added"), new + (kind != "removed")
        elif hunk := _HUNK.match(text):
            old, new, in_header = int(hunk[1]), int(hunk[3]), False
            old_end, new_end = old + int(hunk[2] or 1), new + int(hunk[4] or 1)
            files[-1].lines.append(Line("note", text))
        elif text.startswith("diff --git "):
            files.append(FileDiff(_named_twice(text.removeprefix("diff --git "))))
            in_header = True
        elif text.startswith("--- ") and not in_header:
            files.append(FileDiff(_path(text[4:])))
        elif text.startswith("+++ ") and text != "+++ /dev/null":
            files[-1].path = _path(text[4:])
        elif not text.startswith(("--- ", "+++ ", "index ")):
            files[-1].lines.append(Line("note", text))
    _fit(files)
    return files


def _named_twice(names: str) -> str:
    """Either name may hold ` b/`. Unless the file was renamed, they are equally long."""
    old, new = names[: len(names) // 2], names[len(names) // 2 + 1 :]
    return _path(new) if _path(old) == _path(new) else names.rpartition(" b/")[2]


def _path(name: str) -> str:
    """Git puts a tab after a name with a space, and quotes one with a quote or a backslash."""
    name = name.removesuffix("\t")
    return (re.sub(r'\\(["\\])', r"\1", name[1:-1]) if name.startswith('"') else name)[2:]


def _fit(files: list[FileDiff]) -> None:
    """Short files go first, so that one generated file cannot crowd out the code."""
    room = MOST_LINES
    for file in sorted(files, key=lambda file: len(file.lines)):
        file.added = sum(line.kind == "added" for line in file.lines)
        file.removed = sum(line.kind == "removed" for line in file.lines)
        file.lines, file.left_out = file.lines[:room], max(0, len(file.lines) - room)
        room -= len(file.lines)
