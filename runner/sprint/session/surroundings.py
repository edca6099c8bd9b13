"""Telling a fault of the machine from one of the work. The first pauses the sprint, and costs no attempt."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from grammar.errors import BacklogError
from grammar.settings import FILE_NAME
from runner.environment.copies import copied_paths
from runner.environment.setup_inputs import is_setup_input
from runner.evidence.prepared import Checkouts
from runner.evidence.receipts import Run, Verification
from runner.sprint.session.sprint import Sprint

_NOT_FOUND = re.compile(r"(?:sh|\d|make|env): '?([\w.+-]+)'?: (?:(?:command )?not found|No such file)")
_PATH = re.compile(r"[\w./-]+")
_HOLDS_SETTINGS = re.compile(
    r"(?:^|/)\.[\w.-]*rc$|\.(?:env|local)\b|\.(?:pem|key|toml|ya?ml|ini|cfg|conf)$|secret|config"
)
_LAST_CHARACTERS = 400


class PausedError(BacklogError):
    """The sprint cannot go on for now. Nothing is lost, and the next run repeats the step."""

    exit_status = 3

    def __init__(self, message: str, hint: str, until: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.until = until


class BrokenEnvironmentError(PausedError):
    """Work cannot be judged here."""


def next_try() -> str:
    """For a run that waits, where the fault will pass and nobody says when."""
    return (datetime.now(UTC) + timedelta(minutes=5)).isoformat()


def pause_if_broken(sprint: Sprint, verification: Verification) -> None:
    failed = [each for each in verification.release.results if each.verdict == "fail"]
    deciding = [each for each in failed if f"{each.subject}: {each.reason}" in verification.reasons]
    for result, run in ((each, run) for each in deciding for run in each.runs if run.problem):
        found = _broken_setup(sprint, run) if result.kind == "setup" else _lack(sprint, run, verification)
        if found:
            cause, remedy = found
            problem = f"paused, and no attempt is spent: {cause}\n{run.output[-_LAST_CHARACTERS:]}".strip()
            raise BrokenEnvironmentError(problem, f"{remedy}; then: backlogc run {sprint.name}")


def wanted_files(sprint: Sprint, texts: Iterable[str]) -> list[str]:
    """The user's ignored files of settings that a command or its output names, and that no checkout is given."""
    user, words = sprint.git.main_worktree, {word.rstrip(".") for text in texts for word in _PATH.findall(text)}
    named = [name for name in user.ignored() if any(word == name or word.endswith(f"/{name}") for word in words)]
    given = copied_paths(user, sprint.settings.copied)
    return [name for name in named if _HOLDS_SETTINGS.search(name) and name not in given and not name.endswith("/")]


def how_to_bring(files: Iterable[str]) -> str:
    return f"add `copy: [{', '.join(files)}]` to {FILE_NAME}, and commit"


def plans_packages(sprint: Sprint) -> bool:
    """Whether a task that is still to do may change what setup installs."""
    return any(is_setup_input(path, sprint.settings) for task in sprint.state.tasks_to_do for path in task.declared)


def _broken_setup(sprint: Sprint, run: Run) -> tuple[str, str] | None:
    state, settings = sprint.state, sprint.settings
    if state.prepared and state.prepared.setup_failed and not state.done and plans_packages(sprint):
        return None  # The work is to make what setup needs.
    # Without the shelf, since a result that is kept says nothing of the network or the machine as they are now.
    afresh = Checkouts(sprint.git, settings, settings.deadline, sprint.progress).at_base
    without_work = state.head if state.open_dispatches else state.start.base
    with afresh.of(without_work, sprint.git.tree_of(without_work)) as (_, setup):
        if not setup or setup.verdict == "pass":
            return None
    wanted = wanted_files(sprint, [run.command, run.output])
    remedy = how_to_bring(wanted) if wanted else f"mend that, or change `setup` in {FILE_NAME} and commit"
    return f"the setup command `{run.command}` fails, with the work and without it", remedy


def _lack(sprint: Sprint, run: Run, verification: Verification) -> tuple[str, str] | None:
    if wanted := wanted_files(sprint, [run.command, run.output]):
        return f"`{run.command}` fails without {', '.join(wanted)}, which git ignores", how_to_bring(wanted)
    missing = _NOT_FOUND.search(run.output) if run.exit_status == 127 or "Error 127" in run.output else None
    if not missing or (sprint.settings.setup and plans_packages(sprint)):
        return None
    program, change = missing[1], sprint.git.diff(verification.tree.base, verification.tree.tree)
    if program not in _PATH.findall(run.command) and program in _PATH.findall(change):
        return None  # The work itself calls it.
    remedy = f"install it, or add that to `setup` in {FILE_NAME} and commit, or edit {sprint.plan_file}"
    return f"`{run.command}` needs `{program}`, which is not on the PATH", remedy
