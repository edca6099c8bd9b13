"""YAML in a file, as entries that know where they stand. Every value is text, so `1.10` stays `1.10`."""

import re
from typing import Any, NamedTuple

from compiler.markdown.source import Source
from grammar.errors import BacklogError
from grammar.model import Span

_KEY_OR_COMMENT = re.compile(r"[\w\"'-]+ ?[:=]|#")
# Not valid, but Backlog.md reads `assignee: @ana`. A letter of the same length stands in for the sign.
_BARE_HANDLE, _STAND_IN = re.compile(r"(?<=[:,-] )@|(?<=\[)@"), "\ue000"


class Value(NamedTuple):
    """`span` is its first line, with any quotes, and `end` its last. `style` is its quote, or `|` or `>`."""

    text: str
    span: Span
    end: int
    style: str = ""


class Entry(NamedTuple):
    """`items` are those of a list, whose `value` has the style `[` or `-`. `entries` are those of a mapping."""

    key: Value
    value: Value
    items: tuple[Value, ...] = ()
    entries: "tuple[Entry, ...]" = ()

    @property
    def is_list(self) -> bool:
        return self.value.style in ("[", "-")


def front_matter_length(lines: list[str]) -> int:
    """A rule with a blank line under it opens front matter only if nothing but keys follows."""
    if len(lines) < 3 or (fence := lines[0].rstrip()) not in ("---", "+++"):
        return 0
    closing = next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() in (fence, "...")), 0)
    filled = [line for line in lines[1 : max(closing - 1, 0)] if line.strip()]
    keyed = [line for line in filled if re.match(r"[\w\"'-]+ ?[:=]", line)]
    return closing if keyed and (_KEY_OR_COMMENT.match(lines[1]) or keyed == filled) else 0


def read_front_matter(source: Source) -> tuple[Entry, ...]:
    length = front_matter_length(source.spaced)
    if not length and re.match(r"---[ \t]*\n\w+:", "\n".join(source.spaced[:2])):
        raise BacklogError("the front matter is never closed", file=source.name, line=1)
    return read_entries(source, 2, length - 1) if length else ()


def read_entries(source: Source, first: int = 1, last: int | None = None) -> tuple[Entry, ...]:
    """Those of these lines. It takes libyaml, since a backlog may have thousands of files."""
    import yaml

    text = "\n" * (first - 1) + _BARE_HANDLE.sub(_STAND_IN, "\n".join(source.spaced[first - 1 : last]))
    try:
        root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        # An open quote or bracket is found out further down than it stands.
        is_unclosed = re.search("flow|quoted|simple key", getattr(error, "context", None) or "")
        mark = getattr(error, "context_mark" if is_unclosed else "problem_mark", None)
        line = min(mark.line + 1, last or len(source.lines)) if mark else first
        raise BacklogError(f"not valid YAML: {getattr(error, 'problem', error)}", file=source.name, line=line) from None
    return _entries(root, source, depth=3)


def _entries(node: Any, source: Source, depth: int) -> tuple[Entry, ...]:
    if node is None or node.id != "mapping" or not depth:
        return ()
    entries: dict[str, Entry] = {}
    for key, value in node.value:
        name = _value(key, source)
        if name.text in entries:
            raise BacklogError(f"the key `{name.text}` is given twice", file=source.name, line=name.span.line)
        items = (_value(item, source) for item in value.value if item.id == "scalar") if value.id == "sequence" else ()
        entries[name.text] = Entry(name, _value(value, source), tuple(items), _entries(value, source, depth - 1))
    return tuple(entries.values())


def _value(node: Any, source: Source) -> Value:
    start, end = node.start_mark, node.end_mark
    if node.id != "scalar" and not node.flow_style:  # Its own end takes in the comments below it.
        last = node.value[-1] if node.id == "sequence" else node.value[-1][1]
        line = _value(last, source).end if last.start_mark.index > start.index else start.line + 1
        return Value("", source.span(start.line + 1, start.column), line, "-" if node.id == "sequence" else "{")
    line = min(start.line + 1, len(source.lines))
    right = end.column if end.line == start.line else len(source.lines[line - 1])
    span, last = Span(source.name, line, start.column, right), max(end.line + (end.column > 0), line)
    if node.id != "scalar":
        return Value("", span, last, "[" if node.id == "sequence" else "{")
    is_null = not node.style and node.value in ("null", "~")
    return Value("" if is_null else node.value.replace(_STAND_IN, "@"), span, last, node.style or "")
