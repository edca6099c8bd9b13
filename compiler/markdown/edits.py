"""Changes to a file's text, as values. A rule's fix gives them, and the writer applies them."""

from collections.abc import Iterable
from typing import NamedTuple

from compiler.markdown.tables import Table
from grammar.model import Span

Splice = tuple[int, int, str]  # Start, end and new text, within one line.


class Replace(NamedTuple):
    span: Span
    text: str


class AddRow(NamedTuple):
    """A copy of the row at `model`, whose figures are then worked out anew. A number in its `title` is no figure."""

    table: Table
    after: int
    cells: list[str]
    title: str
    model: Span


Edit = Replace | AddRow


def splice(text: str, splices: Iterable[Splice]) -> str:
    parts, position = [], 0
    for start, end, new in sorted(splices, key=lambda each: each[:2]):
        parts += [text[position:start], new]
        position = max(position, end)
    return "".join(parts) + text[position:]
