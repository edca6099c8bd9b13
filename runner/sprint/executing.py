"""EXECUTE: each task in turn, then the seal."""

from grammar.contract import Contract, Criterion
from grammar.errors import RefusedError
from grammar.reports import Task
from runner.sprint import events
from runner.sprint.dispatching import queue
from runner.sprint.findings import Finding
from runner.sprint.plans import combined_contract, plan_text
from runner.sprint.promotion import target_tip
from runner.sprint.proof import evidence_of, failing_output, verify_branch
from runner.sprint.sprint import Sprint


def execute(sprint: Sprint) -> None:
    state = sprint.state
    if state.to_fix is not None:
        sprint.record(events.TaskAdded(task=_fix_task(sprint, state.to_fix)))
    elif task := state.next_task:
        # Before the last attempt, someone studies the failures and writes a focused specification.
        failures = len(state.failures.get(task.id, []))
        needs_study = failures == sprint.settings.attempts - 1 and failures > 1 and task.id not in state.fixes
        queue(sprint, "fix" if needs_study else "execute", task.id)
    elif not state.done:
        raise RefusedError(
            "every task was skipped, so there is nothing to review", hint=f"backlogc sprint abandon {sprint.name}"
        )
    else:
        _seal(sprint)


def _seal(sprint: Sprint) -> None:
    """Commit the sprint's documents, and verify the whole.

    A failure gets one task to repair it, then goes to the gate.
    """
    state, git, workspace = sprint.state, sprint.git, sprint.workspace
    assert state.plan
    documents = {"sprint.md": state.document or "", "plan.yaml": plan_text(state.plan)}
    tree = workspace.tree_with(
        state.head, {f"{sprint.records}/{name}": text.encode() for name, text in documents.items()}
    )
    is_recorded = tree == git("rev-parse", f"{state.head}^{{tree}}")
    commit = (
        state.head
        if is_recorded
        else workspace.commit(tree, [state.head], f"Record the document and plan of sprint {sprint.name}\n")
    )
    base = git("merge-base", target_tip(sprint), commit)
    base = state.start.base if base == commit else base
    verification = verify_branch(sprint, base, commit)
    was_repaired = any(task.id.startswith("repair-") for task in state.added_tasks[-1:])
    if verification.verdict == "fail" and not was_repaired:
        failures = "\n".join(verification.reasons)
        instructions = (
            f"Each task passed alone, but the whole branch fails:\n{failures}\n\n{failing_output(verification)}"
        )
        sprint.record(
            events.TaskAdded(task=_added_task(sprint, "repair", "Make the whole branch pass its checks", instructions))
        )
    else:
        sprint.record(events.Sealed(base=base, commit=commit, evidence=evidence_of(verification)))


def _fix_task(sprint: Sprint, findings: list[Finding]) -> Task:
    listed = [
        f"{each.id} ({each.severity}), {each.file}: {each.title}. {each.symptom} To reproduce: {each.reproduction}"
        for each in findings
    ]
    instructions = "\n".join(
        ["Fix these review findings, with a test for each, and do what the person asked at Gate 3.", *listed]
    )
    criteria = [Criterion(says=f"{each.id} is fixed: {each.title}", run=each.check) for each in findings if each.check]
    return _added_task(sprint, "fix", "Fix the review findings", instructions, criteria)


def _added_task(
    sprint: Sprint, kind: str, title: str, instructions: str, criteria: list[Criterion] | None = None
) -> Task:
    """It must keep every promise made so far. No plan foresaw it, so it may touch any path, and is reviewed again."""
    state = sprint.state
    done = [task for task in state.tasks if task.id in state.done]
    whole = combined_contract(done, sprint.settings.checks)
    contract = Contract(
        criteria=(*whole.criteria, *(criteria or ())),
        commands=whole.commands,
        waivers=whole.waivers,
        scope=("**",),
        deadline=whole.deadline,
    )
    stories = tuple(dict.fromkeys(name for task in done for name in task.stories))
    return Task(
        id=f"{kind}-{len(state.added_tasks) + 1}",
        title=title,
        stories=stories,
        instructions=instructions,
        contract=contract,
    )
