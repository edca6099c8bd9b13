"""The runner's own verification of a task and of the whole branch."""

from pathlib import Path

from grammar.execution.reports import Task
from runner.evidence.receipts import Verification
from runner.evidence.trees import Tree
from runner.evidence.verify import Terms, verify_tree
from runner.sprint.machine.events import Evidence
from runner.sprint.session.plan_checks import combined_contract
from runner.sprint.session.sprint import Sprint
from runner.system.store import FOLDER

_LAST_CHARACTERS = 3000


def verify_task(sprint: Sprint, task: Task, tree: str) -> Verification:
    """A check that was red at the base is advisory until it first passes, but not for a task that is to repair it."""
    state, contract = sprint.state, task.contract
    commands = tuple(dict.fromkeys((*contract.commands, *sprint.settings.checks)))
    advisory = frozenset(state.advisory - set(contract.commands))
    # Only declared paths are in the tree, so there is nothing for a scope to find.
    with_checks = contract.model_copy(update={"commands": commands, "scope": None})
    terms = Terms(with_checks, state.head, sprint.settings, advisory=advisory)
    return verify_tree(sprint.worktree.git, terms, state.head, tree, sprint.progress)


def verify_branch(sprint: Sprint, base: str, commit: str) -> Verification:
    """Every verified task's contract, and every check, on the final state."""
    contract = combined_contract(sprint.state.done_tasks, sprint.settings.checks, list(Tree(sprint.git, base).files))
    terms = Terms(contract, base, sprint.settings)
    return verify_tree(sprint.worktree.git, terms, commit, sprint.git.tree_of(commit), sprint.progress)


def evidence_of(verification: Verification) -> Evidence:
    return Evidence(
        verdict=verification.verdict,
        seal=verification.seal,
        reasons=verification.reasons,
        results=tuple(result.model_copy(update={"runs": ()}) for result in verification.release.results),
        findings=verification.tree.findings,
        receipts=f"{FOLDER}/receipts/{Path(verification.receipts).name}",
    )


def failing_output(verification: Verification) -> str:
    failed = [result for result in verification.release.results if result.verdict == "fail"]
    runs = [run for result in failed for run in result.runs if run.problem]
    return "\n\n".join(f"$ {run.command}\n{run.output[-_LAST_CHARACTERS:].strip()}" for run in runs[:3])
