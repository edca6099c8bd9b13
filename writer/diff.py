"""A unified diff that `git apply` accepts."""

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher
from io import BytesIO

from grammar.encoding import decode


def unified_diff(name: str, before: bytes, after: bytes) -> bytes:
    """In the file's own encoding and line ends. UTF-16, which git takes for binary, is shown as UTF-8."""
    if b"\0" in before:
        before, after = (decode(data, name)[0].encode() for data in (before, after))
    old, new = BytesIO(before).readlines(), BytesIO(after).readlines()
    path = os.fsencode(name.replace(os.sep, "/").lstrip("/")) + b"\t" * (" " in name)
    out = [b"--- a/%s\n+++ b/%s\n" % (path, path)] if old != new else []
    for group in LineMatcher(old, new).get_grouped_opcodes() if out else ():
        out.append(b"@@ -%s +%s @@\n" % (_range(group[0][1], group[-1][2]), _range(group[0][3], group[-1][4])))
        for kind, old_start, old_end, new_start, new_end in group:
            out += _marked(b" " if kind == "equal" else b"-", old[old_start:old_end])
            out += _marked(b"+", new[new_start:new_end]) if kind != "equal" else []
    return b"".join(out)


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _marked(mark: bytes, lines: list[bytes]) -> list[bytes]:
    return [mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n") for line in lines]


class LineMatcher(SequenceMatcher[Hashable]):
    """Anchors on lines that stand once on each side, because difflib alone is quadratic in the changes."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, [], [])
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        old, new = self._old, self._new
        blocks: list[Match] = []
        i = j = 0
        for next_i, next_j in (*_anchors(old, new), (len(old), len(new))):
            if old[i:next_i] == new[j:next_j]:
                found = [Match(0, 0, next_i - i)]
            else:
                found = SequenceMatcher(None, old[i:next_i], new[j:next_j]).get_matching_blocks()
            for a, b, size in (*((i + a, j + b, size) for a, b, size in found), (next_i, next_j, next_i < len(old))):
                if size and blocks and (blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size) == (a, b):
                    blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + size)
                elif size:
                    blocks.append(Match(a, b, size))
            i, j = next_i + 1, next_j + 1
        return [*blocks, Match(len(old), len(new), 0)]


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The longest run of unique lines that keep their order."""
    old_counts, new_counts = Counter(old), Counter(new)
    at = {line: j for j, line in enumerate(new) if new_counts[line] == 1 == old_counts[line]}
    pairs = [(i, at[line]) for i, line in enumerate(old) if line in at]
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
