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
from runner.evidence.trees import changed_paths
from runner.sprint.dispatch.check_refinement import refinement_of
from runner.sprint.dispatch.finding_checks import reproduce
from runner.sprint.dispatch.judge_task import judge_task
from runner.sprint.dispatch.kept_work import kept_work
from runner.sprint.machine.events import Accepted, Ended, Rejected
from runner.sprint.machine.state import Dispatch, State
from runner.sprint.session.sprint import Sprint
from runner.system.globs import matches

REPORTS: dict[str, type[BaseModel]] = {
    "SCOPE": ScopeReport,
    "REFINE": RefineReport,
    "PLAN": TaskPlan,
    "EXECUTE": ExecuteReport,
    "FIX": FixReport,
    "REVIEW": ReviewReport,
}


def verdict_on(sprint: Sprint, dispatch: Dispatch, ended: Ended, answer: Answer) -> Accepted | Rejected:
    if ended.stray_commits:
        return _halt_for_strays(ended)
    verdict = _verdict_on_report(sprint, dispatch, ended, answer)
    # A denial that the agent worked around is harmless. Beside a rejection, it may be the cause.
    if isinstance(verdict, Rejected) and (denied := denial(answer.trace)) and denied.message not in verdict.reasons:
        return verdict.model_copy(update={"reasons": (*verdict.reasons, denied.message)})
    return verdict


def _verdict_on_report(sprint: Sprint, dispatch: Dispatch, ended: Ended, answer: Answer) -> Accepted | Rejected:
    try:
        _check_conduct(sprint, dispatch, ended)
        report = read_report(REPORTS[dispatch.queued.stage], answer.report)
        if not isinstance(report, Question):
            _check_procedure(sprint, dispatch, ended, answer)
        if isinstance(report, ExecuteReport):
            return judge_task(sprint, dispatch, ended, report, answer.last_words)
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
    kept, last = kept_work(sprint, dispatch), sprint.state.unfinished.get(dispatch.queued.work)
    changed = changed_paths(sprint.git, kept.tree if kept else dispatch.head, ended.tree)
    found_there = last.ended.in_submodules if last and last.ended else ()
    inside = [path for path in ended.in_submodules if path not in found_there]
    return [path for path in changed if not matches(path, sprint.litter)] + inside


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
            plan = _after_done_tasks(report, state)
            if problems := list(sprint.problems_of(plan)):
                raise BadReportError("; ".join(problems[:20]))
            return Accepted(dispatch=dispatch.id, plan=plan)
        case ReviewReport():
            return Accepted(dispatch=dispatch.id, review=report, reproduced=reproduce(sprint, report))
        case FixReport():
            return Accepted(dispatch=dispatch.id, fix=report)
    assert isinstance(report, Question)
    return Accepted(dispatch=dispatch.id, blocker=report)


def _after_done_tasks(plan: TaskPlan, state: State) -> TaskPlan:
    """In planning again, what is built stays as it is, whether the planner repeats it or not."""
    if not (state.is_replanning and state.latest_plan):
        return plan
    done = [task for task in state.latest_plan.tasks if task.id in state.done]
    repeated = {(task.id, task.stories) for task in done}
    others = [task for task in plan.tasks if (task.id, task.stories) not in repeated]
    return plan.model_copy(update={"tasks": (*done, *others)})
