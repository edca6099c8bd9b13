"""How many tests a command ran, from JUnit XML or from the closing lines of common runners."""

import json
import re
from collections import Counter
from pathlib import Path

from runner.evidence.receipts import Case, TestCounts
from runner.evidence.test_cases import go_cases, junit_cases, printed_cases

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_GO_EVENT = re.compile(r'^\{"(?:Time|Action)":.*?(?:"Output":("(?:[^"\\]|\\.)*").*)?\}\n', re.MULTILINE)
_NODE_COUNT_IN_XML = re.compile(r"^\t<!-- ([a-z]+ \d+) -->$", re.MULTILINE)
_MEANINGS = {
    "passed": "passed pass passing xpassed successful",
    "failed": "failed fail failing failure failures error errors",
    "skipped": "skipped skip skips pending ignored todo xfailed excluded",
    "total": "total test tests example examples run runs ran",
}
_MEANING_OF = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()}
_OUTCOME = "passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|todo|expected fail"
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
    r"^[= ]*no tests ran\b|^(?:\[\w+\] )?No tests? (?:files )?(?:were )?(?:found|executed|to run)|^1\.\.0\b"
    r"|^(?:\[\w+\] )?Tests are skipped\.|^No test (?:matches the given|is available)|^\s*Tests\s+no tests"
    r"|^\t\S+\t+coverage: "
    r"|^(?:no tests|\d+(?:/\d+)? tests?) collected\b",
    re.IGNORECASE | re.MULTILINE,
)
# unittest's dot for a test that passed, in the line of progress or under -v.
_UNITTEST_PASSES = re.compile(r"^([.sx]*\.[.sx]*)\n-{70}\nRan |(?:\.\.\. |^)(o)k$", re.MULTILINE)
_SCRIPT = re.compile(r".{1,250}\.[cm]?[jt]sx?")
_ITEMS = "(?:source )?(?:files?|items?|records?|entries|modules?|packages?|pages?|links?|cases?|rows?|checks?)"
_AUDITED = "(?:checked|audited|scanned|examined|inspected|validated|verified|analy[sz]ed|linted)"
_AUDIT = re.compile(rf"\b{_AUDITED}:? (\d+) {_ITEMS}\b|(?<![\w.,])(\d+) {_ITEMS} {_AUDITED}\b", re.IGNORECASE)


def plain(output: str) -> str:
    """Without colours, and with the lines of go's JSON and the counts in node's XML unwrapped."""
    output = _COLOUR.sub("", output).replace("\r\n", "\n")
    output = _NODE_COUNT_IN_XML.sub(r"# \1", output)
    return _GO_EVENT.sub(lambda event: _unquoted(event[1] or '""'), output)


def count_tests(output: str, junit: Path, top: Path) -> TestCounts | None:
    """`None` if the command does not look like a test run at all. `output` is plain, and `top` is where it ran."""
    cases, printed = junit_cases(junit), _from_closing_lines(output)
    reported = None if cases is None else _tally(cases)
    # A command may start several runners, of which only one writes the XML.
    if reported and (reported.passed or reported.failed or not printed):
        counts, named = reported, cases or []
    elif printed:
        counts, named = printed, printed_cases(output) if re.search(r"(?m)^[#ℹ] pass \d", output) else []
    else:
        return None
    hollow = sum(case.outcome == "passed" and _is_file_without_test(case.name, top) for case in named)
    return counts.model_copy(update={"passed": max(counts.passed - hollow, 0)})


def audited_nothing(output: str) -> bool:
    counts = [int(before or after) for before, after in _AUDIT.findall(output[-20_000:])]
    return bool(counts) and not any(counts)


def _unquoted(text: str) -> str:
    try:
        return str(json.loads(text))
    except ValueError:
        return text


def _tally(cases: list[Case]) -> TestCounts:
    return TestCounts(**Counter[str](case.outcome for case in cases))


def _is_file_without_test(name: str, top: Path) -> bool:
    """node counts a file in which no test ran as a test. It is one only if it asserts by itself."""
    if not (_SCRIPT.fullmatch(name) and (file := top / name).is_file()):
        return False
    source = file.read_text(errors="replace")
    declares_tests = re.search(r"\b(?:test|it|describe)(?:\.\w+)?\(['\"`]", source)
    return bool(declares_tests) or not re.search(r"assert[.(]|throw |[eE]qual\(", source)


def _from_closing_lines(output: str) -> TestCounts | None:
    output = "\n".join(line.rstrip() for line in output.split("\n") if len(line) < 400)
    output = re.sub(r"\n{3,}", "\n\n", output)
    runs = [_counts(closing) for pattern in _CLOSINGS for closing in re.findall(pattern, output, re.MULTILINE)]
    runs += _go_runs(output)
    if not runs:
        return TestCounts() if _NOTHING_RAN.search(output) else None
    passed, skipped = sum(run.passed for run in runs), sum(run.skipped for run in runs)
    if not passed and re.search(r"(?m)^Ran [1-9].*\n+OK \(skipped", output):
        # unittest counts a class that skips itself among the skipped, and not among those that ran.
        passed = sum(dots.count(".") + len(verbose) for dots, verbose in _UNITTEST_PASSES.findall(output))
    # A command that tries its failures again is judged by the last try.
    return TestCounts(passed=passed, failed=runs[-1].failed, skipped=skipped)


def _counts(closing: str) -> TestCounts:
    closing = re.sub("expected fail(?:ures)?", "skipped", closing.lower())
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
    packages = re.findall(r"^(ok|FAIL|\?) *\t\S+[\t ](.*)", output, re.MULTILINE)
    if not packages:
        return []
    failed = sum(verdict == "FAIL" for verdict, _ in packages)
    if cases := go_cases(output):
        counts = _tally(cases)
        return [counts.model_copy(update={"failed": max(counts.failed, failed)})]
    passed = sum(verdict == "ok" and "no tests to run" not in rest for verdict, rest in packages)
    return [TestCounts(passed=passed, failed=failed)]
