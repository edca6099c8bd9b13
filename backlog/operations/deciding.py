"""What a person tells a sprint. The next run acts on it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from backlog.project import Project
from grammar.errors import BacklogError, RefusedError
from grammar.text.encoding import decode
from runner.agents.reports import BadReportError, read_report, refuse_oversized
from runner.sprint.dispatch.lifecycle import call_of
from runner.sprint.dispatch.verdict import REPORTS
from runner.sprint.machine import events
from runner.sprint.session.find_sprint import Wanted, find_only_sprint
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.who_may_act import conducting, person, refuse_inside_dispatch
from runner.sprint.stages.gates import Ruling, decide
from runner.system.git import Git
from runner.system.process_trees import end_leftovers


def decide_gate(
    project: Project,
    name: str | None,
    gate: events.Gate,
    answer: Ruling,
    response: str,
    waived: Sequence[str],
    by: str | None,
) -> Sprint:
    with _waiting(project, name, lambda state: bool(state.open_gate and state.open_gate.gate == gate)) as sprint:
        record_decision(sprint, gate, answer, response, waived, by)
    return sprint


def record_decision(
    sprint: Sprint, gate: events.Gate, answer: Ruling, response: str, waived: Sequence[str] = (), by: str | None = None
) -> None:
    """For a caller that holds the lock, as a run does."""
    decide(sprint, gate, answer, person(sprint.git, by), response, tuple(each.upper() for each in waived))


def resolve_blocker(
    project: Project, name: str | None, blocker: str, answer: str, skip: bool, by: str | None
) -> Sprint:
    blocker = blocker.upper()
    if not answer.strip() and not skip:
        raise BacklogError("a blocker needs an answer", hint=f'backlogc resolve {blocker} "your answer"')
    with _waiting(project, name, lambda state: blocker in state.open_blockers and not state.is_over) as sprint:
        record_answer(sprint, blocker, answer, skip, by)
    return sprint


def record_answer(sprint: Sprint, blocker: str, answer: str, skip: bool = False, by: str | None = None) -> None:
    """For a caller that holds the lock, as a run does."""
    if not skip and (known := sprint.state.blockers.get(blocker)):
        answer = known.spelt_out(answer)
    sprint.record(events.Resolved(blocker=blocker, by=person(sprint.git, by), answer=answer, skip=skip))


def submit_report(project: Project, name: str | None, data: bytes, source: str) -> Sprint:
    """`source` names the report in an error."""
    with _waiting(project, name, lambda state: state.waiting_for == "agent") as sprint:
        dispatch = sprint.state.open_dispatch
        if not dispatch or sprint.state.waiting_for != "agent":
            raise RefusedError(f"sprint {sprint.name} is not waiting for a report", hint=f"backlogc run {sprint.name}")
        try:
            refuse_oversized(data)
            data = _unfenced(decode(data, source)[0]).encode()
            read_report(REPORTS[dispatch.queued.stage], data)
        except BadReportError as problem:
            raise RefusedError(str(problem), file=source, hint="correct it, and submit it again") from None
        project.save(call_of(sprint, dispatch).report, data)
    return sprint


def abandon_sprint(project: Project, name: str | None, reason: str, tell: Callable[[str], None]) -> Sprint:
    with _waiting(project, name, lambda state: not state.is_over) as sprint:
        worktree = sprint.worktree
        if dispatch := sprint.state.open_dispatch:
            end_leftovers(call_of(sprint, dispatch).pid_file)
        sprint.record(events.Abandoned(by=person(sprint.git), reason=reason))
        if worktree.uncommitted(sprint.litter):
            tell(f"The worktree holds uncommitted files, and is kept: {worktree.path}")
        else:
            worktree.remove(with_branch=False)
        tell(f"What was committed is kept on the branch {worktree.branch}.")
    return sprint


def _unfenced(text: str) -> str:
    """A chat tends to put its answer in a fence."""
    return text.strip().removeprefix("```json").removeprefix("```").removesuffix("```")


@contextmanager
def _waiting(project: Project, name: str | None, is_waiting: Wanted) -> Iterator[Sprint]:
    """The sprint that a decision is meant for, under the lock."""
    refuse_inside_dispatch()
    git = Git.at(project.folder)
    sprint = find_only_sprint(git, name, is_waiting)
    with conducting(git):
        sprint.journal.catch_up()
        try:
            yield sprint
        except RefusedError as refusal:
            refusal.hint = refusal.hint or "see where it stands with: backlogc sprint show"
            raise
