"""Owners, labels and a due date at the end of a title: `@ana #ui (due: 2026-03-01)`. Within a title they are words."""

import re
from collections.abc import Iterator

from compiler.syntax.slots import Slot

SIGILS = {"owners": "@", "labels": "#"}
_OWNER = r"@[^\W\d_](?:[\w.-]*\w)?"
_LABEL = r"#(?![0-9a-fA-F]{6}\b|f{3}\b|task\b)[^\W\d_](?:[\w/-]*\w)?"
_DATE = r"\d[\d./-]{6,8}\d"
_DUE = rf"[(\[]due:{{0,2}} ?{_DATE}[)\]]|due:{_DATE}|@\{{{_DATE}\}}"
_MARK = rf"\({_OWNER}(?:,? {_OWNER})*\)|{_OWNER}|{_LABEL}|(?i:{_DUE})"
_LAST_MARKS = re.compile(rf"(?:(?: +[-–—]|,)? +(?:{_MARK})){{1,20}}$")
_ONLY_MARKS = re.compile(rf"(?:{_MARK})(?:,? +(?:{_MARK})){{0,20}}")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_VALUE = re.compile(rf"(?P<owners>{_OWNER})|(?P<labels>{_LABEL})|(?i:due:{{0,2}} ?|@\{{)(?P<due>{_DATE})")


def start_of_handles(text: str) -> int:
    if "@" not in text and "#" not in text and "due" not in text.lower():
        return len(text)
    found = _ONLY_MARKS.fullmatch(text) or _LAST_MARKS.search(text, max(len(text) - 400, 0))
    return found.start() if found else len(text)


def without_handles(text: str) -> str:
    return text[: start_of_handles(text)]


def with_handles_of(old: str, new: str) -> str:
    """The new text, before the marks that the old one ends in, unless it brings its own."""
    marks = old[start_of_handles(old) :] if without_handles(new) == new else ""
    return f"{new} {marks.lstrip()}".strip()


def handles_in(slot: Slot, is_tail: bool = False) -> Iterator[tuple[str, Slot]]:
    """Each with its role. `outer` takes in any brackets around it. In a line's tail, they stand among other signs."""
    text = slot.text
    for found in _VALUE.finditer(text, 0 if is_tail else start_of_handles(text)):
        role, (start, end) = found.lastgroup or "", found.span()
        brackets = (each.span() for each in _BRACKETS.finditer(text) if each.start() < start < each.end())
        start, end = next(brackets, (start, end))
        end += text[end : end + 1] == "}"
        outer = slot.span.part(len(text[:start].rstrip(" ,")), end)
        yield role, Slot("handle", slot.span.part(*found.span(role)), found[role], outer)
