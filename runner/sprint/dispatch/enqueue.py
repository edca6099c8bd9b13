"""Queueing a dispatch, unless its attempts or the budget are used up. Then a person is asked."""

from grammar.execution.reports import Question
from runner.sprint.machine import events
from runner.sprint.machine.costs import cost_of
from runner.sprint.machine.state import REVIEWERS, Dispatch
from runner.sprint.session.sprint import Sprint


def queue(sprint: Sprint, role: str, work: str, job: int | None = None) -> None:
    failures = sprint.state.spent_attempts(work)
    if len(failures) >= sprint.settings.attempts:
        sprint.record(events.Blocked(work=work, cause="attempts", question=_out_of_attempts(sprint, failures)))
    elif overrun := cost_of(sprint.state.dispatches).overrun(sprint.budget):
        sprint.record(events.Blocked(work=work, cause="budget", question=_out_of_budget(sprint, overrun)))
    else:
        sprint.record(_queued(sprint, role, work, job))


def _queued(sprint: Sprint, role: str, work: str, job: int | None) -> events.Queued:
    agent = sprint.settings.agent_for(role)
    return events.Queued(
        dispatch=f"d{len(sprint.state.dispatches) + 1}",
        stage="REVIEW" if role in REVIEWERS else role.upper(),
        role=role,
        work=work,
        agent=agent.kind or "command",
        model=agent.model,
        job=job,
    )


def _out_of_attempts(sprint: Sprint, failures: list[Dispatch]) -> Question:
    last = failures[-1]
    assert last.rejection
    task, because = last.queued.task, "; ".join(last.rejection.reasons[:3])
    how_often = f"{len(failures)} times; the last" if len(failures) > 1 else "once,"
    sentences = [f"{task or last.queued.stage} was rejected {how_often} because {because}."]
    if last.rejection.last_words:
        sentences.append(f"The agent's last words: “{last.rejection.last_words}”")
    sentences.append(f"Spent so far: {cost_of(sprint.state.dispatches).money}. How should it go on?")
    giving_up = "Skip the task (--skip), which leaves its story blocked" if task else "Abandon the sprint"
    return Question(
        question=" ".join(sentences),
        options=("Try again, with your advice as the answer", giving_up),
        recommendation=f"Read {sprint.dispatch_folder(last.id)}, then say what to do differently",
    )


def _out_of_budget(sprint: Sprint, overrun: str) -> Question:
    return Question(
        question=f"No agent is called: {overrun}.",
        options=(f"Raise it: backlogc run {sprint.name} --budget USD (or --budget-tokens N)", "Abandon the sprint"),
        recommendation="Look at `backlogc sprint cost` first",
    )
