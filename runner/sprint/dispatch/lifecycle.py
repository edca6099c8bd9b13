"""Taking one dispatch from queued to its verdict, from wherever a killed run left it."""

import signal
import time
from itertools import takewhile

from grammar.errors import BacklogError
from runner.agents import agent_of
from runner.agents.calling import collect, launch, leave_prompt
from runner.agents.failures import problem_of
from runner.agents.protocol import Call, Failure
from runner.agents.reports import report_schema
from runner.prompts import render_prompt
from runner.sprint.dispatch.crew import Crew, end_strays
from runner.sprint.dispatch.kept_work import keep_submodule_edits, kept_work, restore, save_left_out
from runner.sprint.dispatch.prompt_values import brief_for, rejected_report_file
from runner.sprint.dispatch.verdict import REPORTS, verdict_on
from runner.sprint.machine import events
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import PausedError, next_try
from runner.sprint.session.verify_work import checks_beside
from runner.system.git import NoRoomError
from runner.system.processes import Exit
from writer import disk

# The seconds before each further try, while the provider has a passing fault. After the last, the sprint pauses.
BACK_OFF = (2, 4, 8, 16, 30)


def carry_on(sprint: Sprint, dispatch: Dispatch, crew: Crew) -> None:
    """Take an open dispatch one step further."""
    call = call_of(sprint, dispatch)
    if dispatch.ended:
        _conclude(sprint, dispatch, dispatch.ended, call)
    elif not dispatch.began:
        _begin(sprint, dispatch, call)
    elif dispatch.queued.agent == "manual":
        _end(sprint, dispatch, call)
    elif dispatch.id in crew:
        _end(sprint, dispatch, call, crew.take(call) or Exit(-signal.SIGKILL, 0))
    elif (was_running := end_strays(call)) or call.pid_file.exists():
        _recover(sprint, dispatch, call, was_running)
    elif dispatch.queued.job:
        crew.start(call, _committer(sprint, dispatch), sprint.worktree_of(dispatch).variables)
    else:
        _launch(sprint, dispatch, call)


def interrupt(sprint: Sprint, crew: Crew) -> None:
    """End all agents of the crew. The work of one that had finished counts."""
    crew.interrupt()
    calls = [(each, call_of(sprint, each)) for each in sprint.state.open_dispatches.values() if each.id in crew]
    for dispatch, call, process in [(dispatch, call, crew.take(call)) for dispatch, call in calls]:
        if call.pid_file.exists():
            _end(sprint, dispatch, call, process, abandoned=None if process else "it was interrupted")


def call_off(sprint: Sprint, dispatch: Dispatch, reason: str) -> None:
    """Close a dispatch that waits for a person, or whose work cannot be judged here. Its files are kept."""
    is_finished = dispatch.ended is not None
    if not is_finished:
        _end(sprint, dispatch, call_of(sprint, dispatch), abandoned=reason)
    _clear_worktree(sprint, dispatch)
    sprint.record(events.Excused(dispatch=dispatch.id, reason=reason, cause="environment" if is_finished else "person"))


def call_of(sprint: Sprint, dispatch: Dispatch) -> Call:
    queued, settings = dispatch.queued, sprint.settings
    task, agent = sprint.state.task(queued.work), settings.agent_for(queued.role)
    return Call(
        id=dispatch.id,
        stage=queued.stage,
        # The person may have chosen another program since, which could not read this one's answer.
        settings=agent.model_copy(update={"kind": queued.agent}) if dispatch.began else agent,
        folder=sprint.dispatch_folder(dispatch.id),
        worktree=sprint.worktree_of(dispatch).path,
        may_write=queued.stage == "EXECUTE",
        schema=report_schema(REPORTS[queued.stage]),
        commands=(*settings.checks, *((*task.commands, *checks_beside(sprint.state, task)) if task else ())),
        paths=tuple(task.declared) if task else (),
    )


