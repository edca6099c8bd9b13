"""A check of every write that knows nothing of stories, and so shares none of the compiler's mistakes.

It is told which lines the write may change. In all others, only whole numbers and their units may differ.
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from grammar.words.plurals import agreeing

# Digits are taken with all that touches them: an address, a prefix, a currency, or more digits.
_TOKEN = re.compile(r"(?:://|\]\()\S+|(?:[A-Za-z_#$€£¥][-.]?)?\d+(?:[-–.,:/]\d+| \d{3}\b)*(?: ?[$€£¥])?")
_PLAIN = r"(?:[1-9]\d{0,2}(?:[,. ]\d{3})+|(?:0|[1-9]\d*)(?:[.,]\d+)?)"
_NUMBER = re.compile(rf"{_PLAIN}(?:/{_PLAIN})?")
_OWN_COMMENT = re.compile(r"<!--\s*backlogc\b.*?-->")
_LAYOUT = re.compile(r"[\s>|:*_=-]*")


class Side(NamedTuple):
    """A file before or after the write. The lines in `free`, counted from 1, may change, come or go."""

    lines: Sequence[str]
    free: Container[int] = ()


def strayed(before: Side, after: Side) -> str | None:
    """A line that the write would lose, alter or add although it may not."""
    return next(_missing(before, after.lines), None) or next(_missing(after, before.lines), None)


def _missing(side: Side, others: Sequence[str]) -> Iterator[str]:
    """The first of its fixed lines that the other side lacks, in their order."""
    rest = iter(others)
    for number, line in enumerate(side.lines, 1):
        if number not in side.free and not _is_layout(line) and not any(_is_same(line, other) for other in rest):
            yield line.strip()


def _is_layout(line: str) -> bool:
    return _LAYOUT.fullmatch(_OWN_COMMENT.sub("", line) if "<" in line else line) is not None


def _is_same(line: str, other: str) -> bool:
    return line == other or _wording(line) == _wording(other)


@lru_cache(maxsize=16)
def _wording(line: str) -> str:
    """Without its whole numbers, the singular of their units, and its padding."""
    masked = _TOKEN.sub(lambda token: "\0" if _NUMBER.fullmatch(token[0]) else token[0], _OWN_COMMENT.sub("", line))
    first, *rest = masked.split("\0")
    return "".join("\0".join([first, *(agreeing(after, 2) for after in rest)]).split())
