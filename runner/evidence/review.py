"""A review of the whole diff, untracked files included. Each check is a function of one changed file."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from grammar.execution.contract import Contract
from grammar.limits import MEGABYTE, REVIEWED_FILE_BYTES
from grammar.settings import FILE_NAME
from grammar.text.wording import count
from runner.environment.setup_inputs import is_manifest
from runner.evidence.changed_files import ChangedFile
from runner.evidence.proof.roles import is_test_file
from runner.evidence.proof.test_source import SKIP
from runner.evidence.receipts import ChangeFinding
from runner.system.globs import matches

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)")
_DEBUG = re.compile(
    r"^(?!.*backlogc: searched).*?"  # A property's test is asked to print that.
    r"(?:\b(?:breakpoint\(\)|i?pdb\.set_trace\(|import i?pdb\b|console\.(?:log|debug|trace)\(|debugger;?$"
    r"|dbg!\(|binding\.(?:pry|irb)|byebug$|var_dump\(|System\.out\.print|printStackTrace\()"
    r"|^\s*p?print\(|(?i:print\w*!?\(f?[\"']\W*debug))"
)
_GENERATED = re.compile(r"@generated|do not edit|auto-?generated|automatically generated", re.IGNORECASE)
_TEST = re.compile(
    r"(?:def|func|fn|void) +([Tt]est\w*)|\b(?:it|test)(?:\.\w+)?[( ] ?['\"`]([^'\"`\n]+)"
    r"|(?:#\[test\]|@Test)\s+[\w ]*?(\w+)\("
)


def review(
    files: list[ChangedFile], contract: Contract, exempt: str | None, copied: Sequence[str]
) -> tuple[list[ChangeFinding], set[str]]:
    """The findings, and the secrets' own text, so that it can be kept out of every receipt.

    `copied` are the user's private files, which must stay ignored.
    """
    tests_now = {name for file in files for name in _test_names(file.new)}
    findings: list[ChangeFinding] = []
    secrets: set[str] = set()
    for file in files:
        findings += _secrets(file, secrets)
        if file.old is None and file.path in copied:
            message = "is named by `copy` in the settings, and is not ignored"
            findings.append(file.finding("secret", message, fails=True))
        findings += _conflict_markers(file)
        findings += _out_of_scope(file, contract) if file.path != exempt else ()
        findings += _remarkable_lines(file)
        findings += _remarkable_files(file, contract)
        findings += _deleted_tests(file, tests_now)
    return findings, secrets


def _secrets(file: ChangedFile, values: set[str]) -> Iterator[ChangeFinding]:
    from runner.evidence.secrets import secrets_in  # Slow to import.

    for number, line in file.added:
        if found := sorted(secrets_in(file.path, line), key=lambda secret: not secret.is_certain):
            values.update(secret.value for secret in found if secret.is_certain)
            if "PRIVATE KEY" in line:
                values.update(text.strip() for _, text in file.added if re.fullmatch(r"\s*[\w+/=]{20,}\s*", text))
            kind = "secret" if found[0].is_certain else "possible-secret"
            yield file.finding(kind, f"looks like a secret: {found[0].kind}", number, fails=found[0].is_certain)


def _conflict_markers(file: ChangedFile) -> Iterator[ChangeFinding]:
    if lines := file.lines_with(_CONFLICT_MARKER):
        yield file.finding("conflict-marker", "a merge conflict was left in the file", lines[0], fails=True)


def _out_of_scope(file: ChangedFile, contract: Contract) -> Iterator[ChangeFinding]:
    for path in dict.fromkeys((file.path, file.old_path)):
        if contract.scope is not None and not matches(path, contract.scope):
            message = "changed, and is outside the scope"
            yield ChangeFinding(kind="out-of-scope", path=path, message=message, fails=True)


def _remarkable_lines(file: ChangedFile) -> Iterator[ChangeFinding]:
    if file.path.lower().endswith((".md", ".rst", ".txt")):
        return
    for kind, pattern, message in (
        ("debug-output", _DEBUG, "may be debug output"),
        ("test-skipped", SKIP, "a test is newly skipped"),
    ):
        if lines := file.lines_with(pattern):
            others = f", as on {count(len(lines) - 1, 'more line')}" if lines[1:] else ""
            yield file.finding(kind, message + others, lines[0])


def _remarkable_files(file: ChangedFile, contract: Contract) -> Iterator[ChangeFinding]:
    regenerated = [each.path for each in contract.deliverables if each.kind == "generated"]
    is_edited = file.new and file.new != file.old
    was_generated = file.old and _GENERATED.search(file.old[:500])
    if is_manifest(file.path):
        yield file.finding("dependencies", "a dependency manifest or lock changed")
    elif is_edited and was_generated and not matches(file.path, regenerated):
        yield file.finding("generated-file", "a generated file was edited, and the contract does not regenerate it")
    if file.is_too_large:
        message = f"is over {REVIEWED_FILE_BYTES // MEGABYTE} MB, and was not searched for secrets"
        yield file.finding("large-file", message)
    if posixpath.basename(file.path) == FILE_NAME and file.old is not None:
        yield file.finding("settings", "the settings changed; those of the base were used")


def _deleted_tests(file: ChangedFile, tests_now: set[str]) -> Iterator[ChangeFinding]:
    was_test_file = is_test_file(file.old_path)
    if not was_test_file and not file.path.endswith(".rs"):  # Rust keeps its tests beside the code.
        return
    tests = _test_names(file.old)
    is_deleted_unread = file.new is None and not tests
    if gone := sorted(tests - tests_now):
        yield file.finding("test-deleted", "tests were deleted: " + ", ".join([*gone[:5], "…"] if gone[5:] else gone))
    elif was_test_file and (is_deleted_unread or not is_test_file(file.path)):
        yield file.finding("test-deleted", f"the test file {file.old_path} is gone")


def _test_names(text: str | None) -> set[str]:
    return {"".join(groups) for groups in _TEST.findall(text or "")}
