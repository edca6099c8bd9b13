"""What will go wrong with a plan, as far as that can be known before any of it is done."""

import os
import re
import subprocess
from collections.abc import Iterator

from grammar.execution.reports import Task
from grammar.settings import FILE_NAME
from runner.agents.refusals import why_refused
from runner.evidence.trees import changed_paths
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import plans_packages
from runner.system.git import plain_environment
from runner.system.globs import matches
from runner.system.submodules import submodules_of
from runner.system.syntax_trees import parse, text_of, walk

_PLAIN_NAME = re.compile(r"[\w.+/-]+")
# After these, a name may mean something that cannot be looked up from here.
_CHANGES_LOOKUP = re.compile(r"\bPATH=|\bsource |(?:^|[;&\n] *)\. |\w ?\(\) *\{|\bcommand -v ")
_PRINT_MISSING = 'for each; do command -v -- "$each" >/dev/null || echo "$each"; done'
_MOST_NAMED = 10


def forewarnings(sprint: Sprint) -> list[str]:
    """As things are now, so that one goes away once its cause is mended."""
    tasks = sprint.state.tasks_to_do
    commands = list(dict.fromkeys([*(each for task in tasks for each in task.commands), *sprint.settings.checks]))
    return [
        *_missing_programs(sprint, commands),
        *_refusals(sprint, commands),
        *_in_submodules(sprint, tasks),
        *users_edits(sprint),
    ]


def users_edits(sprint: Sprint) -> Iterator[str]:
    """The user's changes to files that the sprint changes too."""
    state, git, target = sprint.state, sprint.git, sprint.state.start.target
    planned = [path for task in state.planned_tasks for path in task.declared]
    made = changed_paths(git, state.start.base, state.head)
    ours = made if state.seal else [*planned, *made]
    checkout = git.checkout_of(target)
    if checkout and sprint.settings.promote == "merge":
        edited = [each.path for each in checkout.status("--untracked-files=all")]
        if paths := _listed_matches(edited, [*ours, *state.start.backlog_paths]):
            yield f"you have uncommitted edits in {paths}, which the sprint changes too: commit or stash them"
    tip = git.tip_of(target)
    since = tip and git.ask("merge-base", tip, state.head)
    if tip and since and (paths := _listed_matches(changed_paths(git, since, tip), ours)):
        yield f"{paths} changed on {target} since the sprint began, so the merge may conflict"


def _listed_matches(paths: list[str], globs: list[str]) -> str:
    return ", ".join([path for path in paths if matches(path, globs)][:_MOST_NAMED])


def _missing_programs(sprint: Sprint, commands: list[str]) -> Iterator[str]:
    worktree = sprint.worktree
    planned = [path for task in sprint.state.planned_tasks for path in task.declared]
    callers = {name: command for command in commands for name in _programs_in(command)}
    names = [name for name in callers if not matches(os.path.normpath(name), planned)]
    if not (names and worktree.exists):
        return
    env = plain_environment() | worktree.variables
    asked = subprocess.run(["sh", "-c", _PRINT_MISSING, "sh", *names], cwd=worktree.path, env=env, capture_output=True)
    unless = ", unless a task adds it" if sprint.settings.setup and plans_packages(sprint) else ""
    for name in os.fsdecode(asked.stdout).split():
        remedy = f"install it, add that to `setup` in {FILE_NAME}, or reject the plan"
        yield f"`{callers[name]}` needs `{name}`, which is not there{unless}: {remedy}"


def _programs_in(command: str) -> Iterator[str]:
    """A path counts only at the start, since an earlier command may make it or change the folder."""
    if not _CHANGES_LOOKUP.search(command):
        names = (text_of(node) for node in walk(parse(command.encode(), "bash")) if node.type == "command_name")
        yield from (name for at, name in enumerate(names) if _PLAIN_NAME.fullmatch(name) and not (at and "/" in name))


def _refusals(sprint: Sprint, commands: list[str]) -> Iterator[str]:
    agent, project = sprint.settings.agent_for("execute"), sprint.worktree.path
    for command in commands:
        if reason := why_refused(agent, command, project):
            yield f"the agent may not run `{command}`: {reason}"


def _in_submodules(sprint: Sprint, tasks: list[Task]) -> Iterator[str]:
    folders = [f"{path}/" for path, _ in submodules_of(sprint.git)]
    for task in tasks:
        if paths := _listed_matches(task.declared, folders):
            yield f"{task.id} is to change {paths}, inside a submodule, where a sprint can commit nothing"
