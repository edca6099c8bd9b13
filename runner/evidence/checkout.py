"""A clean checkout of a tree, outside the repository's folder, in which commands run."""

import filecmp
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from runner.environment.copies import bring, copied_paths
from runner.environment.redirect import Redirect
from runner.environment.toolbox import build_toolbox, is_installed_editable, toolbox_variables
from runner.evidence import search
from runner.evidence.receipts import Run, without_secrets
from runner.evidence.test_cases import cases_of
from runner.evidence.test_output import audited_nothing, count_tests, plain
from runner.evidence.trees import File, edited_tree
from runner.system.clones import borrow, fetch_missing
from runner.system.git import Git, plain_environment
from runner.system.processes import TOO_MUCH_OUTPUT, Exit, noting_its_pid, run_process, tail
from runner.system.scratch import pid_file_in, remove_folder, scratch_folder
from runner.system.scripts import strict_shell
from runner.system.submodules import fill_submodules

Progress = Callable[[str], None]
_NOBODY = {f"GIT_{role}_{part}": "backlogc" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
_INSTALLS = re.compile(r"\b(?:install|link|develop)\b")
_REFUSES_JUNIT = re.compile(r"unrecognized arguments:.* --junitxml")
# These always count or name their tests, unless the code under test has ended the process.
_GO_TEST = re.compile(r"go test\b(?!.*(?:[|>;&\n]| -(?:c|bench|list|v=false)\b))")
_COUNTING_RUNNER = re.compile(
    r"(?:python[\d.]* -m )?(?:pytest|unittest)(?!\S)(?!.*(?:[|>;&\n]|--junit|no:|--version|--help))"
)


class Checkout:
    def __init__(self, origin: Git, folder: Path, deadline: float, progress: Progress) -> None:
        self.git, self.progress = Git(folder / "checkout" / origin.top.name), progress
        self._origin, self._folder, self._deadline = origin, folder, deadline
        self._redirect = Redirect.to(self.git.top, origin)
        self._secrets: set[str] = set()
        self._untracked: set[str] = set()

    def switch_to(self, head: str, tree: str) -> bool:
        """Keeps what setup made. False if that is in the way."""
        return not self.git.attempt("checkout", "--quiet", "--detach", self.commit_of(head, tree)).returncode

    def commit_of(self, head: str, tree: str) -> str:
        fetch_missing(self._origin, tree)
        return self.git("commit-tree", "--no-gpg-sign", "-p", head, "-m", "Sealed candidate", tree, env=_NOBODY)

    def bring(self, patterns: Sequence[str], user: Git | None = None) -> None:
        """Copy the user's ignored files in. No output will show a value of theirs."""
        self._secrets = bring(user or self._origin, patterns, self.git.top)

    @contextmanager
    def borrowing(self, patterns: Sequence[str], user: Git) -> Iterator[None]:
        """Afterwards, the files that were brought and not changed are gone again, so that no old copy stays."""
        self.bring(patterns, user)
        yield
        for name in copied_paths(user, patterns):
            if (copy := self.git.top / name).is_file() and filecmp.cmp(copy, user.top / name, shallow=False):
                copy.unlink()

    def isolate_installs(self) -> None:
        if not (toolbox := self._folder / "toolbox").exists():
            build_toolbox(toolbox, self._redirect)

    @property
    def installs(self) -> dict[str, str]:
        """The variables by which a program finds what setup has installed."""
        return toolbox_variables(self._folder / "toolbox", self._led_variables.get("PATH", os.defpath))

    def run(self, command: str, deadline: float | None = None, junit: str | None = None, observe: bool = False) -> Run:
        """Run a shell command. The result's `problem` says why it is no evidence, if it is none."""
        self.progress(command)
        if _INSTALLS.search(command) or self._is_installed_editable:
            self.isolate_installs()
        scratch = Path(tempfile.mkdtemp(dir=self._folder))
        report, log = scratch / "junit.xml", scratch / "output"
        env = self._led_variables | self.installs | {"PWD": str(self.git.top), "BACKLOGC_JUNIT": str(report)}
        env["BACKLOGC_JOB"] = "0"  # Agents, which may be running tests meanwhile, count from 1.
        env |= search.observing(scratch) if observe else {}
        asking_for_junit = f"{env.get('PYTEST_ADDOPTS', '')} --junitxml={shlex.quote(str(report))}".strip()
        if junit and self.git.name_of((self.git.top / junit).parent):
            report = self.git.top / junit
            report.unlink(missing_ok=True)  # A report that was shipped proves nothing.
        deadline = deadline or self._deadline
        shell = noting_its_pid(strict_shell(self._redirect.command(command), scratch), pid_file_in(self._folder))
        ended = run_process(shell, self.git.top, env | {"PYTEST_ADDOPTS": asking_for_junit}, deadline, log)
        if _REFUSES_JUNIT.search(tail(log)):  # As under `-p no:junitxml`.
            ended = run_process(shell, self.git.top, env, deadline, log)
        output = tail(log)
        text, shown = plain(output), without_secrets(output, self._secrets)
        observed = search.inputs_observed(report, scratch)
        run = Run(
            command=command,
            exit_status=ended.status,
            seconds=ended.seconds,
            output=shown,
            tests=count_tests(text, report, self.git.top),
            cases=cases_of(text, report),
            inputs=max(filter(None, (observed, search.inputs_reported(text))), default=observed),
            inputs_observed=observed,
            counterexample=search.counterexample(plain(shown)),
        )
        return run.with_problem(_problem(run, ended, deadline) or self._junit_problem(junit))

    def settle(self) -> None:
        """Take what setup made of the files as the state that later commands must leave alone."""
        self._redirect.relink()
        self.git("add", "--update")
        self._untracked = self._list_untracked()

    def restore(self) -> list[str]:
        """Undo changes to tracked files, and name them."""
        self.git.attempt("update-index", "-q", "--refresh")
        if changed := self.git.fields("diff-files", "-z", "--name-only", "--ignore-submodules"):
            self.git("checkout-index", "--force", "-z", "--stdin", stdin=os.fsencode("\0".join(changed)))
        return changed

    def sweep(self) -> None:
        """Remove what commands have left since setup, so that it cannot decide a second run."""
        for path in (self.git.top / name for name in self._list_untracked() - self._untracked):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)

    @contextmanager
    def swapping(self, files: Mapping[str, File | None], label: str) -> Iterator[None]:
        """For a while, the checkout has these files in place of its own, or lacks them."""
        before, progress = self.git("write-tree", "--missing-ok"), self.progress
        self._lay_out(edited_tree(self.git, before, files), files)
        self.progress = lambda step: progress(f"{label}: {step}")
        yield
        self.progress = progress
        self._lay_out(before, files)

    def _lay_out(self, tree: str, files: Mapping[str, File | None]) -> None:
        self.git("read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
        # Python trusts its bytecode if a file has the same size and was written in the same second.
        for folder in {(self.git.top / name).parent for name in files if name.endswith(".py")}:
            shutil.rmtree(folder / "__pycache__", ignore_errors=True)

    def _list_untracked(self) -> set[str]:
        return set(self.git.fields("ls-files", "-z", "--others", "--directory"))

    def _junit_problem(self, junit: str | None) -> str | None:
        if not junit:
            return None
        if not self.git.name_of(report := self.git.top / junit):
            return f"is to write {junit}, which leads outside the repository"
        return None if report.is_file() else f"did not write {junit}"

    @cached_property
    def _led_variables(self) -> dict[str, str]:
        remove_folder(led := self._folder / "led")  # A checkout from a shelf has that of an earlier run.
        env = self._redirect.variables(plain_environment(), led)
        # Without -v, go says `ok` of a package whose tests were all skipped.
        return env | {"GOFLAGS": f"{env.get('GOFLAGS') or _saved_go_flags(self.git.top)} -test.v".strip()}

    @cached_property
    def _is_installed_editable(self) -> bool:
        return is_installed_editable(self._redirect)


@contextmanager
def clean_checkout(origin: Git, head: str, tree: str, deadline: float, progress: Progress) -> Iterator[Checkout]:
    with scratch_folder() as folder:
        yield checkout_in(folder, origin, head, tree, deadline, progress)


def checkout_in(folder: Path, origin: Git, head: str, tree: str, deadline: float, progress: Progress) -> Checkout:
    checkout = Checkout(origin, folder, deadline, progress)
    git = borrow(origin, checkout.git.top)
    git("checkout", "--quiet", "--force", "--detach", checkout.commit_of(head, tree))
    for path in fill_submodules(git, [origin.top, origin.main_top]):
        progress(f"without the submodule {path}; to get it: git submodule update --init --recursive")
    return checkout


def _saved_go_flags(top: Path) -> str:
    """Those of `go env -w`, which the variable would hide."""
    if not (shutil.which("go") and any(top.glob("go.*"))):
        return ""
    return subprocess.run(["go", "env", "GOFLAGS"], cwd=top.parent, capture_output=True, text=True).stdout.strip()


def _problem(run: Run, ended: Exit, deadline: float) -> str | None:
    if ended.cut_off == "deadline":
        return f"was ended at its deadline of {deadline:g} s"
    if ended.cut_off:
        return TOO_MUCH_OUTPUT
    if run.ran_no_test:
        cause = "every test was skipped" if run.tests and run.tests.skipped else "no test ran"
        return f"nothing was checked: {cause}"
    if run.exit_status:
        return f"exited with status {run.exit_status}"
    if (run.tests and run.tests.failed) or (run.counterexample and not run.tests):
        return "exited with status 0, but reported a failure"
    if (not run.tests and _COUNTING_RUNNER.match(run.command)) or (not run.cases and _GO_TEST.match(run.command)):
        return "nothing was checked: the test runner ended without a result"
    if not run.tests and audited_nothing(plain(run.output)):
        return "nothing was checked: it went over zero items"
    return None
