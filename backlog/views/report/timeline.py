"""A sprint's journal, with the events of each dispatch folded into one step."""

from dataclasses import dataclass
from datetime import datetime

from backlog.views.journal import describe
from runner.sprint.machine import events
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.sprint import Sprint

_FOLDED = events.Began | events.Ended | events.Accepted | events.Rejected | events.Excused | events.Scoped
_DECISIONS = {"approved": "approved", "sent_back": "rejected", "sent_to_fix": "sent to fix", "parked": "parked"}


@dataclass(frozen=True)
class Step:
    """`outcome` and `seconds` are a dispatch's. `decision` is a person's."""

    at: datetime
    text: str
    outcome: str = ""
    reasons: tuple[str, ...] = ()
    seconds: float | None = None
    decision: events.Decision | None = None


def timeline_of(sprint: Sprint) -> list[Step]:
    dispatches = {dispatch.id: dispatch for dispatch in sprint.state.dispatches}
    steps = []
    for record in sprint.journal.records:
        at, event = datetime.fromisoformat(record.at), record.event
        if isinstance(event, events.Queued):
            steps.append(_dispatch(at, dispatches[event.dispatch]))
        elif isinstance(event, events.Decision):
            steps.append(Step(at, f"{event.gate} {_verb(event)} by {event.by}", decision=event))
        elif not isinstance(event, _FOLDED):
            steps.append(Step(at, describe(event)))
    return steps


def _verb(event: events.Approved | events.SentBack | events.SentToFix | events.Parked) -> str:
    if not isinstance(event, events.Approved):
        return _DECISIONS[event.event]
    if event.delegated:
        return "delegated"
    verb = f"replanned ({event.shape})" if event.shape else _DECISIONS[event.event]
    return f"{verb}, waiving {', '.join(event.waived)}," if event.waived else verb


def _dispatch(at: datetime, dispatch: Dispatch) -> Step:
    queued, outcome = dispatch.queued, dispatch.outcome
    reasons = dispatch.rejection.reasons if dispatch.rejection else ()
    return Step(
        at,
        f"{queued.title} ({queued.model or queued.agent})",
        outcome=outcome.event if outcome else dispatch.lifecycle,
        reasons=(outcome.reason,) if isinstance(outcome, events.Excused) else reasons,
        seconds=dispatch.ended.seconds if dispatch.ended else None,
    )
