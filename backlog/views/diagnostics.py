"""Diagnostics as a compiler prints them: place, source line, marker, and what to type."""

import shlex
from collections.abc import Sequence

from backlog.operations.linting import Linted
from backlog.views.terminal import paint, unpainted, width
from compiler.compilation import Compilation
from grammar.diagnostics import Diagnostic
from grammar.text.wording import count

_LEAD, _LONGEST = 30, 160
_MOST_ADVISED = 10


def show_diagnostic(diagnostic: Diagnostic, backlog: Compilation) -> str:
    colour = "red" if diagnostic.severity == "error" else "yellow"
    place = paint(f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}", "bold")
    kind = paint(f"{diagnostic.severity}[{diagnostic.rule}]", colour, "bold")
    gutter = " " * (len(str(diagnostic.line)) + 2)
    parts = [f"{place}: {kind}: {diagnostic.message}"]
    if diagnostic.end_column > diagnostic.column:
        line = backlog.documents[diagnostic.file].source.lines[diagnostic.line - 1]
        lead, marked, rest = _excerpt(line, diagnostic.column - 1, diagnostic.end_column - 1)
        marker = " " * width(lead) + paint("^" * max(width(marked), 1), colour, "bold")
        parts.append(f"{paint(f' {diagnostic.line} |', 'blue')} {lead}{marked}{rest}".rstrip())
        parts.append(f"{paint(gutter + '|', 'blue')} {marker}")
    if diagnostic.hint:
        label = paint("fix:" if diagnostic.fixable else "help:", "cyan")
        parts.append(f"{paint(gutter + '=', 'blue')} {label} {diagnostic.hint}")
    return "\n".join(parts) + "\n"


def _excerpt(line: str, start: int, end: int) -> tuple[str, str, str]:
    """The text before the mark, under it and after it. A long line is cut at both ends."""
    line = line.replace("\t", " ")
    first = start - _LEAD if start > _LONGEST // 2 else 0
    last = first + _LONGEST
    lead = "…" + line[first:start] if first else line[:start]
    return lead, line[start : min(end, last)], line[end:last] + ("…" if len(line) > last else "")


def show_counts(diagnostics: Sequence[Diagnostic], stories: int) -> str:
    if not diagnostics:
        return paint(f"No problems in {count(stories, 'story', 'stories')}.", "green")
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    numbers = {"error": errors, "warning": len(diagnostics) - errors}
    found = [count(number, severity) for severity, number in numbers.items() if number]
    fixable = sum(diagnostic.fixable for diagnostic in diagnostics)
    advice = f" {fixable} can be fixed with --fix; --diff shows how." if fixable else ""
    return f"{' and '.join(found)}.{advice}"


def show_advice(file: str, linted: Linted) -> str:
    """For an agent that has just edited this file."""
    lines = [
        f"After this edit, `backlogc lint {shlex.quote(file)}` says:\n",
        *(show_diagnostic(each, linted.backlog) for each in linted.errors_first[:_MOST_ADVISED]),
        show_counts(linted.diagnostics, len(linted.backlog.stories.all)),
        "Mend what your edit caused, and tell the user of the rest.",
    ]
    return unpainted("\n".join(lines))
