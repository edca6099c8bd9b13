"""Where a value stands in the file."""

from typing import Literal, NamedTuple

from grammar.model import Span


class Slot(NamedTuple):
    """`span` is the value alone. `outer` adds its label or brackets, if it has any."""

    kind: Literal["cell", "field", "tag", "text"]
    span: Span
    text: str
    outer: Span | None = None


class Passage(NamedTuple):
    """A line of description, a criterion or a note. `span` is its first line, and `end` its last."""

    text: str
    span: Span
    end: int
    is_item: bool = False
