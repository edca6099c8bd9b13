"""Taking one dispatch from queued to its verdict, from wherever a killed run left it."""

from grammar.errors import BacklogError
from grammar.execution.reports import Task
from runner.agents import agent_of
from runner.agents.calling import collect, launch, leave_prompt
from runner.agents.failures import problem_of
from runner.agents.protocol import Call
from runner.agents.reports import report_schema
from runner.prompts import render_prompt
from runner.sprint.dispatch.prompt_values import brief_for, last_attempt
from runner.sprint.dispatch.verdict import REPORTS, judge
from runner.sprint.machine import events
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.sprint import Sprint
from runner.system.git import NoRoomError
from runner.system.process_trees import end_leftovers
from runner.system.processes import Exit


class PausedError(BacklogError):
    """The agent cannot work for now. Nothing is lost, and the next run repeats the step."""

    exit_status = 3

    def __init__(self, message: str, hint: str, until: str | None) -> None:
        super().__init__(message, hint=hint)
        self.until = until


def carry_on(sprint: Sprint, dispatch: Dispatch) -> None:
    """Take the open dispatch one step further."""
    call = call_of(sprint, dispatch)
    if dispatch.ended:
        _conclude(sprint, dispatch, dispatch.ended, call)
    elif not dispatch.began:
        _begin(sprint, dispatch, call)
    elif dispatch.queued.agent == "manual":
        _end(sprint, dispatch, call)
    elif not call.pid_file.exists():
        _launch(sprint, dispatch, call)
    else:
        _recover(sprint, dispatch, call)


def call_of(sprint: Sprint, dispatch: Dispatch) -> Call:
    queued, settings = dispatch.queued, sprint.settings
    task = sprint.state.task(queued.work)
    return Call(
        id=dispatch.id,
        stage=queued.stage,
        settings=settings.agent_for(queued.role),
        folder=sprint.dispatch_folder(dispatch.id),
        worktree=sprint.worktree.path,
        may_write=queued.stage == "EXECUTE",
        schema=report_schema(REPORTS[queued.stage]),
        commands=(*settings.checks, *(_commands_of(task) if task else ())),
    )


def _commands_of(task: Task) -> list[str]:
    contract = task.contract
    runs = [each.run for each in contract.criteria] + [each.run for each in contract.deliverables]
    return [*contract.commands, *filter(None, runs)]


def _begin(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    brief = brief_for(sprint, dispatch.queued, call)
    prompt = render_prompt(sprint.git, sprint.state.start.base, sprint.settings, call.stage.lower(), brief)
    leave_prompt(call, prompt, brief)
    if tree := last_attempt(sprint, dispatch.queued.work):
        sprint.worktree.reset(dispatch.head, sprint.litter, tree)
    sprint.worktree.bring(sprint.settings.copied)  # The last agent may have lost one.
    sprint.record(events.Began(dispatch=dispatch.id))


def _launch(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    try:
        process = launch(call, _committer(sprint, dispatch), sprint.worktree.variables)
    except KeyboardInterrupt:
        _end(sprint, dispatch, call, abandoned="it was interrupted")
        raise
    _end(sprint, dispatch, call, process)


def _recover(sprint: Sprint, dispatch: Dispatch, call: Call) -> None:
    """A killed run had started the agent. If it finished all the same, its work counts."""
    was_running = end_leftovers(call.pid_file)
    is_finished = not was_running and agent_of(call.settings).answer(call).report is not None
    _end(sprint, dispatch, call, abandoned=None if is_finished else "backlogc was stopped while it ran")


def _end(
    sprint: Sprint, dispatch: Dispatch, call: Call, process: Exit | None = None, abandoned: str | None = None
) -> None:
    answer = collect(call)
    problem = abandoned or problem_of(call, answer, process)
    lifecycle: events.Lifecycle = "failed" if problem else "completed"
    own, stray = sprint.worktree.commits_by(_committer(sprint, dispatch), sprint.state.start.base)
    try:
        tree = sprint.worktree.tree(sprint.settings.copied)
    except NoRoomError:
        raise  # No fault of the agent's, and the next run finds its work.
    except BacklogError as error:
        tree, problem = dispatch.head, problem or f"git cannot read the files that it left: {error.message}"
    ended = events.Ended(
        dispatch=dispatch.id,
        lifecycle="abandoned" if abandoned else lifecycle,
        tree=tree,
        problem=problem,
        seconds=process.seconds if process else None,
        usage=answer.usage,
        own_commits=tuple(own),
        stray_commits=tuple(stray),
    )
    sprint.record(ended)


def _conclude(sprint: Sprint, dispatch: Dispatch, ended: events.Ended, call: Call) -> None:
    # The journal holds the agent's files as a tree, so the worktree can be cleared for whatever comes next.
    sprint.worktree.reset(dispatch.head, sprint.litter)
    answer = agent_of(call.settings).answer(call)
    if (excuse := answer.excuse) and ended.lifecycle == "failed" and not ended.stray_commits:
        sprint.record(events.Excused(dispatch=dispatch.id, reason=excuse.message, until=excuse.until))
        remedy = "wait, or add --wait" if excuse.kind == "quota" else excuse.remedy
        raise PausedError(str(excuse), f"{remedy}; then: backlogc run {sprint.name}", excuse.until)
    sprint.record(judge(sprint, dispatch, ended, answer))


def _committer(sprint: Sprint, dispatch: Dispatch) -> str:
    """A name of its own tells an agent's commit from one that the user makes at the same moment."""
    time_of_start = sprint.journal.records[0].at[11:23]  # An earlier sprint may have had the same name.
    return f"backlogc {sprint.name} {dispatch.id} {time_of_start}"
