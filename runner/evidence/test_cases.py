"""How each test of a run ended, where the runner names its tests."""

import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

from runner.evidence.receipts import Case, Outcome

_OUTCOMES: dict[Outcome, tuple[str, ...]] = {
    "passed": ("ok", "PASS", "✔", "✓", "√", "/>"),
    "failed": ("not ok", "FAIL", "FAILED", "ERROR", "✖", "✕", "×"),
    "skipped": ("SKIP", "ignored", "skipped", "﹣", "○", "↓"),
}
_OUTCOME_OF = {word: outcome for outcome, words in _OUTCOMES.items() for word in words}
_GO = re.compile(r"--- (?P<word>PASS|FAIL|SKIP): (?P<name>\S+) \(\d")
_LINES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^test (?P<name>[\w:]+)(?: - should panic)? \.\.\. (?P<word>ok|FAILED|ignored)",  # cargo
        r"^(?P<name>\w+) \([\w.]+\) \.\.\. (?P<word>ok|skipped)",  # unittest -v
        r"^(?P<word>FAIL|ERROR): (?P<name>\w+) \([\w.]+\)",  # unittest
        r"^ *(?P<word>ok|not ok) \d+ (?:- )?(?P<name>.+?)(?P<skip> # (?i:SKIP|TODO).*)?$",  # TAP
        r'^\t+<testcase name="(?P<name>[^"]+)"[^>]*(?P<word>/>)',  # node's XML
        # node, jest, vitest, mocha
        r"^ *(?P<word>[✔✓√✖✕×﹣○↓]) (?!failing tests:)(?P<name>.+?)(?: \(?[\d.]+ ?m?s\)?)?(?P<skip> # .*)?$",
    )
]


def cases_of(output: str, junit: Path) -> tuple[Case, ...]:
    return tuple(junit_cases(junit) or [*go_cases(output), *printed_cases(output)])


def junit_cases(path: Path) -> list[Case] | None:
    if not path.is_file():
        return None
    from junitparser import JUnitXml, JUnitXmlError

    try:
        suites = list(JUnitXml.fromfile(str(path)))
    except (ParseError, JUnitXmlError):
        return None
    # A file whose root is a single suite yields its cases directly.
    cases = [case for suite in suites for case in (suite if hasattr(suite, "tests") else [suite])]
    return [
        Case(case.name or "", "skipped" if case.is_skipped else "passed" if case.is_passed else "failed")
        for case in cases
    ]


def go_cases(output: str) -> list[Case]:
    """A test passes when all its subtests are skipped, so it counts only if it has none, or fails."""
    cases = [Case(found["name"], _OUTCOME_OF[found["word"]]) for found in _GO.finditer(output)]
    parents = {case.name.rpartition("/")[0] for case in cases}
    return [case for case in cases if case.name not in parents or case.outcome == "failed"]


def printed_cases(output: str) -> list[Case]:
    lines = (found.groupdict() for pattern in _LINES for found in pattern.finditer(output))
    return [Case(each["name"], "skipped" if each.get("skip") else _OUTCOME_OF[each["word"]]) for each in lines]
