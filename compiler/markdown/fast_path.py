"""A fast path for the lines that most backlogs are made of.

markdown-it tries every block rule on every line, and makes up to five tokens of it. A top-level heading,
one-line list item or simple paragraph can be told from the line and the next, and needs none of that.
"""

import re
from typing import Literal, NamedTuple

from markdown_it.rules_block import StateBlock

_TEXT = r"(?:[^\W\d_]|\[|\*\*[^\s*])[^|\n]*+\n"
_BLANKS = r"(?:[ ]*\n)*"
_HEADING = re.compile(rf"(#{{1,6}}) (?=\S)[^|\n]*(?<![#\s])\n{_BLANKS}")
_ITEM = re.compile(rf"[-*+] {_TEXT}(?:(?=[-*+] (?=\S)[^|\n]*+\n)|(?:[ ]*\n)+(?=\S|\Z)|\Z)")
_PARAGRAPH = re.compile(rf"((?:{_TEXT})++)(?:(?:[ ]*\n)+|\Z)")


class PlainLine(NamedTuple):
    kind: Literal["heading", "item", "text"]
    line: int
    start: int
    level: int = 0
    opens: bool = True


def plain_lines_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    source, position, line = state.src, state.bMarks[start], start + 1
    lines: list[PlainLine] = []
    while not state.level:
        if found := _ITEM.match(source, position):
            lines.append(PlainLine("item", line, 2, 1))
        elif found := _HEADING.match(source, position):
            lines.append(PlainLine("heading", line, len(found[1]) + 1, len(found[1])))
        elif found := _PARAGRAPH.match(source, position):
            lines += [PlainLine("text", line + n, 0, opens=not n) for n in range(found[1].count("\n"))]
        else:
            break
        position, line = found.end(), line + found[0].count("\n")
    if lines:
        state.push("plain_lines", "", 0).meta = {"lines": lines}
        state.line = line - 1
    return bool(lines)
