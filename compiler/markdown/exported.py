r"""Markdown that an export has escaped, such as `\- \[ \] \*\*US-1\*\*`.

The export's backslashes are treated as an encoding is: taken off when the file is read, and put back when it is saved.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compiler.markdown.inline import PUNCTUATION, blank_code, pieces
from grammar.limits import LINE_CHARACTERS
from grammar.text.code_blocks import code_lines

_BULLET = r" *(?:\\?[-*+]|\d+\\?[.)]) "
_ESCAPED_BULLET = r"(?:\\[-*+]|\d+\\[.)]) "
_OPENER = rf"(?:#+ |{_BULLET})"
_ID = rf"{_OPENER}(?:\[.\] )?\**(?:\w+ )?\S{{0,20}}\d\** "
_LIVE_STORY = r"###|#+ (?:\S*\d|Story|.*\d\.\d)|\*\*|[-*+] [^\\]|[\w ]+: \d| *[-*+] \[.\] "
# The writer escapes a user's text too, but only within a live story. Where it escapes every mark, a colon shows it.
_OWN_ESCAPES = rf"\A(?s:(?=.*\\:).*?)^(?:{_LIVE_STORY})"


class _Sign(NamedTuple):
    """How an export's lines start, `unless` any line starts otherwise. They must outnumber those that are `rivals`."""

    start: str
    unless: str
    fewest: int = 2
    rivals: str = "(?!)"

    def shows_in(self, text: str, lines_with_escapes: str) -> bool:
        found = _count_lines(self.start, lines_with_escapes)
        return found >= self.fewest and not _count_lines(self.unless, text) and found > _count_lines(self.rivals, text)


_SIGNS = (
    _Sign(r"\\#[\\#]* ", r"(?:(?<=\n)#|#{2,6}) |\*\*", fewest=1),
    _Sign(rf"(?! )(?:{_BULLET}\\\[.\\\]|\\[-*+] \\\[.\]) ", _OWN_ESCAPES, fewest=1, rivals="###"),
    _Sign(_ESCAPED_BULLET, _LIVE_STORY),
    _Sign(rf"{_ESCAPED_BULLET}.*  $", _OWN_ESCAPES),
    _Sign(rf"{_OPENER}?\\\*\\\*\w", rf"{_OPENER}?\*\*|{_OWN_ESCAPES}"),
    _Sign(r"#+ \**[\d.]+\\\. ", rf"#+ \**[\d.]+\. |{_OWN_ESCAPES}"),
    _Sign(rf"{_ID}\\- ", rf"{_ID}- |{_OWN_ESCAPES}"),
)
_ESCAPE = re.compile(rf"\\({PUNCTUATION})")
_WRITTEN_RUN = re.compile(rf"\\?({PUNCTUATION})(?:\\?\1)*")
_RUN = re.compile(rf"({PUNCTUATION})\1*")
_EVERY_MARK = LINE_CHARACTERS


def is_exported(lines: list[str]) -> bool:
    prose = [line for line, is_fenced in _with_fences(lines) if not is_fenced]
    text, with_escapes = "\n".join(prose), "\n".join(line for line in prose if "\\" in line)
    return any(sign.shows_in(text, with_escapes) for sign in _SIGNS)


def _count_lines(start: str, text: str) -> int:
    return len(re.findall(f"(?m)^(?:{start})", text))


class Export:
    """`lines` are without the export's escapes."""

    def __init__(self, written: list[str]) -> None:
        self.written = written
        self.lines = [line if is_fenced else _unescaped(line) for line, is_fenced in _with_fences(written)]

    def escaped(self, lines: list[str]) -> Iterator[str]:
        """A line that the file had is spelled as it was, and any other as the export would spell it."""
        spellings = defaultdict(list)
        for line, written in zip(reversed(self.lines), reversed(self.written), strict=True):
            spellings[line].append(written)
        habits = _Habits(self.written)
        for line, is_fenced in _with_fences(lines):
            is_code = is_fenced and "`" not in habits.always
            yield spellings[line].pop() if spellings[line] else line if is_code else habits.escaped(line)


class _Habits:
    """How many marks of a run the export escapes, by where the run stands. Some marks it `always` escapes."""

    def __init__(self, written: list[str]) -> None:
        self._escapes: dict[tuple[object, ...], Counter[int]] = defaultdict(Counter)
        escaped, live = set[str](), set[str]()
        for run in (run for line in written for run in _WRITTEN_RUN.finditer(blank_code(line, "x"))):
            backslashes = run[0].count("\\")
            is_whole = backslashes >= run[0].count(run[1])
            self._escapes[_surroundings(run)][_EVERY_MARK if is_whole else backslashes] += 1
            (escaped if is_whole else live).add(run[1])
        self.always = (escaped - live - set(".-)")) | {"\\"}

    def escaped(self, line: str) -> str:
        visible = line if "`" in self.always else blank_code(line, "x")
        visible = visible if "|" in self.always else visible.replace("\\|", "xx")
        for run in reversed(list(_RUN.finditer(visible))):
            line = line[: run.start()] + run[0].replace(run[1], f"\\{run[1]}", self._count(run)) + line[run.end() :]
        return line

    def _count(self, run: re.Match[str]) -> int:
        alike = self._escapes[_surroundings(run)]
        return _EVERY_MARK if run[1] in self.always else max(alike, key=alike.__getitem__, default=0)


def _surroundings(run: re.Match[str]) -> tuple[object, ...]:
    """What tells a bullet from a dash and a hyphen, and a number's dot from a full stop and a decimal point."""
    before, after = run.string[: run.start()], run.string[run.end() :]
    if run[0].count(run[1]) > 1:
        return run[1], "several"
    return run[1], not before.strip(), before[-1:].isdigit(), before[-1:] == " ", after[:1].isalnum()


def _unescaped(line: str) -> str:
    """In a live table, an escaped pipe is still no edge of a cell."""
    kept = "|" if re.search(r"(?<!\\)\|", line) else ""
    return "".join(
        piece if is_code else _ESCAPE.sub(lambda found: found[0] if found[1] == kept else found[1], piece)
        for piece, is_code in pieces(line)
    )


def _with_fences(lines: list[str]) -> Iterator[tuple[str, bool]]:
    fenced = code_lines([line.lstrip() for line in lines])
    return ((line, at in fenced) for at, line in enumerate(lines))
