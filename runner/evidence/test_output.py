"""How many tests a command ran, from JUnit XML or from the closing lines of common runners."""

import re
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import ParseError

from runner.evidence.receipts import TestCounts

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_MEANINGS = {
    "passed": "passed pass passing xpassed successful",
    "failed": "failed fail failing failure failures error errors",
    "skipped": "skipped skip skips pending ignored todo xfailed excluded",
    "total": "total test tests example examples run runs ran",
}
_MEANING_OF = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()}
_OUTCOME = "passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|todo"
# Each matches one runner's whole closing statement. The counts in it are read by their words.
_CLOSINGS = [
    rf"^[= ]*(?:\d+ (?:subtests )?(?:{_OUTCOME})(?:, )?)+ in [\d.]+s\b.*",  # pytest
    r"^Ran \d+ tests? in [\d.]+s\s+(?:OK|FAILED|NO TESTS RAN).*",  # unittest
    r"^test result: \w+\. \d+ passed.*",  # cargo
    r"^\s*Summary \[.*\] \d+ tests? run:.*",  # nextest
    r"^[#ℹ] pass \d+\n[#ℹ] fail \d+(?:\n[#ℹ] (?:cancelled|skipped|todo) \d+)*",  # node
    rf"^\s*Tests:?\s+\d+ (?:{_OUTCOME}|total).*",  # jest, vitest
    r"^\s*\d+ passing \(.*\)(?:\s+\d+ (?:pending|failing))*",  # mocha
    r"^\d+ (?:examples?|runs?|tests?), (?:\d+ assertions, )?\d+ failures?.*",  # RSpec, minitest, ExUnit
    r"^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$",  # Maven
    r"^(?:Passed|Failed|Skipped)! +- Failed: .*",  # dotnet
    r"^OK \(\d+ tests?,.*|^Tests: \d+, Assertions: .*",  # PHPUnit
    r"^(?:\w+: )?\d+ passed, \d+ failed(?:, \d+ skipped)?$",  # any other
]
_NOTHING_RAN = re.compile(
    r"^[= ]*no tests ran\b|^No tests? (?:files )?(?:were )?(?:found|executed|to run)|^1\.\.0\b"
    r"|^(?:no tests|\d+(?:/\d+)? tests?) collected\b",
    re.IGNORECASE | re.MULTILINE,
)
_ITEMS = "(?:source )?(?:files?|items?|records?|entries|modules?|packages?|pages?|links?|cases?|rows?|checks?)"
_AUDITED = "(?:checked|audited|scanned|examined|inspected|validated|verified|analy[sz]ed|linted)"
_AUDIT = re.compile(rf"\b{_AUDITED}:? (\d+) {_ITEMS}\b|(?<![\w.,])(\d+) {_ITEMS} {_AUDITED}\b", re.IGNORECASE)


def count_tests(output: str, junit: Path) -> TestCounts | None:
    """`None` if the command does not look like a test run at all."""
    output = _COLOUR.sub("", output).replace("\r\n", "\n")
    reported, printed = _from_junit(junit), _from_closing_lines(output)
    # A command may start several runners, of which only one writes the XML.
    return reported if reported and (reported.passed or reported.failed or not printed) else printed


def audited_nothing(output: str) -> bool:
    counts = [int(before or after) for before, after in _AUDIT.findall(_COLOUR.sub("", output[-20_000:]))]
    return bool(counts) and not any(counts)


def _from_junit(path: Path) -> TestCounts | None:
    if not path.is_file():
        return None
    from junitparser import JUnitXml, JUnitXmlError

    try:
        suites = list(JUnitXml.fromfile(str(path)))
    except (ParseError, JUnitXmlError):
        return None
    # A file whose root is a single suite yields its cases directly.
    cases = [case for suite in suites for case in (suite if hasattr(suite, "tests") else [suite])]
    outcomes = Counter("skipped" if case.is_skipped else "passed" if case.is_passed else "failed" for case in cases)
    return TestCounts(**outcomes)


def _from_closing_lines(output: str) -> TestCounts | None:
    output = "\n".join(line.rstrip() for line in output.split("\n") if len(line) < 400)
    output = re.sub(r"\n{3,}", "\n\n", output)
    runs = [_counts(closing) for pattern in _CLOSINGS for closing in re.findall(pattern, output, re.MULTILINE)]
    runs += _go_runs(output)
    if not runs:
        return TestCounts() if _NOTHING_RAN.search(output) else None
    passed, skipped = sum(run.passed for run in runs), sum(run.skipped for run in runs)
    # A command that tries its failures again is judged by the last try.
    return TestCounts(passed=passed, failed=runs[-1].failed, skipped=skipped)


def _counts(closing: str) -> TestCounts:
    closing = closing.lower().replace("expected failures", "skipped")
    pairs = re.findall(r"([a-z]+)(?:=|: *)(\d+)\b(?! [a-z])", closing)  # failed: 2
    pairs += re.findall(r"[#ℹ] ([a-z]+) (\d+)", closing)  # ℹ fail 2
    pairs += [(word, number) for number, word in re.findall(r"(\d+) ([a-z]+)", closing)]  # 2 failed
    counts: Counter[str] = Counter()
    for word, number in pairs:
        counts[_MEANING_OF.get(word, "")] += int(number)
    passed = counts["passed"] if "passed" in counts else max(counts["total"] - counts["failed"] - counts["skipped"], 0)
    return TestCounts(passed=passed, failed=counts["failed"], skipped=counts["skipped"])


def _go_runs(output: str) -> list[TestCounts]:
    """Without -v, go names only packages, so each package with a test that ran counts as one."""
    packages = re.findall(r"^(ok|FAIL|\?) *\t\S+\t(.*)", output, re.MULTILINE)
    if not packages:
        return []
    tests = Counter(re.findall(r"^--- (PASS|FAIL|SKIP): ", output, re.MULTILINE))
    passed = sum(verdict == "ok" and "no tests to run" not in rest for verdict, rest in packages)
    failed = sum(verdict == "FAIL" for verdict, _ in packages)
    return [TestCounts(passed=tests["PASS"] if tests else passed, failed=failed, skipped=tests["SKIP"])]
