"""A clean checkout of a tree, outside the repository's folder, in which commands run."""

import os
import shlex
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from runner.evidence import search
from runner.evidence.receipts import Run
from runner.evidence.test_output import audited_nothing, count_tests
from runner.system.git import Git, plain_environment
from runner.system.processes import TOO_MUCH_OUTPUT, Exit, in_shell, run_process, tail

Progress = Callable[[str], None]
_NOBODY = {f"GIT_{role}_{part}": "backlogc" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
_EXACT_BYTES = ("--config=core.autocrlf=false", "--config=core.eol=lf", "--config=core.symlinks=true")


class Checkout:
    def __init__(self, origin: Git, folder: Path, deadline: float, progress: Progress) -> None:
        self.git = Git(folder / "checkout" / origin.top.name)
        self._origin, self._folder, self._deadline, self._progress = origin, folder, deadline, progress

    def run(self, command: str, deadline: float | None = None, junit: str | None = None, observe: bool = False) -> Run:
        """Run a shell command. The result's `problem` says why it is no evidence, if it is none."""
        self._progress(command)
        scratch = Path(tempfile.mkdtemp(dir=self._folder))
        report = scratch / "junit.xml"
        env = self._environment(report) | (search.observing(scratch) if observe else {})
        if junit and self.git.name_of((self.git.top / junit).parent):
            report = self.git.top / junit
            report.unlink(missing_ok=True)  # A report that was shipped proves nothing.
        deadline = deadline or self._deadline
        ended = run_process(in_shell(command), self.git.top, env, deadline, scratch / "output")
        output = tail(scratch / "output")
        run = Run(
            command=command,
            exit_status=ended.status,
            seconds=ended.seconds,
            output=output,
            tests=count_tests(output, report),
            inputs=search.inputs_tried(output, report, scratch),
            counterexample=search.counterexample(output),
        )
        return run.with_problem(_problem(run, ended, deadline) or self._junit_problem(junit))

    def settle(self) -> None:
        """Take what setup made of the tracked files as the state that later commands must leave alone."""
        self.git("add", "--update")

    def restore(self) -> list[str]:
        """Undo changes to tracked files, and name them."""
        self.git.attempt("update-index", "-q", "--refresh")
        if changed := self.git.fields("diff-files", "-z", "--name-only", "--ignore-submodules"):
            self.git("checkout-index", "--force", "-z", "--stdin", stdin=os.fsencode("\0".join(changed)))
        return changed

    def _junit_problem(self, junit: str | None) -> str | None:
        if not junit:
            return None
        if not self.git.name_of(report := self.git.top / junit):
            return f"is to write {junit}, which leads outside the repository"
        return None if report.is_file() else f"did not write {junit}"

    def _environment(self, junit: Path) -> dict[str, str]:
        env = plain_environment()
        # A search path into the user's folder would bring its ignored files back in.
        for name in env.keys() & {"PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB"}:
            env[name] = os.pathsep.join(map(self._rebased, env[name].split(os.pathsep)))
        options = f"{env.get('PYTEST_ADDOPTS', '')} --junitxml={shlex.quote(str(junit))}".strip()
        return env | {"PWD": str(self.git.top), "BACKLOGC_JUNIT": str(junit), "PYTEST_ADDOPTS": options}

    def _rebased(self, entry: str) -> str:
        path = Path(entry)
        inside = (top for top in (self._origin.top, self._origin.main_top) if path.is_relative_to(top))
        return next((str(self.git.top / path.relative_to(top)) for top in inside), entry)


@contextmanager
def clean_checkout(origin: Git, head: str, tree: str, deadline: float, progress: Progress) -> Iterator[Checkout]:
    """A clone that borrows the origin's objects, so that nothing is registered in the user's repository."""
    with tempfile.TemporaryDirectory(prefix="backlogc-", ignore_cleanup_errors=True) as folder:
        checkout = Checkout(origin, Path(folder).resolve(), deadline, progress)
        options = ("--quiet", "--shared", "--no-checkout", "--template=", *_EXACT_BYTES)
        origin("clone", *options, str(origin.top), str(checkout.git.top))
        commit = checkout.git("commit-tree", "--no-gpg-sign", "-p", head, "-m", "Sealed candidate", tree, env=_NOBODY)
        checkout.git("checkout", "--quiet", "--force", "--detach", commit)
        yield checkout


def base_checkout(origin: Git, base: str, deadline: float, progress: Progress) -> AbstractContextManager[Checkout]:
    """The project as it was before the work."""
    return clean_checkout(origin, base, f"{base}^{{tree}}", deadline, lambda step: progress(f"at the base: {step}"))


def _problem(run: Run, ended: Exit, deadline: float) -> str | None:
    if ended.cut_off == "deadline":
        return f"was ended at its deadline of {deadline:g} s"
    if ended.cut_off:
        return TOO_MUCH_OUTPUT
    if run.tests and not run.tests.passed and not run.tests.failed:
        return "nothing was checked: " + ("every test was skipped" if run.tests.skipped else "no test ran")
    if run.exit_status:
        return f"exited with status {run.exit_status}"
    if (run.tests and run.tests.failed) or (run.counterexample and not run.tests):
        return "exited with status 0, but reported a failure"
    if not run.tests and audited_nothing(run.output):
        return "nothing was checked: it went over zero items"
    return None
