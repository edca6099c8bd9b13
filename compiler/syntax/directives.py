"""Comments that speak to backlogc, such as `<!-- backlogc: ignore wrong-total -->`."""

import re
from typing import NamedTuple

from compiler.markdown.source import Source
from grammar.model import Span

_DIRECTIVE = re.compile(r"<!--\s*backlogc:?\s*(retired|stories|ignore-file|ignore)\b:?([^>]*?)\s*-->", re.IGNORECASE)
STORY_MARK = "<!-- backlogc: story -->"  # After a heading whose words would make it something else.


class Directive(NamedTuple):
    """`span` is its list of names."""

    verb: str
    names: list[str]
    span: Span


def read_directives(source: Source) -> list[Directive]:
    if source.readable is source.spaced:
        return []
    return [
        Directive(found[1].lower(), names_in(found[2]), Span(source.name, number, *found.span(2)))
        for number, (line, readable) in enumerate(zip(source.spaced, source.readable, strict=True), 1)
        if line is not readable
        for found in _DIRECTIVE.finditer(line)
        if readable[found.start()] == " "
    ]


def names_in(directive: str) -> list[str]:
    """The ids or rules that a directive lists. `US 4` is one id."""
    return re.findall(r"(?:[A-Z]+ (?=\d))?[^\s,]+", directive)
