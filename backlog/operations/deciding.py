"""What a person tells a sprint. The next run acts on it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import BaseModel

from backlog.operations.drafting import awaited_draft
from backlog.operations.sprints import set_aside
from backlog.project import Project
from grammar.errors import BacklogError, RefusedError
from grammar.execution.reports import DraftReport
from grammar.text.encoding import decode
from runner.agents.reports import BadReportError, read_report, refuse_oversized
from runner.sprint.dispatch.crew import end_strays
from runner.sprint.dispatch.lifecycle import call_of
from runner.sprint.dispatch.verdict import REPORTS
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage
from runner.sprint.session.find_sprint import Wanted, find_only_sprint, sprint_names
from runner.sprint.session.remembered import memory_file, to_remember
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.who_may_act import conducting, person, refuse_inside_dispatch
from runner.sprint.stages.gates import Ruling, decide
from runner.sprint.stages.undo import undo
from runner.system.git import Git


@dataclass(frozen=True)
class Words:
    """What a person says with a decision. Later sprints are told those to `remember`."""

    text: str = ""
    by: str | None = None
    remember: bool = False

    def __post_init__(self) -> None:
        if self.remember and not self.text.strip():
            raise BacklogError("there are no words to remember", hint='give them with --response "..."')


def decide_gate(
    project: Project,
    name: str | None,
    gate: events.Gate,
    answer: Ruling,
    words: Words,
    waived: Sequence[str],
    seen: int | None = None,
) -> Sprint:
    """`seen` is how many records the journal had when the person was shown the gate, if that is known."""
    with _waiting(project, name, lambda state: bool(state.open_gate and state.open_gate.gate == gate)) as sprint:
        if seen not in (None, len(sprint.journal.records)):
            raise RefusedError(f"sprint {sprint.name} has moved on since you saw it", hint="look at it as it is now")
        record_decision(sprint, gate, answer, words, waived)
    return sprint


def record_decision(
    sprint: Sprint, gate: events.Gate, answer: Ruling, words: Words, waived: Sequence[str] = ()
) -> None:
    """For a caller that holds the lock, as a run does."""
    findings = tuple(each.upper() for each in waived)
    decide(sprint, gate, answer, person(sprint.git, words.by), words.text, findings, words.remember)


def resolve_blocker(
    project: Project, name: str | None, blocker: str, answer: Words, skip: bool, replan: bool | None
) -> Sprint:
    blocker = blocker.upper()
    if not (answer.text.strip() or skip or replan):
        raise BacklogError("a blocker needs an answer", hint=f'backlogc resolve {blocker} "your answer"')
    with _waiting(project, name, lambda state: blocker in state.open_blockers and not state.is_over) as sprint:
        record_answer(sprint, blocker, answer, skip, replan)
    return sprint


def record_answer(sprint: Sprint, blocker: str, answer: Words, skip: bool = False, replan: bool | None = None) -> None:
    """For a caller that holds the lock. Unless `replan` says otherwise, a contract that FIX faults is planned again."""
    known = None if skip else sprint.state.blockers.get(blocker)
    resolved = events.Resolved(
        blocker=blocker,
        by=person(sprint.git, answer.by),
        answer=known.spelt_out(answer.text) if known else answer.text,
        skip=skip,
        replan=bool(known and known.faults_the_contract) if replan is None else replan,
        remember=answer.remember,
    )
    sprint.record(resolved)


def submit_report(project: Project, name: str | None, data: bytes, source: str) -> Sprint | None:
    """`source` names the report in an error. `None` if it is a draft's: that is when no sprint waits for one."""
    if not name and (file := awaited_draft(project)) and not _awaits_a_report(project):
        project.save(file, _checked_report(DraftReport, data, source))
        return None
    with _waiting(project, name, lambda state: state.waiting_for == "agent") as sprint:
        dispatch = sprint.state.awaited_dispatch
        if not dispatch or sprint.state.waiting_for != "agent":
            raise RefusedError(f"sprint {sprint.name} is not waiting for a report", hint=f"backlogc run {sprint.name}")
        project.save(call_of(sprint, dispatch).report, _checked_report(REPORTS[dispatch.queued.stage], data, source))
    return sprint


def undo_sprint(project: Project, name: str | None) -> Sprint:
    """Without a name, the one that was merged last."""
    git = Git.at(project.folder)
    merged = (each for each in reversed(sprint_names(git)) if Sprint(git, each).state.stage is Stage.MERGED)
    with _waiting(project, name or next(merged, None), lambda state: False) as sprint:
        undo(sprint, person(git))
    return sprint


def abandon_sprint(project: Project, name: str | None, reason: str, tell: Callable[[str], None]) -> Sprint:
    with _waiting(project, name, lambda state: not state.is_over) as sprint:
        worktree = sprint.worktree
        for dispatch in sprint.state.open_dispatches.values():
            end_strays(call_of(sprint, dispatch))
        sprint.record(events.Abandoned(by=person(sprint.git), reason=reason))
        if worktree.uncommitted(sprint.litter):
            tell(f"The worktree holds uncommitted files, and is kept: {worktree.path}")
        else:
            sprint.remove_worktrees(with_branch=False)
        tell(f"What was committed is kept on the branch {worktree.branch}.")
        for work, file in set_aside(sprint):
            tell(f"What was left out of {work} is kept in {project.name_of(file)}")
        for _, words in to_remember(sprint) if not sprint.state.built else ():
            tell(f"Not remembered, unless you add it to {memory_file(sprint)}: {words}")
    return sprint


def _awaits_a_report(project: Project) -> bool:
    git = Git.if_at(project.folder)
    return git is not None and any(Sprint(git, name).state.waiting_for == "agent" for name in sprint_names(git))


def _checked_report(model: type[BaseModel], data: bytes, source: str) -> bytes:
    try:
        refuse_oversized(data)
        # A chat tends to put its answer in a fence.
        text = decode(data, source)[0].strip().removeprefix("```json").removeprefix("```").removesuffix("```")
        read_report(model, text.encode())
    except BadReportError as problem:
        raise RefusedError(str(problem), file=source, hint="correct it, and submit it again") from None
    return text.encode()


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
