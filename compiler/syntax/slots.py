"""Where a value stands in the file."""

from typing import Literal, NamedTuple

from compiler.markdown.front_matter import Value
from grammar.model import Span


class Slot(NamedTuple):
    """`span` is the value alone. `outer` adds its label or brackets, if it has any.

    A `need` stands in a list of dependencies, under a label that does not say which story waits. A `line` of
    dependencies stands apart from its story. `yaml` and `sign` are values in front matter and after one of
    Obsidian's signs, which are not Markdown.
    """

    kind: Literal["cell", "field", "need", "tag", "text", "line", "yaml", "sign", "handle"]
    span: Span
    text: str
    outer: Span | None = None


class Passage(NamedTuple):
    """A line or a block of code of a description, a criterion or a note. `span` is its first line, and `end` its last.

    In a description, `text` starts with a newline for each blank line above it.
    """

    text: str
    span: Span
    end: int
    is_item: bool = False
    is_code: bool = False

    @property
    def blanks_above(self) -> int:
        return len(self.text) - len(self.text.lstrip("\n"))


def slot_of(value: Value) -> Slot:
    return Slot("yaml", value.span, " ".join(value.text.split()))
