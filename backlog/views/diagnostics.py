"""Diagnostics as a compiler prints them: place, source line, marker, and what to type."""

from collections.abc import Sequence

from backlog.views.terminal import count, paint, width
from grammar.diagnostics import Diagnostic

_BEFORE, _AFTER = 60, 100


def show_diagnostic(diagnostic: Diagnostic, lines: Sequence[str]) -> str:
    colour = "red" if diagnostic.severity == "error" else "yellow"
    place = f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}"
    head = f"{paint(place, 'bold')}: {paint(f'{diagnostic.severity}[{diagnostic.rule}]', colour, 'bold')}: {diagnostic.message}"
    gutter = " " * (len(str(diagnostic.line)) + 2)
    parts = [head]
    if diagnostic.end_column > diagnostic.column:
        line = lines[diagnostic.line - 1].replace("\t", " ")
        start, end = diagnostic.column - 1, min(diagnostic.end_column - 1, diagnostic.column + _AFTER)
        first = start - _BEFORE // 2 if start > _BEFORE + 20 else 0
        lead = "…" * bool(first) + line[first:start]
        rest = line[start : first + _BEFORE + _AFTER] + "…" * (len(line) > first + _BEFORE + _AFTER)
        marker = " " * width(lead) + paint("^" * max(width(line[start:end]), 1), colour, "bold")
        parts += [
            f"{paint(f' {diagnostic.line} |', 'blue')} {lead}{rest}".rstrip(),
            f"{paint(gutter + '|', 'blue')} {marker}",
        ]
    if diagnostic.hint:
        parts.append(
            f"{paint(gutter + '=', 'blue')} {paint('fix:' if diagnostic.fixable else 'help:', 'cyan')} {diagnostic.hint}"
        )
    return "\n".join(parts) + "\n"


def show_tally(diagnostics: Sequence[Diagnostic], stories: int) -> str:
    if not diagnostics:
        return paint(f"No problems in {count(stories, 'story', 'stories')}.", "green")
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    found = [
        count(number, kind) for number, kind in ((errors, "error"), (len(diagnostics) - errors, "warning")) if number
    ]
    fixable = sum(diagnostic.fixable for diagnostic in diagnostics)
    return f"{' and '.join(found)}." + f" {fixable} can be fixed with --fix; --diff shows how." * bool(fixable)
