"""A review of the whole diff, untracked files included. Each check is a function of one changed file."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from grammar.errors import BacklogError
from grammar.execution.contract import Contract
from grammar.settings import FILE_NAME
from grammar.text.encoding import decode
from grammar.text.wording import count
from runner.evidence.receipts import ChangeFinding
from runner.evidence.trees import SUBMODULE, Difference, File
from runner.system.git import Git
from runner.system.globs import matches

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)")
_DEBUG = re.compile(
    r"\b(?:breakpoint\(\)|i?pdb\.set_trace\(|import i?pdb\b|console\.(?:log|debug|trace)\(|debugger;?$"
    r"|dbg!\(|binding\.(?:pry|irb)|byebug$|var_dump\(|System\.out\.print|printStackTrace\()"
    r"|^\s*p?print\(|(?i:print\w*!?\(f?[\"']\W*debug)"
)
_MANIFEST = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|[^/]*\.lock[b]?|(?:requirements|constraints)[^/]*\.(?:txt|in)"
    r"|requirements/[^/]*|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|Cargo\.toml|go\.(?:mod|sum)|Gemfile|[^/]*\.gemspec"
    r"|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|[^/]*\.csproj|Package\.(?:swift|resolved)|mix\.exs|pubspec\.yaml|\.gitmodules)$"
)
_GENERATED = re.compile(r"@generated|do not edit|auto-?generated|automatically generated", re.IGNORECASE)
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__)/|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$|Tests?\.\w+$")
_TEST = re.compile(
    r"(?:def|func|fn|void) +([Tt]est\w*)|\b(?:it|test)(?:\.\w+)?[( ] ?['\"`]([^'\"`\n]+)"
    r"|(?:#\[test\]|@Test)\s+[\w ]*?(\w+)\("
)
_SKIP = re.compile(
    r"\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\("
    r"|@(?:unittest\.)?(?:skip|expectedFailure)|\bskipTest\(|\b(?:it|test|describe)\.(?:skip|todo|only)\b"
    r"|\bx(?:it|describe|test)[( ]|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b|\bskip: true"
)


@dataclass
class ChangedFile:
    path: str
    old_path: str
    old: str | None
    new: str | None

    @cached_property
    def added(self) -> list[tuple[int, str]]:
        """The numbered lines that the old file did not have."""
        old, added = Counter((self.old or "").splitlines()), []
        for number, line in enumerate((self.new or "").replace("\r\n", "\n").split("\n"), 1):
            old[line] -= 1
            if old[line] < 0 and line:
                added.append((number, line))
        return added

    def lines_with(self, pattern: re.Pattern[str]) -> list[int]:
        """Of the added lines. Only the start of a very long one is searched."""
        return [number for number, line in self.added if pattern.search(line[:1000])]

    def finding(self, kind: str, message: str, line: int | None = None, fails: bool = False) -> ChangeFinding:
        return ChangeFinding(kind=kind, path=self.path, line=line, message=message, fails=fails)


def review(
    git: Git, differences: list[Difference], contract: Contract, exempt: str | None
) -> tuple[list[ChangeFinding], set[str]]:
    """The findings, and the secrets' own text, so that it can be kept out of every receipt."""
    files = _read(git, differences)
    tests_now = {name for file in files for name in _tests_in(file.new)}
    findings: list[ChangeFinding] = []
    secrets: set[str] = set()
    for file in files:
        findings += _secrets(file, secrets)
        findings += _conflict_markers(file)
        findings += _out_of_scope(file, contract) if file.path != exempt else ()
        findings += _remarkable_lines(file)
        findings += _remarkable_files(file, contract)
        findings += _deleted_tests(file, tests_now)
    return findings, secrets


def _read(git: Git, differences: list[Difference]) -> list[ChangedFile]:
    sides = [side for each in differences for side in (each.old, each.new) if side]
    blobs = git.blobs(side.blob for side in sides if side.mode != SUBMODULE)

    def text(file: File | None) -> str | None:
        return _text(blobs.get(file.blob, b"")) if file else None

    return [ChangedFile(each.path, each.old_path, text(each.old), text(each.new)) for each in differences]


def _text(data: bytes) -> str:
    """A binary file has none. A few stray bytes do not make one, or they could hide a secret."""
    try:
        return decode(data, "")[0]
    except BacklogError:
        is_binary = data.count(0) > len(data) // 100 + 8
        return "" if is_binary else data.decode(errors="replace")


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
        ("test-skipped", _SKIP, "a test is newly skipped"),
    ):
        if lines := file.lines_with(pattern):
            others = f", as on {count(len(lines) - 1, 'more line')}" if lines[1:] else ""
            yield file.finding(kind, message + others, lines[0])


def _remarkable_files(file: ChangedFile, contract: Contract) -> Iterator[ChangeFinding]:
    regenerated = [each.path for each in contract.deliverables if each.kind == "generated"]
    is_edited = file.new and file.new != file.old
    was_generated = file.old and _GENERATED.search(file.old[:500])
    if _MANIFEST.search(file.path):
        yield file.finding("dependencies", "a dependency manifest or lock changed")
    elif is_edited and was_generated and not matches(file.path, regenerated):
        yield file.finding("generated-file", "a generated file was edited, and the contract does not regenerate it")
    if posixpath.basename(file.path) == FILE_NAME and file.old is not None:
        yield file.finding("settings", "the settings changed; those of the base were used")


def _deleted_tests(file: ChangedFile, tests_now: set[str]) -> Iterator[ChangeFinding]:
    was_test_file = _TEST_FILE.search(file.old_path)
    if not was_test_file and not file.path.endswith(".rs"):  # Rust keeps its tests beside the code.
        return
    tests = _tests_in(file.old)
    is_deleted_unread = file.new is None and not tests
    if gone := sorted(tests - tests_now):
        yield file.finding("test-deleted", "tests were deleted: " + ", ".join([*gone[:5], "…"] if gone[5:] else gone))
    elif was_test_file and (is_deleted_unread or not _TEST_FILE.search(file.path)):
        yield file.finding("test-deleted", f"the test file {file.old_path} is gone")


def _tests_in(text: str | None) -> set[str]:
    return {"".join(groups) for groups in _TEST.findall(text or "")}
