"""A figure's new value, written as the old one was."""

import re
from collections.abc import Iterator

from compiler.figures.checked_figure import CheckedFigure
from compiler.markdown.edits import Replace
from grammar.model import Number
from grammar.words.plurals import agreeing


def restated(figure: CheckedFigure, value: Number) -> Iterator[Replace]:
    span, line = figure.span, figure.claim.section.source.lines[figure.span.line - 1]
    if (text := _written_like(line[span.start : span.end], value)) != line[span.start : span.end]:
        yield Replace(span, text)
    # In "1 of 3 stories" the unit goes with the 3, and in "0/1 stories" with neither.
    after = re.split(r"[\d|]", line[span.end :])[0]
    if (value == 1) != (figure.stated == 1) and not line[: span.start].rstrip().endswith("/"):
        yield Replace(span._replace(start=span.end, end=span.end + len(after)), agreeing(after, value))


def _written_like(old: str, value: Number) -> str:
    """With the separators of the number that it replaces."""
    if grouping := re.fullmatch(r"\d{1,3}(\D)\d{3}(?:\1\d{3})*", old):
        return f"{value:,}".replace(",", grouping[1]) if isinstance(value, int) else str(value)
    return str(value).replace(".", "," if "," in old else ".")