def _begin(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    kept = kept_work(sprint, dispatch)
    brief = brief_for(sprint, dispatch.queued, call, kept)
    prompt = render_prompt(sprint.git, sprint.state.start.base, sprint.settings, call.stage.lower(), brief)
    leave_prompt(call, prompt, brief)
    if kept:
        restore(sprint, dispatch, kept)
    sprint.worktree_of(dispatch).bring(sprint.settings.copied)  # The last agent may have lost one.
    sprint.record(events.Began(dispatch=dispatch.id))


def _launch(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    try:
        process = launch(call, _committer(sprint, dispatch), sprint.worktree.variables)
    except KeyboardInterrupt:
        _end(sprint, dispatch, call, abandoned="it was interrupted")
        raise
    _end(sprint, dispatch, call, process)


def _recover(sprint: Sprint, dispatch: Dispatch, call: Call, was_running: bool) -> None:
    """A killed run had started the agent. If it finished all the same, its work counts."""
    is_finished = not was_running and agent_of(call.settings).answer(call).report is not None
    _end(sprint, dispatch, call, abandoned=None if is_finished else "backlogc was stopped while it ran")


def _end(
    sprint: Sprint, dispatch: Dispatch, call: Call, process: Exit | None = None, abandoned: str | None = None
) -> None:
    answer, worktree = collect(call), sprint.worktree_of(dispatch)
    problem = abandoned or problem_of(call, answer, process)
    lifecycle: events.Lifecycle = "failed" if problem else "completed"
    own, stray = worktree.commits_by(_committer(sprint, dispatch), sprint.state.start.base)
    try:
        tree, inside = worktree.tree(sprint.settings.copied), keep_submodule_edits(sprint, dispatch)
    except NoRoomError:
        raise  # No fault of the agent's, and the next run finds its work.
    except BacklogError as error:
        tree, inside = dispatch.head, ()
        problem = problem or f"git cannot read the files that it left: {error.message}"
    if call.may_write:
        worktree.keep(dispatch.id, tree)
    ended = events.Ended(
        dispatch=dispatch.id,
        lifecycle="abandoned" if abandoned else lifecycle,
        tree=tree,
        problem=problem,
        seconds=process.seconds if process else None,
        usage=answer.usage,
        own_commits=tuple(own),
        stray_commits=tuple(stray),
        in_submodules=inside,
    )
    sprint.record(ended)


def _conclude(sprint: Sprint, dispatch: Dispatch, ended: events.Ended, call: Call) -> None:
    _clear_worktree(sprint, dispatch)
    answer = agent_of(call.settings).answer(call)
    if (excuse := answer.excuse) and ended.lifecycle == "failed" and not ended.stray_commits:
        _excuse(sprint, dispatch, excuse)
        return
    if dispatch.queued.job and ended.lifecycle == "abandoned" and not ended.stray_commits:
        # Of several agents, none can be blamed for the end of the run.
        sprint.record(events.Excused(dispatch=dispatch.id, reason=ended.problem or "", cause="person"))
        return
    verdict = verdict_on(sprint, dispatch, ended, answer)
    if isinstance(verdict, events.Rejected) and answer.report:
        disk.save({rejected_report_file(sprint, dispatch.id): answer.report})
    sprint.record(verdict)


def _clear_worktree(sprint: Sprint, dispatch: Dispatch) -> None:
    """The journal holds the agent's files as a tree, so the worktree is free for whatever comes next."""
    assert dispatch.ended
    save_left_out(sprint, dispatch.ended, dispatch.head)
    sprint.worktree_of(dispatch).reset(dispatch.head, sprint.litter)


def _excuse(sprint: Sprint, dispatch: Dispatch, excuse: Failure) -> None:
    """Wait and try again while the fault may pass. Otherwise the sprint pauses."""
    tries = [each for each in sprint.state.dispatches if each.outcome and each.queued.work == dispatch.queued.work]
    before = takewhile(_met_a_passing_fault, reversed(tries))
    retries = len(list(before)) % (len(BACK_OFF) + 1)  # After a pause, it starts over.
    excused = events.Excused(dispatch=dispatch.id, reason=excuse.message, until=excuse.until)
    sprint.record(excused.model_copy(update={"cause": "passing"}) if excuse.is_passing else excused)
    if excuse.is_passing and retries < len(BACK_OFF):
        sprint.warn(f"trying again in {BACK_OFF[retries]} s; no attempt is spent")
        time.sleep(BACK_OFF[retries])
        return
    will_pass = excuse.is_passing or excuse.kind == "quota"
    until = excuse.until or (next_try() if will_pass else None)
    hint = f"{excuse.remedy}; then: backlogc run {sprint.name}" + (" (--wait does the waiting)" if until else "")
    raise PausedError(str(excuse), hint, until)


def _met_a_passing_fault(dispatch: Dispatch) -> bool:
    return isinstance(dispatch.outcome, events.Excused) and dispatch.outcome.cause == "passing"


def _committer(sprint: Sprint, dispatch: Dispatch) -> str:
    """A name of its own tells an agent's commit from one that the user makes at the same moment."""
    time_of_start = sprint.journal.records[0].at[11:23]  # An earlier sprint may have had the same name.
    return f"backlogc {sprint.name} {dispatch.id} {time_of_start}"
