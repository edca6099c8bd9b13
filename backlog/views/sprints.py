"""A sprint's state and cost."""

from backlog.operations.following import Sighting
from backlog.operations.sprints import meaning_for_those_above, sprint_facts
from backlog.views.journal import describe
from backlog.views.terminal import STATUS_COLOURS, paint, remark, say, say_json, table
from grammar.model import Story
from grammar.text.encoding import printable
from grammar.text.wording import shorten
from runner.sprint.machine.costs import cost_of, costs_by_stage
from runner.sprint.machine.state import Dispatch, State
from runner.sprint.machine.story_proof import proof_of
from runner.sprint.session.sprint import Sprint

VERDICT_COLOURS = {"accepted": "green", "rejected": "red"}


def report_decision(sprint: Sprint, as_json: bool) -> None:
    if as_json:
        say_json(sprint_facts(sprint))
    else:
        say("Recorded." if sprint.state.is_over else f"Recorded. Go on with: backlogc run {sprint.name}")
    warn_those_above(sprint)


def warn_those_above(sprint: Sprint) -> None:
    if meaning := meaning_for_those_above(sprint):
        remark(paint(meaning, "yellow"))


def show_sprint(sprint: Sprint) -> str:
    state = sprint.state
    waiting = f", waiting for {state.waiting_for}" if state.waiting_for else ""
    title = paint(f"Sprint {sprint.name}: {state.stage}{waiting}", "bold")
    head = f"{title}  ({sprint.worktree.branch} → {state.start.target})"
    head += f"\nWorktree: {printable(str(sprint.worktree.path))}" if sprint.worktree.exists else ""
    stories = table([_story_row(story, state) for story in state.stories], "  ")
    dispatches = table([_dispatch_row(dispatch) for dispatch in state.dispatches], "  ")
    return "\n\n".join(filter(None, (head, stories, dispatches)))


def _story_row(story: Story, state: State) -> list[str]:
    status, proof = state.status_of(story), proof_of(state, story) or ""
    return [story.name, paint(status, STATUS_COLOURS.get(status, "")), proof, shorten(story.title, 80)]


def _dispatch_row(dispatch: Dispatch) -> list[str]:
    queued, verdict = dispatch.queued, dispatch.verdict
    painted = paint(verdict, VERDICT_COLOURS[verdict]) if verdict else ""
    return [dispatch.id, queued.stage, queued.task or "", dispatch.lifecycle, painted]


def show_costs(state: State, indent: str = "") -> str:
    rows = [[paint(name, "dim") for name in ("stage", "calls", "seconds", "input", "output", "cache", "money")]]
    for cost in (*costs_by_stage(state.dispatches), cost_of(state.dispatches)):
        counts = (cost.input_tokens, cost.output_tokens, cost.cache_tokens)
        tokens = ["unknown" if count is None else f"{count:,}" for count in counts]
        rows.append([cost.stage, str(cost.dispatches), f"{cost.seconds:g}", *tokens, cost.money])
    return table(rows, indent)


def show_sighting(sighting: Sighting) -> str:
    minutes, seconds = divmod(round(sighting.seconds), 60)
    money = sighting.spent.money if sighting.spent.usd is not None else "cost unknown"
    money += f" + ${sighting.usd:.2f}" if sighting.usd else ""
    what = describe(sighting.event) if sighting.event else f"{sighting.dispatch}: {sighting.doing}"
    return f"{paint(f'{minutes}:{seconds:02}  {money}', 'dim')}  {shorten(what, 400)}"
