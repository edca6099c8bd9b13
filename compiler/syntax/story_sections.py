"""The body of a file that is one story: its title line, and the sections under it."""

import re
from typing import NamedTuple

from compiler.markdown.front_matter import front_matter_length
from compiler.markdown.inline import plain
from compiler.markdown.source import Source
from compiler.words.lexicon import Lexicon
from grammar.text.code_blocks import code_lines

_HEADING = re.compile(r"(#{1,2}) +(.*)")
_MARKED = re.compile(r"\s*<!-- [A-Z:_]+:(BEGIN|END) -->")


class Part(NamedTuple):
    """`lines` are those under the `heading`, from the first with text to the last. Without any, they start there."""

    role: str | None
    heading: int
    lines: range


class Body(NamedTuple):
    """`title` is the line of the top heading, if it has one. The first of its `parts` has no heading of its own."""

    title: int | None
    parts: list[Part]
    code: set[int]

    def part(self, role: str) -> Part | None:
        """The text above the sections is the description, unless a section is."""
        found = next((part for part in self.parts if part.role == role), None)
        return found or (self.parts[0] if role == "description" and self.parts[0].lines else None)


def read_sections(source: Source, lexicon: Lexicon) -> Body:
    """Between Backlog.md's markers, a heading is a part of the text."""
    start = front_matter_length(source.spaced)
    code = {start + at + 1 for at in code_lines(source.spaced[start:])}
    openers: list[tuple[str | None, int]] = [(None, start)]
    title, is_marked = None, False
    for number, line in enumerate(source.spaced[start:], start + 1):
        if marker := "<!--" in line and _MARKED.match(line):
            is_marked = marker[1] == "BEGIN"
        elif line.startswith("#") and not (is_marked or number in code) and (heading := _HEADING.match(line)):
            if heading[1] == "#" and not title and len(openers) == 1:
                title, openers = number, [(None, number)]
            else:
                openers.append((_role(heading[2], lexicon), number))
    ends = [line - 1 for _, line in openers[1:]] + [len(source.lines)]
    parts = [Part(role, line, _filled(source, line, end)) for (role, line), end in zip(openers, ends, strict=True)]
    return Body(title, parts, code)


def _role(heading: str, lexicon: Lexicon) -> str | None:
    role = "note" if heading == "Implementation Notes" else lexicon.role(plain(heading).rstrip(":"))
    return "description" if role == "story" else role


def _filled(source: Source, heading: int, end: int) -> range:
    lines = range(heading + 1, end + 1)
    if filled := [line for line in lines if source.readable[line - 1].strip()]:
        return range(filled[0], filled[-1] + 1)
    start = next((line + 1 for line in lines if _MARKED.match(source.spaced[line - 1])), heading + 1)
    return range(start, start)
