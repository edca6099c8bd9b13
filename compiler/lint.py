"""Run the rules, as the settings and the comments in the file allow."""

import shlex
from collections import defaultdict

from compiler.compilation import Compilation
from compiler.rules import RULES
from compiler.rules.rule import Rule, Violation
from grammar.diagnostics import Diagnostic, Severity

_SEVERITIES: dict[str | None, Severity] = {"error": "error", "warning": "warning"}


def violations(compilation: Compilation) -> list[tuple[Rule, Violation]]:
    levels, ignored = compilation.settings.rules, _ignored(compilation)
    found = []
    for rule in RULES.values():
        if levels.get(rule.name) == "off":
            continue
        for violation in rule.check(compilation):
            names = ignored[violation.span.file, violation.span.line] | ignored[violation.span.file, 0]
            if rule.name not in names and "*" not in names:
                found.append((rule, violation))
    order = {name: number for number, name in enumerate(compilation.documents)}
    return sorted(found, key=lambda each: (order[each[1].span.file], each[1].span[1:]))


def lint(compilation: Compilation) -> list[Diagnostic]:
    has_several = len(compilation.parts) > 1
    return [
        _diagnostic(rule, violation, part, plan if has_several else None)
        for plan, part in compilation.live_parts.items()
        for rule, violation in violations(part)
    ]


def _diagnostic(rule: Rule, violation: Violation, compilation: Compilation, plan: str | None) -> Diagnostic:
    file = shlex.quote(violation.span.file) if len(compilation.documents) == 1 else ""
    option = f"--in {shlex.quote(plan)}" if plan else file and f"-b {file}"
    is_fixable = violation.fix is not None and violation.is_safe
    hint = "backlogc lint --fix {file}" if is_fixable else violation.hint
    return Diagnostic(
        file=violation.span.file,
        line=violation.span.line,
        column=violation.span.start + 1,
        end_column=violation.span.end + 1,
        rule=rule.name,
        severity=_SEVERITIES.get(compilation.settings.rules.get(rule.name), violation.severity or rule.severity),
        message=violation.message,
        hint=hint.replace("-b {file}", option).replace("{file}", file).strip(),
        fixable=is_fixable,
        stated=violation.stated,
        actual=violation.actual,
    )


def _ignored(compilation: Compilation) -> dict[tuple[str, int], set[str]]:
    """The rules switched off at each line; line 0 stands for the whole file."""
    ignored: dict[tuple[str, int], set[str]] = defaultdict(set)
    for name, document in compilation.documents.items():
        source, line = document.source, 0
        for directive in document.directives:
            if not directive.verb.startswith("ignore"):
                continue
            line = max(line, directive.span.line)
            while line < len(source.lines) and not source.readable[line - 1].strip():
                line += 1  # A comment on a line of its own is about the next line with text.
            ignored[name, line if directive.verb == "ignore" else 0].update(map(str.lower, directive.names or ["*"]))
    return ignored
