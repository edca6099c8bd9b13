"""What a person has changed behind the journal's back: the document, the plan, the branch or the worktree."""

from grammar.errors import BacklogError, RefusedError
from grammar.execution.reports import TaskPlan
from grammar.text.encoding import decode
from grammar.yaml import loading
from runner.sprint.machine import events
from runner.sprint.machine.transitions import TRANSITIONS
from runner.sprint.session.plan_checks import plan_text
from runner.sprint.session.sprint import Sprint
from writer import disk


def outside_change(sprint: Sprint) -> events.DocumentEdited | events.PlanEdited | events.Moved | None:
    allowed = TRANSITIONS[sprint.state.stage]
    if events.DocumentEdited in allowed and (document := _edited_document(sprint)):
        return events.DocumentEdited(document=document)
    if events.PlanEdited in allowed and (plan := _edited_plan(sprint)):
        return events.PlanEdited(plan=plan)
    if events.Moved in allowed and (commit := _foreign_tip(sprint)):
        return events.Moved(commit=commit, reason="someone committed to the sprint's branch")
    return None


def _edited_document(sprint: Sprint) -> str | None:
    file = sprint.document_file
    document = decode(disk.read(file), str(file))[0] if file.exists() else ""
    return document if document.strip() and document != sprint.state.document else None


def _edited_plan(sprint: Sprint) -> TaskPlan | None:
    state, file = sprint.state, sprint.plan_file
    if not (state.plan and file.exists()) or (data := disk.read(file)) == plan_text(state.plan).encode():
        return None
    if (plan := loading.load(TaskPlan, data, str(file)).value) == state.plan:
        return None
    if problem := next(sprint.problems_of(plan), None):
        raise BacklogError(problem, file=str(file), hint="correct the plan, or delete the file to drop your edits")
    return plan


def _foreign_tip(sprint: Sprint) -> str | None:
    state, tip = sprint.state, sprint.worktree.tip
    ours = (state.head, state.unsynced_from, state.built and state.built.commit)
    if not tip or tip in ours:
        return None
    # Only while jobs run can a task be committed that the branch has not followed.
    if state.unsynced_from and state.dispatches[-1].queued.job and not sprint.git.is_ancestor(state.head, tip):
        problem = f"someone committed to {sprint.worktree.branch} while tasks were being joined, and it lacks those"
        hint = f"in {sprint.worktree.path}: git merge {state.head[:12]}; then: backlogc run {sprint.name}"
        raise RefusedError(problem, hint=hint)
    return tip


def refuse_uncommitted(sprint: Sprint) -> None:
    if paths := sprint.worktree.uncommitted(sprint.litter):
        problem = f"the worktree holds uncommitted changes ({', '.join(paths[:5])}), which nothing has verified"
        hint = f"commit them on {sprint.worktree.branch} or remove them; then: backlogc run {sprint.name}"
        raise RefusedError(problem, file=str(sprint.worktree.path), hint=hint)
