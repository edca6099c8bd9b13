"""Taking one dispatch from queued to its verdict, from wherever a killed run left it."""

import json
from typing import Literal

from grammar.errors import BacklogError
from grammar.reports import Question
from runner.agents import agent_of
from runner.agents.calling import collect, launch, report_schema
from runner.agents.failures import problem_of
from runner.agents.protocol import Call
from runner.processes import Ended, end_leftovers
from runner.sprint import events
from runner.sprint.briefs import brief_for, last_attempt
from runner.sprint.costs import cost_of, overrun
from runner.sprint.judging import REPORTS, judge
from runner.sprint.prompts import render_prompt
from runner.sprint.sprint import Sprint
from runner.sprint.state import Dispatch
from writer import disk

_STAGES = {"second_review": "REVIEW"}


class PausedError(BacklogError):
    """The agent cannot work for now. Nothing is lost, and the next run repeats the step."""

    exit_status = 3

    def __init__(self, message: str, hint: str, until: str | None) -> None:
        super().__init__(message, hint=hint)
        self.until = until


def queue(sprint: Sprint, role: str, work: str) -> None:
    """Queue a dispatch, unless its attempts or the budget are used up. Then a person is asked."""
    state, settings = sprint.state, sprint.settings
    if len(state.failures.get(work, [])) >= settings.attempts:
        sprint.record(events.Blocked(work=work, cause="attempts", question=_out_of_attempts(sprint, work)))
    elif spent := overrun(cost_of("", state.dispatches), state.budget or settings.budget):
        options = (f"Raise it: backlogc run {sprint.name} --budget USD (or --budget-tokens N)", "Abandon the sprint")
        question = Question(
            question=f"No agent is called: {spent}.",
            options=options,
            recommendation="Look at `backlogc sprint cost` first",
        )
        sprint.record(events.Blocked(work=work, cause="budget", question=question))
    else:
        agent, stage = settings.agent_for(role), _STAGES.get(role, role.upper())
        number = len(state.dispatches) + 1
        sprint.record(
            events.Queued(
                dispatch=f"d{number}",
                stage=stage,
                role=role,
                work=work,
                agent=agent.kind or "command",
                model=agent.model,
            )
        )


def carry_on(sprint: Sprint, dispatch: Dispatch) -> None:
    """Take the open dispatch one step further."""
    call = call_of(sprint, dispatch)
    if dispatch.ended:
        _conclude(sprint, dispatch, dispatch.ended, call)
    elif not dispatch.began:
        _begin(sprint, dispatch, call)
    elif dispatch.queued.agent == "manual":
        _end(sprint, dispatch, call, None)
    elif not call.pid_file.exists():
        _launch(sprint, dispatch, call)
    else:
        was_running = end_leftovers(call.pid_file)
        is_finished = not was_running and agent_of(call.settings).answer(call).report is not None
        _end(sprint, dispatch, call, None if is_finished else "backlogc was stopped while it ran")


def call_of(sprint: Sprint, dispatch: Dispatch) -> Call:
    queued, settings = dispatch.queued, sprint.settings
    contracts = [task.contract for task in sprint.state.tasks if task.id == queued.work]
    commands = [
        run
        for each in contracts
        for run in (*each.commands, *(c.run for c in each.criteria), *(d.run for d in each.deliverables))
    ]
    return Call(
        id=dispatch.id,
        stage=queued.stage,
        settings=settings.agent_for(queued.role),
        folder=sprint.folder / "dispatches" / dispatch.id,
        worktree=sprint.workspace.path,
        may_write=queued.stage == "EXECUTE",
        schema=report_schema(REPORTS[queued.stage]),
        commands=tuple(filter(None, (*settings.checks, *commands))),
    )


def _begin(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    call.folder.mkdir(parents=True, exist_ok=True)
    brief = brief_for(sprint, dispatch.queued, call)
    prompt = render_prompt(sprint.git, sprint.state.start.base, sprint.settings, call.stage.lower(), brief)
    disk.save({call.prompt: prompt.encode(), call.folder / "brief.json": json.dumps(brief, indent=2).encode()})
    if tree := last_attempt(sprint, dispatch.queued.work):
        sprint.workspace.reset(dispatch.head, sprint.litter, tree)
    sprint.record(events.Began(dispatch=dispatch.id))


def _launch(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    try:
        ended = launch(call, _committer(sprint, dispatch))
    except KeyboardInterrupt:
        _end(sprint, dispatch, call, "it was interrupted")
        raise
    _end(sprint, dispatch, call, None, ended)


def _end(sprint: Sprint, dispatch: Dispatch, call: Call, abandoned: str | None, process: Ended | None = None) -> None:
    answer = collect(call)
    problem = abandoned or problem_of(call, answer, process)
    lifecycle: Literal["abandoned", "failed", "completed"] = (
        "abandoned" if abandoned else "failed" if problem else "completed"
    )
    own, stray = sprint.workspace.commits_by(_committer(sprint, dispatch), sprint.state.start.base)
    try:
        tree = sprint.workspace.tree()
    except BacklogError as error:
        tree, problem = dispatch.head, problem or f"git cannot read the files that it left: {error.message}"
    sprint.record(
        events.Ended(
            dispatch=dispatch.id,
            lifecycle=lifecycle,
            tree=tree,
            problem=problem,
            seconds=process.seconds if process else None,
            usage=answer.usage,
            own_commits=tuple(own),
            stray_commits=tuple(stray),
        )
    )


def _conclude(sprint: Sprint, dispatch: Dispatch, ended: events.Ended, call: Call) -> None:
    # The journal holds the agent's files as a tree, so the worktree can be cleared for whatever comes next.
    sprint.workspace.reset(dispatch.head, sprint.litter)
    answer = agent_of(call.settings).answer(call)
    failure = answer.failure
    if failure and failure.kind in ("quota", "login") and ended.lifecycle == "failed" and not ended.stray_commits:
        sprint.record(events.Excused(dispatch=dispatch.id, reason=failure.message, until=failure.until))
        then = "log in" if failure.kind == "login" else "wait, or add --wait"
        raise PausedError(
            failure.message + f" until {failure.until}" * bool(failure.until),
            f"{then}; then: backlogc run {sprint.name}",
            failure.until,
        )
    sprint.record(judge(sprint, dispatch, ended, answer))


def _committer(sprint: Sprint, dispatch: Dispatch) -> str:
    """A name of its own tells an agent's commit from one that the user makes at the same moment."""
    return f"backlogc {sprint.name} {dispatch.id} {sprint.journal.records[0].at[11:23]}"


def _out_of_attempts(sprint: Sprint, work: str) -> Question:
    failures = sprint.state.failures[work]
    last = failures[-1].outcome
    assert isinstance(last, events.Rejected)
    said = f" The agent's last words: “{last.last_words}”" * bool(last.last_words)
    spent = cost_of("", sprint.state.dispatches).money
    is_task = failures[-1].queued.role == "execute"
    return Question(
        question=f"{work if is_task else failures[-1].queued.stage} was "
        f"rejected {len(failures)} times; the last because "
        f"{'; '.join(last.reasons[:3])}.{said} Spent so far: {spent}. How should it go on?",
        options=(
            "Try again, with your advice as the answer",
            "Skip the task (--skip), which leaves its story blocked" if is_task else "Abandon the sprint",
        ),
        recommendation=f"Read {sprint.folder / 'dispatches' / failures[-1].id}, then say what to do differently",
    )
