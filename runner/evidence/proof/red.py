"""Red before green: the candidate's tests, on the base's code."""

import re
from collections.abc import Iterable, Mapping

from runner.evidence.proof.roles import Roles, crossed, new_versions
from runner.evidence.proof.test_edits import name_in_source, pair_tests
from runner.evidence.proof.test_source import assertions_in
from runner.evidence.receipts import AtBase, Run
from runner.evidence.test_output import plain
from runner.evidence.trees import edited_tree
from runner.system.git import Git

REMARKS: dict[AtBase, tuple[str, ...]] = {
    "assertion": (),
    "missing-name": ("red at the base only on a missing name, which proves less",),
    "green": ("proves nothing new: it passes at the base too",),
}
_ASSERTION = re.compile(
    r"^E +(?:assert |Failed: )|AssertionError|^ *--- FAIL: |panicked at|expect\(received\)", re.MULTILINE
)
_MISSING = re.compile(
    r"ImportError|ModuleNotFoundError|NameError|No module named|has no attribute|unexpected keyword argument"  # Python
    r"|does not have the attribute|positional arguments?\b"
    r"|Cannot find (?:module|package)|is not (?:a function|a constructor|defined)|does not provide an export"  # Node
    r"|Named export .* not found|Failed to (?:load|resolve) |error TS\d+|Missing script"
    r"|\[(?:build|setup) failed\]|undefined: |could not compile|cannot find symbol|uninitialized constant"
    r"|No such file or directory|not found|No rule to make target|can't open file"
)


def tree_without_work(git: Git, base: str, roles: Roles) -> str:
    """The base, with the candidate's tests. Where no code has changed, what runs the tests is itself the work."""
    judge = [*roles.tests, *(roles.harness if roles.code else ())]
    return edited_tree(git, base, new_versions(judge) | dict(crossed(git, roles.mixed, old_code=True)))


def colour_of(run: Run, with_work: Run) -> AtBase:
    if not run.problem:
        # A test may skip itself where it misses something.
        then, now = run.tests, with_work.tests
        return "missing-name" if then and now and then.skipped > now.skipped and then.passed < now.passed else "green"
    output = plain(run.output)
    is_missing = run.ran_no_test or (_MISSING.search(output) and not _ASSERTION.search(output))
    return "missing-name" if is_missing else "assertion"


def why_never_red(colours: Mapping[int, AtBase], roles: Roles, runs: Iterable[Run]) -> str | None:
    """`runs` are those on the candidate."""
    if not colours or "assertion" in colours.values():
        return None
    edits, added = pair_tests([*roles.tests, *roles.mixed])
    written = [*added, *(edit.new for edit in edits if edit.new and edit.is_edited)]
    skipped = {name_in_source(case.name) for run in runs for case in run.cases if case.outcome == "skipped"}
    if "missing-name" not in colours.values():
        aside = next((f", and {test.name} was skipped" for test in written if test.name in skipped), "")
        return f"no criterion could have failed: each passes on the base's code too{aside}"
    if written and all(test.name in skipped for test in written):
        return "no criterion could have failed: the new tests are skipped, and are red only on a missing name"
    helpers = "\n".join(line for file in roles.tests for _, line in file.added)
    for test in written:
        helpers = helpers.replace(test.name, "")
    if written and not any(test.assertions for test in written) and not assertions_in(helpers):
        return "no criterion could have failed: the new tests assert nothing, and are red only on a missing name"
    return None
