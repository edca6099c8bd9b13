"""Making the worktree, running `setup` in it, and finding out which checks are red before any work is done."""

from runner.evidence import checks
from runner.evidence.prepared import setup_key
from runner.evidence.receipts import Result
from runner.sprint.machine import events
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.worktree import Worktree
from runner.system.git import plain_environment
from runner.system.process_trees import end_leftovers
from runner.system.processes import noting_its_pid, run_process, tail
from runner.system.scripts import strict_shell

_PID_FILE = "setup.pid"
_LAST_CHARACTERS = 600


def prepare(sprint: Sprint) -> None:
    has_worked = make_worktree(sprint)
    red = [result for result in _checks_at_base(sprint) if result.verdict == "fail"]
    prepared = events.Prepared(
        red_checks={result.subject: result.reason for result in red},
        red_output={result.subject: result.runs[0].output[-_LAST_CHARACTERS:].strip() for result in red},
        litter=sprint.worktree.litter(),
        setup_key=_key(sprint),
        setup_failed=not has_worked,
    )
    sprint.record(prepared)


def make_worktree(sprint: Sprint, job: int | None = None) -> bool:
    """Whether setup worked."""
    worktree = sprint.worktree_for(job)
    end_leftovers(sprint.folder / _PID_FILE)
    worktree.create(sprint.state.head)
    for path in worktree.furnish(sprint.settings):
        sprint.warn(f"the submodule {path} is empty; to get it: git submodule update --init --recursive")
    return _run_setup(sprint, worktree)


def prepare_job(sprint: Sprint, job: int) -> None:
    """Bring its worktree to the sprint's head, for a dispatch that is about to begin."""
    worktree = sprint.worktree_for(job)
    if not (worktree.exists and job in sprint.state.set_up):
        make_worktree(sprint, job)
        _note_setup(sprint, worktree)
        return
    worktree.reset(sprint.state.head, sprint.litter)
    if needs_setup(sprint, job):
        set_up_again(sprint, job)


def needs_setup(sprint: Sprint, job: int | None = None) -> bool:
    """Whether a task or a person has changed what it reads since it last ran in the worktree."""
    return bool(sprint.settings.setup) and sprint.state.set_up[job].setup_key != _key(sprint)


def set_up_again(sprint: Sprint, job: int | None = None) -> None:
    worktree = sprint.worktree_for(job)
    end_leftovers(sprint.folder / _PID_FILE)
    worktree.ready_for_setup(sprint.settings)
    _run_setup(sprint, worktree)
    _note_setup(sprint, worktree)


def _note_setup(sprint: Sprint, worktree: Worktree) -> None:
    sprint.record(events.SetUp(setup_key=_key(sprint), litter=worktree.litter(), job=worktree.job))


def _key(sprint: Sprint) -> str:
    return setup_key(sprint.git, sprint.state.head, sprint.settings)


def _checks_at_base(sprint: Sprint) -> list[Result]:
    """This also puts a checkout on the shelf that no agent has had a hand in."""
    settings, base = sprint.settings, sprint.state.start.base
    if not (settings.checks or settings.setup):
        return []
    with sprint.checkouts.at_base.of(base, sprint.git.tree_of(base)) as (checkout, _):
        return [checks.check_command(command, checkout) for command in settings.checks]


def _run_setup(sprint: Sprint, worktree: Worktree) -> bool:
    """Setup may fail in a project that has no code yet, so its failure is shown and not fatal."""
    settings, log = sprint.settings, sprint.folder / "setup.log"
    env = plain_environment() | worktree.variables
    for command in settings.setup:
        sprint.progress(command)
        shell = noting_its_pid(strict_shell(command, worktree.toolbox), sprint.folder / _PID_FILE)
        if run_process(shell, worktree.path, env, settings.deadline, log).status:
            output = tail(log, _LAST_CHARACTERS)
            sprint.warn(f"the setup command `{command}` failed, and no task can pass until it works:\n{output}")
            return False
    return True
