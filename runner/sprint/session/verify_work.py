"""The runner's own verification of a task and of the whole branch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grammar.execution.contract import Contract
from grammar.execution.reports import Task
from runner.evidence.changed_files import read_changes
from runner.evidence.proof.judge import Judge
from runner.evidence.proof.roles import roles_of
from runner.evidence.receipts import Verification
from runner.evidence.terms import Milestone, Terms
from runner.evidence.trees import Tree
from runner.evidence.verify import verify_tree
from runner.sprint.machine.events import Evidence
from runner.sprint.machine.state import State
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import pause_if_broken
from runner.system.globs import matches
from runner.system.store import FOLDER

_LAST_CHARACTERS = 3000


def verify_task(sprint: Sprint, task: Task, head: str, tree: str, beside: Sequence[str] = ()) -> Verification:
    """A check that was red at the base is advisory until it first passes, but not for a task that is to repair it.

    `beside` are further commands that must pass.
    """
    state, contract = sprint.state, task.contract
    own = (*contract.commands, *sprint.settings.checks, *beside)
    others = _commands_of(state.done_tasks) - _commands_of([task]) - set(own)
    earlier = sorted(others) if _touches_judge(sprint, head, tree) else []
    advisory = frozenset(state.advisory - set(contract.commands)).union(earlier)
    # Only declared paths are in the tree, so there is nothing for a scope to find.
    with_checks = contract.model_copy(update={"commands": tuple(dict.fromkeys((*own, *earlier))), "scope": None})
    terms = Terms(with_checks, head, sprint.settings, advisory=advisory, needs_red=task in state.planned_tasks)
    return _verify(sprint, terms, head, tree)


def checks_beside(state: State, task: Task) -> list[str]:
    """Those of the tasks that ran at the same time as this one. Its agent may break what it has never seen."""
    others = state.done_beside(task.id)
    commands = _commands_of(others).union(*(each.contract.commands for each in others))
    return sorted(commands - set(task.commands))


def verify_branch(sprint: Sprint, base: str, commit: str, challenges: bool = False) -> Verification:
    """Every verified task's contract, and every check, on the final state; and each task's tests as it left them."""
    state, settings = sprint.state, sprint.settings
    contract = combined_contract(state.done_tasks, settings.checks, list(Tree(sprint.git, base).files))
    milestones = tuple(_milestones(state))
    terms = Terms(contract, base, settings, challenges=challenges, needs_red=False, milestones=milestones)
    return _verify(sprint, terms, commit, sprint.git.tree_of(commit))


def combined_contract(tasks: Sequence[Task], checks: Sequence[str], base_has: Sequence[str] = ()) -> Contract:
    """All that these tasks promised, as one contract on the final state. The last word on a path counts."""
    deliverables = {each.path: each for task in tasks for each in task.contract.deliverables}
    # What one task made and another deleted is no deletion since the base.
    kept = [
        each
        for each in deliverables.values()
        if each.kind != "must-delete" or any(matches(path, [each.path]) for path in base_has)
    ]
    return Contract(
        deliverables=tuple(kept),
        criteria=tuple(dict.fromkeys(each for task in tasks for each in task.contract.criteria)),
        commands=tuple(dict.fromkeys([*(command for task in tasks for command in task.contract.commands), *checks])),
        waivers=tuple(each for task in tasks for each in task.contract.waivers),
        refactor=all(task.contract.refactor for task in tasks),
        changes_tests=tuple(dict.fromkeys(glob for task in tasks for glob in task.contract.changes_tests)),
        deadline=max(filter(None, (task.contract.deadline for task in tasks)), default=None),
    )


def _verify(sprint: Sprint, terms: Terms, head: str, tree: str) -> Verification:
    worktree = sprint.worktree
    verification = verify_tree(worktree.git, replace(terms, shelf=worktree.shelf), head, tree, sprint.progress)
    pause_if_broken(sprint, verification)
    return verification


def _touches_judge(sprint: Sprint, head: str, tree: str) -> bool:
    """Only then are the earlier tasks' checks run again, to see whether this task has weakened them."""
    if not (commands := list(_commands_of(sprint.state.done_tasks))):
        return False
    files = read_changes(sprint.git, head, tree)
    return Judge(head, roles_of(files, commands, ""), ()).is_touched


def _milestones(state: State) -> Iterator[Milestone]:
    tasks = [task for work in state.done if (task := state.task(work))]
    for place, task in enumerate(tasks):
        declared = tuple(glob for later in tasks[place + 1 :] for glob in later.contract.changes_tests)
        if commit := state.done[task.id].commit:
            yield Milestone(commit, frozenset(_commands_of([task])), declared)


def _commands_of(tasks: Iterable[Task]) -> set[str]:
    return {each.run for task in tasks for each in task.contract.criteria if each.run}


def evidence_of(verification: Verification) -> Evidence:
    return Evidence(
        verdict=verification.verdict,
        seal=verification.seal,
        reasons=verification.reasons,
        results=tuple(result.model_copy(update={"runs": ()}) for result in verification.release.results),
        findings=verification.tree.findings,
        receipts=f"{FOLDER}/receipts/{Path(verification.receipts).name}",
        proof=verification.proof,
        challenge=verification.challenge,
    )


def failing_output(verification: Verification) -> str:
    failed = [result for result in verification.release.results if result.verdict == "fail"]
    runs = [run for result in failed for run in result.runs if run.problem]
    return "\n\n".join(f"$ {run.command}\n{run.output[-_LAST_CHARACTERS:].strip()}" for run in runs[:3])
