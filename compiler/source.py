"""One file of a backlog, as lines."""

import re

from compiler.inline import blank_comments
from grammar import limits
from grammar.encoding import decode
from grammar.errors import BacklogError
from grammar.model import Span

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_ODD_SPACE = re.compile("[\xa0\u2007\u2009\u202f\u3000\u200b\ufeff]")


class Source:
    """`lines` are as written. `spaced` has ordinary spaces, and `readable` also blanks comments.

    All three have the same lengths, so a span means the same in each.
    """

    def __init__(self, name: str, data: bytes) -> None:
        if len(data) > limits.FILE_BYTES:
            problem = f"larger than {limits.FILE_BYTES // limits.MEGABYTE} MB"
            raise BacklogError(problem, file=name, hint="split it, and list the parts in backlogc.yaml")
        self.name = name
        self.data = data
        text, self.encoding = decode(data, name)
        parts = _LINE_END.split(text)
        self.lines, self.ends = parts[0::2], [*parts[1::2], ""]
        if not self.lines[-1]:
            del self.lines[-1], self.ends[-1]
        self._refuse_long_lines()
        self.spaced = [_ODD_SPACE.sub(" ", line) for line in self.lines] if _ODD_SPACE.search(text) else self.lines
        self.readable = [blank_comments(line) for line in self.spaced] if "<!--" in text else self.spaced

    def text(self, span: Span) -> str:
        return self.readable[span.line - 1][span.start : span.end]

    def span(self, line: int, start: int = 0, end: int | None = None) -> Span:
        """The span of these columns, less the spaces around them."""
        text = self.readable[line - 1][start:end]
        start += len(text) - len(text.lstrip()) if text.strip() else 0
        return Span(self.name, line, start, start + len(text.strip()))

    def is_blank(self, line: int) -> bool:
        """Lines outside the file count as blank."""
        return not 1 <= line <= len(self.lines) or not self.spaced[line - 1].strip()

    def _refuse_long_lines(self) -> None:
        if len(self.data) > limits.LINE_CHARACTERS:
            for number, line in enumerate(self.lines, 1):
                if len(line) > limits.LINE_CHARACTERS:
                    problem = f"this line is longer than {limits.LINE_CHARACTERS:,} characters"
                    raise BacklogError(problem, file=self.name, line=number, hint="break it up")
