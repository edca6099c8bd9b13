"""Which of the changed files are the work, and which judge it."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from runner.evidence.changed_files import ChangedFile
from runner.evidence.proof.test_source import inline_tests, tests_in, with_inline_tests
from runner.evidence.trees import File
from runner.system.git import Git
from runner.system.syntax_trees import language_of, text_of

_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|specs?|e2e|__\w*(?:tests|mocks|snapshots|fixtures)__|test[-_]?data|fixtures|snapshots|golden)/"
    r"|(?:^|/)(?:test[_-][^/]*|(?:tests?|conftest|expected[^/]*)\.\w+)$"
    r"|[._-](?:tests?|spec|test-d)\.\w+$|Tests?\.\w+$|\.(?:snap|ambr|golden|expected|feature|bats)$"
)
_PROSE = re.compile(r"(?:^|/)(?:README[^/]*|specs?/.*\.(?:md|rst))$")
_HARNESS = re.compile(
    r"(?:GNU)?[Mm]akefile|.*\.mk|[Jj]ustfile|Taskfile\.ya?ml|Rakefile|\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py"
    r"|conftest\.py|(?:site|user)customize\.py|(?:pytest|unittest)\.py|\.coveragerc|\.mocharc.*|\.rspec|\.npmrc"
    r"|(?:jest|vitest|ava|karma|playwright|cypress)\.(?:config|conf|setup|workspace)\..*|setupTests\.\w+"
    r"|phpunit\.xml.*|nextest\.toml|run[-_]?tests?(?:\.\w+)?"
)
# Files that are mostly about the product, and the part of each that says how tests run.
_PACKAGE_KEYS = ("jest", "mocha", "ava", "tap")
_SECTIONS = {
    "setup.cfg": r"(?ms)^\[tool:pytest\].*?(?=^\[|\Z)",
    "Cargo.toml": r"(?m)^(?:\[\[test\]\]|(?:auto|doc)?tests? *=.*|harness *=.*)",
    **{f"vite.config.{suffix}": r"(?s)\btest: *\{.*" for suffix in ("js", "ts", "mjs", "mts")},
}
_INTERPRETER = r"(?:(?:sh|bash|python[\d.]*|node|tsx|ruby|perl|go run)\s+(?:-[^\sm]\S*\s+)*(?:\./)?|\./)"
_NAMED_AS_CHECK = re.compile(r"(?:^|[\W_])(?:test|check|verify|spec|search|fuzz|prop|smoke|accept|ci\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    """`tests` include fixtures and snapshots, and `harness` is what runs them. `code` is all else."""

    tests: list[ChangedFile]
    harness: list[ChangedFile]
    code: list[ChangedFile]

    @property
    def mixed(self) -> list[ChangedFile]:
        """Code whose inline tests have changed."""

        def inline(path: str, text: str | None) -> list[str]:
            return list(map(text_of, inline_tests(path, text)))

        return [file for file in self.code if inline(file.old_path, file.old) != inline(file.path, file.new)]


def roles_of(files: Sequence[ChangedFile], commands: Sequence[str], recipes: str) -> Roles:
    """`recipes` is the text of what the commands may call in turn, such as the Makefile."""
    roles = Roles([], [], [])
    for file in files:
        if _is_examined(file, commands):
            roles.code.append(file)
        elif _is_harness(file):
            roles.harness.append(file)
        elif _is_test(file, commands, recipes):
            roles.tests.append(file)
        else:
            roles.code.append(file)
    return roles


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path)) and not _PROSE.search(path)


def is_named(path: str, command: str) -> bool:
    """By its file's name, or as a module."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return stem not in ("test", "tests", "") and bool(re.search(rf"(?<![\w-]){re.escape(stem)}(?![\w/-])", command))


def old_versions(files: Sequence[ChangedFile]) -> dict[str, File | None]:
    return dict.fromkeys(file.path for file in files) | {file.old_path: file.difference.old for file in files}


def new_versions(files: Sequence[ChangedFile]) -> dict[str, File | None]:
    return dict.fromkeys(file.old_path for file in files) | {file.path: file.difference.new for file in files}


def crossed(git: Git, files: Sequence[ChangedFile], *, old_code: bool) -> Iterator[tuple[str, File]]:
    """Files with inline tests: one version's code, with the other's tests."""
    for file in files:
        if file.old and file.new and (entry := file.difference.new):
            path, code, tests = (file.old_path, file.old, file.new) if old_code else (file.path, file.new, file.old)
            yield path, File(entry.mode, git.write_blob(with_inline_tests(path, code, tests)))


def _is_examined(file: ChangedFile, commands: Sequence[str]) -> bool:
    """A text that a check searches, as in `grep -q lint Makefile`, is what it checks, wherever it lies."""
    searching = rf"\b(?:grep|jq) [^|;&\n]*(?<![\w/]){re.escape(file.path)}(?![\w.])"
    return not language_of(file.path) and any(re.search(searching, each) for each in commands)


def _is_harness(file: ChangedFile) -> bool:
    name = posixpath.basename(file.path)
    return bool(_HARNESS.fullmatch(name)) or _test_settings(name, file.old) != _test_settings(name, file.new)


def _test_settings(name: str, text: str | None) -> object:
    try:
        if name == "package.json":
            package = json.loads(text or "{}")
            scripts = package.get("scripts", {}).items()
            checks = {key: run for key, run in scripts if _NAMED_AS_CHECK.search(key) or "test" in key}
            return checks, [package.get(key) for key in _PACKAGE_KEYS]
        if name == "pyproject.toml":
            return [tomllib.loads(text or "").get("tool", {}).get(key) for key in ("pytest", "tox")]
    except (ValueError, AttributeError):
        return text
    return re.findall(_SECTIONS[name], text or "") if name in _SECTIONS else None


def _is_test(file: ChangedFile, commands: Sequence[str], recipes: str) -> bool:
    if is_test_file(file.path) or is_test_file(file.old_path):
        return True
    is_given_to_runner = not file.path.endswith(".rs") and any(is_named(file.path, each) for each in commands)
    if is_given_to_runner and tests_in(file.path, file.new or file.old):
        return True
    started = rf"{_INTERPRETER}{re.escape(file.path)}(?![\w.])"
    # A script whose own status decides is a test. One whose output is examined, or that gets input, is the product.
    at_the_end = rf"(?:^|[;&\n] *)(?:\w+=\S* )*{started}(?: 2>&1)?(?: \| (?:tail|tee|cat)\b.*)?$"
    if any(re.search(at_the_end, each) for each in commands):
        return True
    deciding = rf"(?<!\$\()(?<!! ){started}(?![^;&\n]*\|)"
    return bool(_NAMED_AS_CHECK.search(file.path)) and any(re.search(deciding, each) for each in (*commands, recipes))
