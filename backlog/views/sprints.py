"""A sprint's state, log and cost."""

from typing import Any

from backlog.views.terminal import STATUS_COLOURS, paint, shorten, table
from runner.sprint import events
from runner.sprint.costs import cost_of, costs_by_stage
from runner.sprint.sprint import Sprint
from runner.sprint.state import State

_VERDICT_COLOURS = {"accepted": "green", "rejected": "red"}


def sprint_facts(sprint: Sprint) -> dict[str, Any]:
    """What `--json` prints."""
    state = sprint.state
    return {
        "name": sprint.name,
        "stage": state.stage,
        "waiting_for": state.waiting_for,
        "epic": state.start.epic,
        "target": state.start.target,
        "branch": sprint.workspace.branch,
        "worktree": str(sprint.workspace.path) if sprint.workspace.exists else None,
        "stories": [
            {
                "id": s.name,
                "title": s.title,
                "points": s.points,
                "status": state.status_of(s),
                "verified": state.is_verified(s),
            }
            for s in state.stories
        ],
        "dispatches": [
            {
                "id": each.id,
                "stage": each.queued.stage,
                "work": each.queued.work,
                "agent": each.queued.agent,
                "lifecycle": each.lifecycle,
                "verdict": each.verdict,
                "reasons": each.outcome.reasons if isinstance(each.outcome, events.Rejected) else (),
            }
            for each in state.dispatches
        ],
        "blockers": [
            {"id": each.id, "work": each.work, **dict(each.question)} for each in state.open_blockers.values()
        ],
        "findings": state.findings,
    }


def show_sprint(sprint: Sprint) -> str:
    state = sprint.state
    waiting = f", waiting for {state.waiting_for}" if state.waiting_for else ""
    stories = [
        [s.name, paint(status := state.status_of(s), STATUS_COLOURS.get(status, "")), shorten(s.title, 80)]
        for s in state.stories
    ]
    dispatches = [
        [
            d.id,
            d.queued.stage,
            d.queued.work * (d.queued.stage in ("EXECUTE", "FIX")),
            d.lifecycle,
            paint(d.verdict or "", _VERDICT_COLOURS.get(d.verdict or "", "")),
        ]
        for d in state.dispatches
    ]
    head = (
        paint(f"Sprint {sprint.name}: {state.stage}{waiting}", "bold")
        + f"  ({sprint.workspace.branch} → {state.start.target})"
    )
    return "\n\n".join(filter(None, (head, table(stories, "  "), table(dispatches, "  "))))


def show_costs(state: State, indent: str = "") -> str:
    rows = [[paint(name, "dim") for name in ("stage", "calls", "seconds", "input", "output", "cache", "money")]]
    for cost in (*costs_by_stage(state.dispatches), cost_of("total", state.dispatches)):
        cached = [each for each in (cost.cache_read_tokens, cost.cache_write_tokens) if each is not None]
        tokens = [
            "unknown" if each is None else f"{each:,}"
            for each in (cost.input_tokens, cost.output_tokens, sum(cached) if cached else None)
        ]
        rows.append([cost.stage, str(cost.dispatches), f"{cost.seconds:g}", *tokens, cost.money])
    return table(rows, indent)


def describe(event: events.Event) -> str:
    """One line for the log. Each handler's text says only what the event itself holds."""
    name = event.event.replace("_", " ")
    if isinstance(event, events.Queued):
        work = f" {event.work}" * (event.stage in ("EXECUTE", "FIX"))
        return f"{event.dispatch} {event.stage}{work} queued for {event.agent}" + f" ({event.model})" * bool(
            event.model
        )
    if isinstance(event, events.Ended):
        return f"{event.dispatch} {event.lifecycle}" + f" in {event.seconds or 0:.1f} s" * (event.seconds is not None)
    if isinstance(event, events.Accepted):
        product = (
            "it stopped at a blocker"
            if event.blocker
            else event.commit and f"verified, and committed as {event.commit[:12]}"
        )
        return f"{event.dispatch} accepted" + f": {product}" * bool(product)
    if isinstance(event, events.Decision):
        return f"{event.gate} {name} by {event.by}" + f": {event.response}" * bool(event.response)
    subject = getattr(event, "dispatch", None) or getattr(event, "gate", None) or getattr(event, "blocker", None)
    return " ".join(filter(None, (subject, name))) + f": {_detail(event)}" * bool(_detail(event))


def _detail(event: events.Event) -> str:
    match event:
        case events.Started():
            return f"{', '.join(story.name for story in event.stories)}, from {event.base[:12]}"
        case events.Prepared():
            return ", ".join(f"`{command}` is red at the base" for command in event.red_checks)
        case events.Rejected():
            return "; ".join(event.reasons)
        case events.Excused() | events.Moved() | events.Abandoned():
            return event.reason
        case events.Resolved():
            return event.answer
        case events.Sealed():
            return f"{event.commit[:12]}, {event.evidence.verdict}"
        case events.TaskAdded():
            return f"{event.task.id} {event.task.title}"
        case events.Blocked():
            return f"{event.work} is out of {event.cause}"
    return ""
