"""One file of a backlog, as lines."""

import re
from operator import add

from compiler.markdown.exported import Export, is_exported
from compiler.markdown.inline import blank_comments
from grammar import limits
from grammar.errors import BacklogError
from grammar.model import Span
from grammar.text.encoding import decode

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_ODD_SPACES = "\xa0\u2007\u2009\u202f\u3000\u200b\ufeff"
_AS_SPACES = str.maketrans(dict.fromkeys(_ODD_SPACES, " "))


class Source:
    """`lines` are as written, less an export's escapes. `spaced` has ordinary spaces, and `readable` no comments.

    All three have the same lengths, so a span means the same in each.
    """

    def __init__(self, name: str, data: bytes, codec: str | None = None) -> None:
        if len(data) > limits.FILE_BYTES:
            problem = f"larger than {limits.FILE_BYTES // limits.MEGABYTE} MB"
            raise BacklogError(problem, file=name, hint="split it, and list the parts in backlogc.yaml")
        self.name = name
        self.data = data
        text, self.encoding = decode(data, name, codec)
        self.lines, self.ends = _split_lines(text)
        self._refuse_long_lines()
        self._export = Export(self.lines) if "\\" in text and is_exported(self.lines) else None
        if self._export:
            self.lines, text = self._export.lines, "\n".join(self._export.lines)
        has_odd_spaces = any(space in text for space in _ODD_SPACES)
        self.spaced = [line.translate(_AS_SPACES) for line in self.lines] if has_odd_spaces else self.lines
        self.readable = [blank_comments(line) for line in self.spaced] if "<!--" in text else self.spaced

    @property
    def usual_end(self) -> str:
        return max(("\n", "\r\n", "\r"), key=self.ends.count)

    def written_lines(self) -> list[str]:
        """With an export's escapes."""
        return self._export.written if self._export else self.lines

    def encode(self, text: str) -> bytes:
        """A new version of the file, escaped and encoded as this one is."""
        if self._export:
            lines, ends = _split_lines(text)
            text = "".join(map(add, self._export.escaped(lines), ends))
        return self.encoding.encode(text)

    def text(self, span: Span) -> str:
        return self.readable[span.line - 1][span.start : span.end]

    def span(self, line: int, start: int = 0, end: int | None = None) -> Span:
        """The span of these columns, less the spaces around them."""
        text = self.readable[line - 1][start:end]
        if stripped := text.strip():
            start += text.index(stripped[0])
        return Span._make((self.name, line, start, start + len(stripped)))

    def is_blank(self, line: int) -> bool:
        """Lines outside the file count as blank."""
        return not 1 <= line <= len(self.lines) or not self.spaced[line - 1].strip()

    def _refuse_long_lines(self) -> None:
        if len(self.data) > limits.LINE_CHARACTERS:
            for number, line in enumerate(self.lines, 1):
                if len(line) > limits.LINE_CHARACTERS:
                    problem = f"this line is longer than {limits.LINE_CHARACTERS:,} characters"
                    raise BacklogError(problem, file=self.name, line=number, hint="break it up")


def _split_lines(text: str) -> tuple[list[str], list[str]]:
    """The lines, and what ends each."""
    if "\r" in text:
        parts = _LINE_END.split(text)
        lines, ends = parts[0::2], parts[1::2]
    else:
        lines = text.split("\n")
        ends = ["\n"] * (len(lines) - 1)
    return (lines, [*ends, ""]) if lines[-1] else (lines[:-1], ends)
