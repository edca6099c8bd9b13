"""The verdict on a dispatch that has ended. It rests on the report, the files and the runner's own checks."""

from pydantic import BaseModel

from grammar.execution.reports import (
    ExecuteReport,
    FixReport,
    Question,
    RefineReport,
    ReviewReport,
    ScopeReport,
    TaskPlan,
)
from runner.agents.failures import denial
from runner.agents.procedures import breaches
from runner.agents.protocol import Answer
from runner.agents.reports import BadReportError, read_report
from runner.evidence.receipts import Proof
from runner.evidence.trees import changed_paths
from runner.sprint.dispatch.check_refinement import refinement_of
from runner.sprint.dispatch.prompt_values import last_attempt
from runner.sprint.machine.events import Accepted, Ended, Rejected
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.git_objects import make_commit, tree_with_paths
from runner.sprint.session.plan_checks import plan_problems
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.verify_work import evidence_of, failing_output, reproduce, verify_task
from runner.system.globs import matches
from writer import disk

REPORTS: dict[str, type[BaseModel]] = {
    "SCOPE": ScopeReport,
    "REFINE": RefineReport,
    "PLAN": TaskPlan,
    "EXECUTE": ExecuteReport,
    "FIX": FixReport,
    "REVIEW": ReviewReport,
}


def judge(sprint: Sprint, dispatch: Dispatch, ended: Ended, answer: Answer) -> Accepted | Rejected:
    if ended.stray_commits:
        return _halt_for_strays(ended)
    verdict = _verdict(sprint, dispatch, ended, answer)
    # A denial that the agent worked around is harmless. Beside a rejection, it may be the cause.
    if isinstance(verdict, Rejected) and (denied := denial(answer.trace)) and denied.message not in verdict.reasons:
        return verdict.model_copy(update={"reasons": (*verdict.reasons, denied.message)})
    return verdict


def _verdict(sprint: Sprint, dispatch: Dispatch, ended: Ended, answer: Answer) -> Accepted | Rejected:
    try:
        _check_conduct(sprint, dispatch, ended)
        report = read_report(REPORTS[dispatch.queued.stage], answer.report)
        if not isinstance(report, Question):
            _check_procedure(sprint, dispatch, ended, answer)
        if isinstance(report, ExecuteReport):
            return _judge_task(sprint, dispatch, ended, report)
        return _accept(sprint, dispatch, report)
    except BadReportError as problem:
        return Rejected(dispatch=dispatch.id, reasons=(str(problem),), last_words=answer.last_words)


def _halt_for_strays(ended: Ended) -> Rejected:
    reason = f"it made a commit outside its worktree: {'; '.join(ended.stray_commits)}"
    halt = Question(
        question=f"Dispatch {ended.dispatch} was rejected because {reason}. "
        "Nothing was reset. What should become of it?",
        options=("Revert or drop that commit yourself, then go on", "Keep the commit, and go on"),
        recommendation="Revert it: nothing has verified it",
    )
    return Rejected(dispatch=ended.dispatch, reasons=(reason,), halt=halt)


def _check_conduct(sprint: Sprint, dispatch: Dispatch, ended: Ended) -> None:
    if ended.problem:
        raise BadReportError(ended.problem)
    if ended.own_commits:
        raise BadReportError(f"it made a commit ({ended.own_commits[0]}); leave the files uncommitted")
    if dispatch.queued.stage != "EXECUTE" and (changed := _changed_by(sprint, dispatch, ended)):
        raise BadReportError(f"this stage may change nothing, but it changed {', '.join(changed[:5])}")


def _check_procedure(sprint: Sprint, dispatch: Dispatch, ended: Ended, answer: Answer) -> None:
    procedure = sprint.settings.agent_for(dispatch.queued.role).procedure
    if procedure and (found := list(breaches(procedure, answer.trace, _changed_by(sprint, dispatch, ended)))):
        raise BadReportError("; ".join(found))


def _changed_by(sprint: Sprint, dispatch: Dispatch, ended: Ended) -> list[str]:
    before = last_attempt(sprint, dispatch.queued.work) or dispatch.head
    return [path for path in changed_paths(sprint.git, before, ended.tree) if not matches(path, sprint.litter)]


def _accept(sprint: Sprint, dispatch: Dispatch, report: BaseModel) -> Accepted:
    """What a stage hands back, if it holds what the sprint needs of that stage."""
    state = sprint.state
    match report:
        case ScopeReport():
            if missing := [story.name for story in state.stories if story.name not in report.document]:
                raise BadReportError(f"the document does not name the stories {', '.join(missing)}")
            return Accepted(dispatch=dispatch.id, document=report.document.strip() + "\n")
        case RefineReport():
            return Accepted(dispatch=dispatch.id, refinement=refinement_of(report, sprint))
        case TaskPlan():
            if problems := list(plan_problems(report, state.stories, state.amendments, sprint.protected)):
                raise BadReportError("; ".join(problems[:20]))
            return Accepted(dispatch=dispatch.id, plan=report)
        case ReviewReport():
            return Accepted(dispatch=dispatch.id, review=report, reproduced=reproduce(sprint, report))
        case FixReport():
            return Accepted(dispatch=dispatch.id, fix=report)
    assert isinstance(report, Question)
    return Accepted(dispatch=dispatch.id, blocker=report)


def _judge_task(sprint: Sprint, dispatch: Dispatch, ended: Ended, report: ExecuteReport) -> Accepted | Rejected:
    """What is verified is what will be committed: the head, with the task's declared paths and no others."""
    git, task = sprint.git, sprint.state.task(dispatch.queued.work)
    assert task
    changed = changed_paths(git, dispatch.head, ended.tree)
    if protected := [path for path in changed if matches(path, sprint.protected)]:
        raise BadReportError(f"it changed {protected[0]}, which only backlogc may change")
    declared = [path for path in changed if matches(path, task.declared)]
    tree = tree_with_paths(git, dispatch.head, ended.tree, declared)
    left_out = tuple(path for path in changed if not matches(path, [*task.declared, *sprint.litter]))
    omissions = []
    if left_out:
        disk.save({sprint.dispatch_folder(dispatch.id) / "left-out.diff": git.diff(tree, ended.tree).encode()})
        omissions.append(f"these paths are not declared, and were left out: {', '.join(left_out[:10])}")
    if not declared:
        raise BadReportError("; ".join(["it reported success, but changed none of the task's paths", *omissions]))
    verification = verify_task(sprint, task, tree)
    if verification.verdict == "fail":
        reasons = (*verification.reasons, *omissions)
        return Rejected(dispatch=dispatch.id, reasons=reasons, details=failing_output(verification))
    if (proof := verification.proof) and proof.doubts and task.id not in sprint.state.doubted:
        return _unproven(dispatch, proof)
    message = f"{task.title}\n\nSprint: {sprint.name}\nStories: {', '.join(task.stories)}\nSeal: {verification.seal}\n"
    return Accepted(
        dispatch=dispatch.id,
        commit=make_commit(git, tree, [dispatch.head], message),
        summary=report.summary,
        evidence=evidence_of(verification),
        left_out=left_out,
    )


def _unproven(dispatch: Dispatch, proof: Proof) -> Rejected:
    diffs = [f"{each.reason}\n{each.diff}" for each in proof.judge_changes[:5] if not each.waived]
    reasons = tuple(f"the checks pass, but the work is unproven: {doubt}" for doubt in proof.doubts[:10])
    return Rejected(dispatch=dispatch.id, reasons=reasons, details="\n\n".join(diffs), unproven=True)
