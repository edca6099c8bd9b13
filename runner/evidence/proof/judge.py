"""The judge stands: the base's tests, and what runs them, on the candidate's code."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from grammar.text.wording import count, shorten
from runner.evidence.changed_files import ChangedFile, short_diff
from runner.evidence.checkout import Checkout
from runner.evidence.proof.reruns import PassedCheck
from runner.evidence.proof.roles import Roles, crossed, is_named, old_versions
from runner.evidence.proof.test_edits import TestEdit, name_in_source, pair_tests
from runner.evidence.receipts import JudgeChange, Run
from runner.evidence.test_output import plain
from runner.system.globs import matches

_NO_SUCH_RECIPE = re.compile(r"No rule to make target|no makefile found|[Mm]issing script|Could not read package\.json")
_PREAMBLE = re.compile(r"^(?:import|from|package|use) |\brequire\(")
_PASSES_ONLY_NOW = "passes only in the candidate's version"


class Judge:
    """The tests as they were at the commit `since`, but for those that are `declared` to change."""

    def __init__(self, since: str, roles: Roles, declared: Sequence[str]) -> None:
        def undeclared(files: list[ChangedFile]) -> list[ChangedFile]:
            return [file for file in files if not matches(file.old_path, declared)]

        self._since = since
        self._tests, self._harness, self._mixed = map(undeclared, (roles.tests, roles.harness, roles.mixed))
        edits, self._new_tests = pair_tests([*roles.tests, *roles.mixed])
        self._old_names = {edit.old.name for edit in edits}
        self._edits = [edit for edit in edits if not matches(edit.file.old_path, declared)]
        self._by_name = {edit.old.name: edit for edit in sorted(self._edits, key=lambda edit: edit.is_edited)}
        self._new_files = [file for file in roles.tests if file.old is None]

    @property
    def is_touched(self) -> bool:
        """Whether more was done than to add tests."""
        return bool(self._harness or self._mixed or any(file.old is not None for file in self._tests))

    def is_about_new_tests(self, command: str) -> bool:
        words = set(re.findall(r"\w+", command))
        names_test = any(test.name in (command if " " in test.name else words) for test in self._new_tests)
        return names_test or any(is_named(file.path, command) for file in self._new_files)

    def runs_only_new_tests(self, run: Run) -> bool:
        if passes := _passes(run):
            return passes.keys() <= {test.name for test in self._new_tests} - self._old_names
        return any(is_named(file.path, run.command) for file in self._new_files) and not self._old_names

    def changes(self, checkout: Checkout, checks: Sequence[PassedCheck], only_runs: bool = False) -> list[JudgeChange]:
        """With `only_runs`, the tests that these checks do not run are someone else's concern."""
        found = [self._of_test(edit, edit.weakening) for edit in self._edits if edit.weakening and not only_runs]
        commands = "\n".join(check.run.command for check in checks)
        # A new test may patch what the old ones test, so it stays only where a command would miss it.
        swapped = [file for file in self._tests if file.old is not None or not is_named(file.path, commands)]
        swapped += self._harness
        runs = self._reruns(checkout, checks, swapped)
        for now, then in runs:
            compare = self._failures if then.problem and not then.ran_no_test else self._losses
            found += compare(now, then, [*swapped, *self._mixed])
        found += () if only_runs else self._unchecked([then for _, then in runs])
        return list({(each.path, each.test): each for each in reversed(found)}.values())[::-1]

    def _reruns(
        self, checkout: Checkout, checks: Sequence[PassedCheck], swapped: list[ChangedFile]
    ) -> list[tuple[Run, Run]]:
        if not self.is_touched:
            checks = [check for check in checks if check.run.tests and not self.is_about_new_tests(check.run.command)]
        if not (checks and (swapped or self._mixed)):
            return []
        files = old_versions(swapped) | dict(crossed(checkout.git, self._mixed, old_code=False))
        checkout.sweep()
        with checkout.swapping(files, "with the base's tests"):
            runs = [(check.run, check.again(checkout)) for check in checks]
            checkout.sweep()
        return runs

    def _failures(self, now: Run, then: Run, swapped: list[ChangedFile]) -> Iterator[JudgeChange]:
        failed = [case.name for case in then.cases if case.outcome == "failed"]
        known = [edit for name in failed if (edit := self._by_name.get(name_in_source(name))) and edit.is_edited]
        yield from (self._of_test(edit, _PASSES_ONLY_NOW) for edit in known)
        others = [name for name in failed if not self._is_new(name)]
        suspects = _suspects(swapped, plain(then.output))
        if others and not known:
            names = shorten(", ".join(dict.fromkeys(others)), 120)
            yield from (self._of_file(file, f"without this change, {names} fails") for file in suspects)
        elif not failed and not self._did_not_exist(then):
            yield from (self._of_file(file, f"without this change, `{now.command}` fails") for file in suspects)

    def _losses(self, now: Run, then: Run, swapped: list[ChangedFile]) -> Iterator[JudgeChange]:
        before, after = _passes(then), _passes(now)
        lost = []
        for name, passes in before.items():
            edit = self._by_name.get(name)
            if passes > after[edit.new.name if edit and edit.new else name]:
                lost.append(name)
        edited = [edit for name in lost if (edit := self._by_name.get(name)) and edit.is_edited]
        yield from (
            self._of_test(edit, "runs fewer cases" if after[edit.old.name] else "no longer runs") for edit in edited
        )
        # A suite or a generated case that has only been given another title is no loss.
        unknown = [name for name in lost if name not in self._by_name]
        titles = after.keys() - before.keys() - {test.name for test in self._new_tests}
        lost = [name for name in lost if name not in unknown] if len(titles) >= len(unknown) and self._edits else lost
        fewer = (then.tests.passed if then.tests else 0) - (now.tests.passed if now.tests else 0)
        if lost and not edited:
            message = f"with this change, {shorten(', '.join(lost), 120)} no longer runs"
        elif fewer > 0 and not before and not any(edit.weakening for edit in self._edits):
            message = f"with this change, `{now.command}` runs {count(fewer, 'test')} fewer"
        else:
            return
        homes = [edit.file for name in lost if (edit := self._by_name.get(name))]
        yield from (self._of_file(file, message) for file in _suspects(swapped, " ".join(each.path for each in homes)))

    def _unchecked(self, runs: list[Run]) -> Iterator[JudgeChange]:
        """A test that no check runs can be bent unseen."""
        whole = [run for run in runs if not self.is_about_new_tests(run.command)]
        if any((run.tests or run.problem) and not _passes(run) for run in whole):
            return  # It does not name the tests that it runs.
        seen = {name_in_source(case.name) for run in runs for case in run.cases}
        for edit in self._edits:
            is_generated = bool(re.search(r"%\w|\$", edit.old.name))
            is_run = (
                edit.old.name in seen
                or is_generated
                or any(is_named(edit.file.path, run.command) for run in whole if not run.cases)
            )
            if edit.loses_assertion and not is_run:
                yield self._of_test(edit, "has another assertion, and no check runs it")

    def _is_new(self, case: str) -> bool:
        name = name_in_source(case)
        in_new_file = any(is_named(file.path, case) or name in (file.new or "") for file in self._new_files)
        return name not in self._by_name and (in_new_file or any(test.name == name for test in self._new_tests))

    def _did_not_exist(self, then: Run) -> bool:
        scripts = [file for file in self._harness if file.old is None and is_named(file.path, then.command)]
        return bool(scripts or _NO_SUCH_RECIPE.search(then.output)) or self.is_about_new_tests(then.command)

    def _of_test(self, edit: TestEdit, message: str) -> JudgeChange:
        diff = short_diff(edit.old.text, edit.new.text if edit.new else None)
        return JudgeChange(path=edit.file.old_path, test=edit.old.name, message=message, diff=diff, since=self._since)

    def _of_file(self, file: ChangedFile, message: str) -> JudgeChange:
        return JudgeChange(path=file.old_path, message=message, diff=short_diff(file.old, file.new), since=self._since)


def _passes(run: Run) -> Counter[str]:
    return Counter(name_in_source(case.name) for case in run.cases if case.outcome == "passed")


def _suspects(swapped: list[ChangedFile], clues: str) -> list[ChangedFile]:
    """Of the files that did more than gain tests, those that the clues name, or else all."""
    suspects = [file for file in swapped if not _only_gained_tests(file)] or swapped
    return [file for file in suspects if file.old and posixpath.basename(file.old_path) in clues] or suspects


def _only_gained_tests(file: ChangedFile) -> bool:
    edits, added = pair_tests([file])
    own_lines = {line.strip() for test in added for line in test.text.splitlines()}
    others = [line for _, line in file.added if line.strip() and own_lines.isdisjoint({line.strip(), line.strip(" ;")})]
    return bool(added) and not any(edit.is_edited for edit in edits) and all(map(_PREAMBLE.search, others))
