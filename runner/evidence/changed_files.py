"""The text of the files that changed. A binary or very large file has none."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from grammar.errors import BacklogError
from grammar.limits import REVIEWED_FILE_BYTES
from grammar.text.encoding import decode
from runner.evidence.receipts import ChangeFinding
from runner.evidence.trees import SUBMODULE, Difference, File, differences
from runner.system.git import Git

_SAMPLE_BYTES = 64 * 1024
# Not NUL, of which UTF-16 is full. Compressed data has one of these in ten bytes.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_DIFF_LINES = 60


@dataclass
class ChangedFile:
    """`old` and `new` are `None` where there is no file, and empty where it is not read."""

    difference: Difference
    old: str | None
    new: str | None
    is_too_large: bool = False

    @property
    def path(self) -> str:
        return self.difference.path

    @property
    def old_path(self) -> str:
        return self.difference.old_path

    @cached_property
    def added(self) -> list[tuple[int, str]]:
        """The numbered lines that the old file did not have."""
        old, added = Counter(_lines(self.old)), []
        for number, line in enumerate(_lines(self.new), 1):
            old[line] -= 1
            if old[line] < 0 and line:
                added.append((number, line))
        return added

    def lines_with(self, pattern: re.Pattern[str]) -> list[int]:
        """Of the added lines. Only the start of a very long one is searched."""
        return [number for number, line in self.added if pattern.search(line[:1000])]

    def finding(self, kind: str, message: str, line: int | None = None, fails: bool = False) -> ChangeFinding:
        return ChangeFinding(kind=kind, path=self.path, line=line, message=message, fails=fails)


def read_changes(git: Git, old: str, new: str) -> list[ChangedFile]:
    found = differences(git, old, new)
    stored = {side.blob for each in found for side in (each.old, each.new) if side and side.mode != SUBMODULE}
    blobs = git.blobs(stored, REVIEWED_FILE_BYTES)

    def text(file: File | None) -> str | None:
        return _text(blobs.get(file.blob, b"")) if file else None

    def is_too_large(file: File | None) -> bool:
        return file is not None and file.blob in stored and file.blob not in blobs

    return [ChangedFile(each, text(each.old), text(each.new), is_too_large(each.new)) for each in found]


def short_diff(old: str | None, new: str | None) -> str:
    lines = difflib.unified_diff((old or "").splitlines(), (new or "").splitlines(), lineterm="")
    body = [line[:200] for line in list(lines)[3:]]
    return "\n".join(body[:_DIFF_LINES] + ["…"] * (len(body) > _DIFF_LINES))


def _lines(text: str | None) -> list[str]:
    """As git counts them. `splitlines` would also break at a form feed."""
    return (text or "").replace("\r\n", "\n").split("\n")


def _text(data: bytes) -> str:
    """A few stray bytes do not make a file binary, or they could hide a secret."""
    sample = data[:_SAMPLE_BYTES]
    if len(_CONTROL.findall(sample)) > len(sample) // 20 + 8 and not data.startswith(_UTF_16_MARKS):
        return ""
    try:
        return decode(data, "")[0]
    except BacklogError:
        is_binary = data.count(0) > len(data) // 100 + 8
        return "" if is_binary else data.decode(errors="replace")
