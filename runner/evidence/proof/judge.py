"""The judge stands: the base's tests, and what runs them, on the candidate's code."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from grammar.text.wording import count, shorten
from runner.evidence.changed_files import ChangedFile, short_diff
from runner.evidence.checkout import Checkout
from runner.evidence.proof.reruns import PassedCheck
from runner.evidence.proof.roles import Roles, crossed, is_named, old_versions
from runner.evidence.proof.test_edits import TestEdit, name_in_source, pair_tests
from runner.evidence.receipts import JudgeChange, Run
from runner.evidence.test_output import plain
from runner.evidence.trees import File
from runner.system.git import Git
from runner.system.globs import matches

_NO_SUCH_RECIPE = re.compile(r"No rule to make target|no makefile found|[Mm]issing script|Could not read package\.json")
_PREAMBLE = re.compile(r"^(?:import|from|package|use) |\brequire\(")
# A title that the runner fills in.
_TEMPLATE = re.compile(r"%\w|\$")


class Judge:
    """The tests as they were at the commit `since`, but for those that are `declared` to change."""

    def __init__(self, since: str, roles: Roles, declared: Sequence[str]) -> None:
        def undeclared(files: list[ChangedFile]) -> list[ChangedFile]:
            return [file for file in files if not matches(file.old_path, declared)]

        self._since = since
        self._tests, self._harness, self._mixed = map(undeclared, (roles.tests, roles.harness, roles.mixed))
        edits, added = pair_tests([*roles.tests, *roles.mixed])
        self._edits = [edit for edit in edits if not matches(edit.file.old_path, declared)]
        # Of tests that share a name, one that was edited.
        self._by_name = {edit.old.name: edit for edit in sorted(self._edits, key=lambda edit: edit.is_edited)}
        self._new_files = [file for file in roles.tests if file.old is None]
        self._old_names = {edit.old.name for edit in edits}
        self._added_names = {test.name for test in added} - self._old_names
        self._new_names = self._added_names | ({edit.new.name for edit in edits if edit.new} - self._old_names)

    @property
    def is_touched(self) -> bool:
        """Whether more was done than to add files of tests."""
        return bool(self._harness or self._mixed or any(file.old is not None for file in self._tests))

    def runs_only_new_tests(self, run: Run) -> bool:
        if passes := _passes(run):
            return passes.keys() <= self._added_names
        return self._names_new_file(run.command) and not self._old_names

    def changes(self, checkout: Checkout, checks: Sequence[PassedCheck]) -> list[JudgeChange]:
        """What the source shows, and what running the old tests does."""
        runs = self._reruns(checkout, checks)
        weakened = [self._of_test(edit, edit.weakening) for edit in self._edits if edit.weakening]
        return _distinct([*weakened, *self._differences(runs), *self._unchecked([then for _, then in runs])])

    def changes_in_runs(self, checkout: Checkout, checks: Sequence[PassedCheck]) -> list[JudgeChange]:
        """Only of the tests that these checks run."""
        return _distinct(list(self._differences(self._reruns(checkout, checks))))

    def _reruns(self, checkout: Checkout, checks: Sequence[PassedCheck]) -> list[tuple[Run, Run]]:
        """Each check's run on the candidate, and its run with the old tests."""
        if not self.is_touched:
            checks = [each for each in checks if each.run.tests and not self._is_about_new_tests(each.run.command)]
        runs = []
        # Neighbours that need the same files run together, since one may use what another has built.
        for files, group in groupby(checks, lambda check: self._old_files(checkout.git, check.run.command)):
            if files:
                checkout.sweep()
                with checkout.swapping(files, "with the base's tests"):
                    runs += [(check.run, check.again(checkout)) for check in group]
                    checkout.sweep()
        return runs

    def _old_files(self, git: Git, command: str) -> dict[str, File | None]:
        """A new file of tests may patch what the old ones test, so it stays only if the command would miss it."""
        named = [file for file in self._tests if is_named(file.path, command)]
        files = old_versions([*self._harness, *(file for file in self._tests if file not in named)])
        files |= {file.path: old for file in named if (old := file.difference.old)}
        return files | dict(crossed(git, self._mixed, old_code=False))

    def _differences(self, runs: list[tuple[Run, Run]]) -> Iterator[JudgeChange]:
        for now, then in runs:
            failures = list(self._failures(now, then)) if then.problem and not then.ran_no_test else []
            yield from failures or self._losses(now, then)

    def _failures(self, now: Run, then: Run) -> Iterator[JudgeChange]:
        failed = [case.name for case in then.cases if case.outcome == "failed"]
        if edited := self._edited(map(name_in_source, failed)):
            yield from (self._of_test(edit, "passes only in the candidate's version") for edit in edited)
        elif old := [name for name in failed if not self._is_new(name)]:
            yield from self._of_suspects(f"without this change, {_listed(old)} fails", plain(then.output))
        elif not failed and not self._did_not_exist(then):
            yield from self._of_suspects(f"without this change, `{now.command}` fails", plain(then.output))

    def _losses(self, now: Run, then: Run) -> Iterator[JudgeChange]:
        before, after = _passes(then), _passes(now)
        lost = [name for name in before if before[name] > sum(after[each] for each in self._names_now(name))]
        # A suite or a generated case that has only been given another title is no loss.
        untraced, new_titles = set(lost) - self._by_name.keys(), after.keys() - before.keys() - self._new_names
        if self._edits and len(new_titles) >= len(untraced):
            lost = [name for name in lost if name not in untraced]
        fewer = (then.tests.passed if then.tests else 0) - (now.tests.passed if now.tests else 0)
        if edited := self._edited(lost):
            for edit in edited:
                yield self._of_test(edit, "runs fewer cases" if after[edit.old.name] else "no longer runs")
        elif lost:
            homes = " ".join(self._by_name[name].file.old_path for name in lost if name in self._by_name)
            yield from self._of_suspects(f"with this change, {_listed(lost)} no longer runs", homes)
        elif fewer > 0 and not before and not any(edit.weakening for edit in self._edits):
            yield from self._of_suspects(f"with this change, `{now.command}` runs {count(fewer, 'test')} fewer", "")

    def _unchecked(self, runs: list[Run]) -> Iterator[JudgeChange]:
        """A test that no check runs can be bent unseen."""
        whole = [run for run in runs if not (self._is_about_new_tests(run.command) or run.ran_no_test)]
        if any((run.tests or run.problem) and not _passes(run) for run in whole):
            return  # It does not name the tests that it runs.
        seen = {name_in_source(case.name) for run in runs for case in run.cases}
        for edit in self._edits:
            is_started = any(is_named(edit.file.path, run.command) for run in whole if not run.cases)
            if edit.loses_assertion and not (edit.old.name in seen or is_started or _TEMPLATE.search(edit.old.name)):
                yield self._of_test(edit, "has another assertion, and no check runs it")

    def _edited(self, names: Iterable[str]) -> list[TestEdit]:
        return [edit for name in names if (edit := self._by_name.get(name)) and edit.is_edited]

    def _names_now(self, name: str) -> set[str]:
        return {name} | {edit.new.name for edit in self._edits if edit.new and edit.old.name == name}

    def _names_new_file(self, text: str) -> bool:
        return any(is_named(file.path, text) for file in self._new_files)

    def _is_about_new_tests(self, command: str) -> bool:
        words = set(re.findall(r"\w+", command))
        names_test = any(name in (command if " " in name else words) for name in self._new_names)
        return names_test or self._names_new_file(command)

    def _is_new(self, case: str) -> bool:
        """A file that cannot be loaded fails under its own name."""
        name = name_in_source(case)
        is_in_new_file = self._names_new_file(case) or any(name in (file.new or "") for file in self._new_files)
        return name in self._new_names or (is_in_new_file and name not in self._old_names)

    def _did_not_exist(self, then: Run) -> bool:
        scripts = [file for file in self._harness if file.old is None and is_named(file.path, then.command)]
        return bool(scripts or _NO_SUCH_RECIPE.search(then.output)) or self._is_about_new_tests(then.command)

    def _of_test(self, edit: TestEdit, message: str) -> JudgeChange:
        diff = short_diff(edit.old.text, edit.new.text if edit.new else None)
        return JudgeChange(path=edit.file.old_path, test=edit.old.name, message=message, diff=diff, since=self._since)

    def _of_suspects(self, message: str, clues: str) -> Iterator[JudgeChange]:
        """Of the files that did more than gain tests, those that the clues name, or else all."""
        files = [*self._tests, *self._harness, *self._mixed]
        suspects = [file for file in files if not _only_gained_tests(file)] or files
        for file in [each for each in suspects if each.old and posixpath.basename(each.old_path) in clues] or suspects:
            diff = short_diff(file.old, file.new)
            yield JudgeChange(path=file.old_path, message=message, diff=diff, since=self._since)


def _passes(run: Run) -> Counter[str]:
    return Counter(name_in_source(case.name) for case in run.cases if case.outcome == "passed")


def _listed(names: list[str]) -> str:
    return shorten(", ".join(dict.fromkeys(names)), 120)


def _distinct(changes: list[JudgeChange]) -> list[JudgeChange]:
    first: dict[object, JudgeChange] = {}
    for change in changes:
        first.setdefault((change.path, change.test), change)
    return list(first.values())


def _only_gained_tests(file: ChangedFile) -> bool:
    edits, added = pair_tests([file])
    own_lines = {line.strip() for test in added for line in test.text.splitlines()}
    others = [line for _, line in file.added if line.strip() and own_lines.isdisjoint({line.strip(), line.strip(" ;")})]
    return bool(added) and not any(edit.is_edited for edit in edits) and all(map(_PREAMBLE.search, others))
