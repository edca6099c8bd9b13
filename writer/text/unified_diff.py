"""A unified diff that `git apply` accepts."""

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import Match, SequenceMatcher
from io import BytesIO
from itertools import pairwise

from grammar.text.encoding import decode

_NO_FILE = b"/dev/null"


def unified_diff(name: str, before: bytes | None, after: bytes | None) -> bytes:
    """In the file's own encoding and line ends. UTF-16, which git takes for binary, is shown as UTF-8.

    `None` is a file that is not there.
    """
    old, new = _lines(name, before or b""), _lines(name, after or b"")
    path = os.fsencode(name.replace(os.sep, "/").lstrip("/")) + (b"\t" if " " in name else b"")
    if old == new:
        return b""
    names = _NO_FILE if before is None else b"a/" + path, _NO_FILE if after is None else b"b/" + path
    out = [b"--- %s\n+++ %s\n" % names]
    for group in LineMatcher(old, new).get_grouped_opcodes():
        out.append(b"@@ -%s +%s @@\n" % (_range(group[0][1], group[-1][2]), _range(group[0][3], group[-1][4])))
        for kind, old_start, old_end, new_start, new_end in group:
            if kind == "equal":
                out += _marked(b" ", old[old_start:old_end])
            else:
                out += _marked(b"-", old[old_start:old_end]) + _marked(b"+", new[new_start:new_end])
    return b"".join(out)


def _lines(name: str, data: bytes) -> list[bytes]:
    return BytesIO(decode(data, name)[0].encode() if b"\0" in data else data).readlines()


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _marked(mark: bytes, lines: list[bytes]) -> list[bytes]:
    return [mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n") for line in lines]


class LineMatcher(SequenceMatcher[Hashable]):
    """Anchors on lines that stand once on each side, because difflib alone is quadratic in the changes."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, [], [])
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for i, j, size in self._matches():
            if blocks and (blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size) == (i, j):
                blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + size)
            elif size:
                blocks.append(Match(i, j, size))
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _matches(self) -> Iterator[tuple[int, int, int]]:
        """Runs of equal lines, as long as they go; difflib looks only between two anchors where they stop."""
        old, new = self._old, self._new
        run_i = run_j = i = j = 0
        for next_i, next_j in (*_anchors(old, new), (len(old), len(new))):
            if old[i:next_i] != new[j:next_j]:
                yield run_i, run_j, i - run_i
                for a, b, size in SequenceMatcher(None, old[i:next_i], new[j:next_j]).get_matching_blocks():
                    yield i + a, j + b, size
                run_i, run_j = next_i, next_j
            i, j = next_i + 1, next_j + 1
        yield run_i, run_j, len(old) - run_i


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The longest run of unique lines that keep their order."""
    old_counts, new_counts = Counter(old), Counter(new)
    at = {line: j for j, line in enumerate(new) if new_counts[line] == 1 == old_counts[line]}
    pairs = [(i, at[line]) for i, line in enumerate(old) if line in at]
    if all(above[1] < below[1] for above, below in pairwise(pairs)):
        return pairs
    tails: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(length := bisect_left(tails, j))
        tails[length : length + 1] = [j]
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tails) - len(run) - 1:
            run.append(pair)
    return run[::-1]
