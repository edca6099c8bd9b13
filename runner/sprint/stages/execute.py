"""EXECUTE: the tasks, then the seal."""

from collections.abc import Sequence

from grammar.errors import RefusedError
from grammar.execution.contract import Contract, Criterion
from grammar.execution.reports import Task
from runner.evidence.receipts import Verification
from runner.sprint.dispatch.due_work import queue_first
from runner.sprint.machine import events
from runner.sprint.machine.review_findings import SprintFinding
from runner.sprint.session.git_objects import make_commit, tree_with_files
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.verify_work import combined_contract, evidence_of, failing_output, verify_branch
from runner.sprint.stages.sprint_documents import approved_documents, committable


def execute(sprint: Sprint, jobs: int) -> None:
    state = sprint.state
    if reason := state.to_replan or _why_outdated(sprint):
        sprint.record(events.PlanReopened(reason=reason))
    elif state.to_fix is not None:
        sprint.record(events.TaskAdded(task=_fix_task(sprint, state.to_fix)))
    elif not queue_first(sprint, jobs):
        _seal(sprint)


def _why_outdated(sprint: Sprint) -> str | None:
    """A task may have been for a story that is dropped, and for another too."""
    state = sprint.state
    return next(sprint.problems_of(state.plan), None) if state.plan and state.dropped else None


def _seal(sprint: Sprint) -> None:
    """Commit the sprint's documents, and verify the whole.

    A failure gets one task to repair it, then goes to the gate.
    """
    if not sprint.state.done:
        hint = f"backlogc sprint abandon {sprint.name}"
        raise RefusedError("every task was skipped, so there is nothing to review", hint=hint)
    state, commit = sprint.state, _with_documents(sprint)
    base = sprint.git("merge-base", sprint.target_tip(), commit)
    # Someone may have merged the branch by hand. And the sprint below has a review of its own.
    if base == commit or (state.start.builds_on and sprint.git.is_ancestor(base, state.start.base)):
        base = state.start.base
    verification = verify_branch(sprint, base, commit, challenges=sprint.settings.challenge)
    was_repaired = state.tasks[-1].id.startswith("repair-")
    if verification.verdict == "fail" and not was_repaired:
        sprint.record(events.TaskAdded(task=_repair_task(sprint, verification)))
    else:
        sprint.record(events.Sealed(base=base, commit=commit, evidence=evidence_of(verification)))


def _with_documents(sprint: Sprint) -> str:
    """The head, or a commit after it that records the document and the plan."""
    state, git = sprint.state, sprint.git
    tree = tree_with_files(git, state.head, committable(sprint, approved_documents(sprint)))
    if tree == git.tree_of(state.head):
        return state.head
    subject = sprint.subject(f"Record the document and plan of sprint {sprint.name}", "docs")
    return make_commit(git, tree, [state.head], f"{subject}\n")


def _repair_task(sprint: Sprint, verification: Verification) -> Task:
    failures = "\n".join(verification.reasons)
    instructions = f"Each task passed alone, but the whole branch fails:\n{failures}\n\n{failing_output(verification)}"
    return _added_task(sprint, "repair", "Make the whole branch pass its checks", instructions)


def _fix_task(sprint: Sprint, findings: list[SprintFinding]) -> Task:
    listed = [
        f"{finding.id} ({each.severity}), {each.place}: {each.title}. {each.symptom} To reproduce: {each.reproduction}"
        for finding in findings
        for each in finding.versions
    ]
    opening = "Fix these review findings, with a test for each, and do what the person asked at Gate 3."
    instructions = "\n".join([opening, *dict.fromkeys(listed)])
    criteria = [
        Criterion(says=f"{each.id} is fixed: {each.title}", run=check) for each in findings for check in each.checks
    ]
    return _added_task(sprint, "fix", "Fix the review findings", instructions, criteria)


def _added_task(sprint: Sprint, kind: str, title: str, instructions: str, criteria: Sequence[Criterion] = ()) -> Task:
    """It must keep every promise made so far. No plan foresaw it, so it may touch any path, and is reviewed again."""
    state = sprint.state
    whole = combined_contract(state.done_tasks, sprint.settings.checks)
    contract = Contract(
        criteria=(*whole.criteria, *criteria),
        commands=whole.commands,
        waivers=whole.waivers,
        scope=("**",),
        deadline=whole.deadline,
    )
    stories = tuple(dict.fromkeys(name for task in state.done_tasks for name in task.stories))
    return Task(
        id=f"{kind}-{sum(isinstance(each, events.TaskAdded) for each in sprint.journal.events) + 1}",
        title=title,
        stories=stories,
        instructions=instructions,
        contract=contract,
    )
