"""Following a sprint that another process runs."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime

from grammar.model import Frozen
from runner.agents import agent_of
from runner.agents.prices import priced
from runner.sprint.dispatch.lifecycle import call_of
from runner.sprint.machine.costs import Cost, cost_of
from runner.sprint.machine.events import Event
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.sprint import Sprint

_SECONDS_BETWEEN_LOOKS = 0.5


class Sighting(Frozen):
    """An `event` of the journal, or what the agent of a `dispatch` is `doing`.

    `seconds` are since that dispatch was queued, or else the latest. `usd` is its own, if its program has said,
    and `spent` that of those which have ended.
    """

    seconds: float
    spent: Cost
    usd: float | None = None
    event: Event | None = None
    dispatch: str | None = None
    doing: str | None = None


def follow(sprint: Sprint) -> Iterator[Sighting]:
    """From the open dispatches on, for as long as a run is going on."""
    seen, streams = len(sprint.journal.records), _Streams(sprint)
    while True:
        is_running = sprint.inbox.is_attended  # Asked first, so that the run's last events are still read.
        sprint.journal.catch_up()
        for record in sprint.journal.records[seen:]:
            yield _sighting(sprint, _queued_as(sprint, record.event)).model_copy(update={"event": record.event})
        seen = len(sprint.journal.records)
        if not is_running:
            return
        for dispatch in sprint.state.open_dispatches.values():
            if dispatch.lifecycle == "started":
                yield from streams.news_of(dispatch)
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def at_work(sprint: Sprint) -> list[Sighting]:
    """The last that each agent at work was seen doing."""
    started = (each for each in sprint.state.dispatches if each.lifecycle == "started" and not each.outcome)
    return [seen for each in started for seen in list(_Streams(sprint).news_of(each))[-1:]]


class _Streams:
    """Remembers what has been read of the agents' output, and told."""

    def __init__(self, sprint: Sprint) -> None:
        self._sprint = sprint
        self._sizes: dict[str, list[int]] = {}
        self._told: set[tuple[str, int, str]] = set()

    def news_of(self, dispatch: Dispatch) -> Iterator[Sighting]:
        call = call_of(self._sprint, dispatch)
        sizes = [path.stat().st_size for path in (call.output, call.errors) if path.exists()]
        if self._sizes.get(dispatch.id) == sizes:
            return
        self._sizes[dispatch.id] = sizes
        answer = agent_of(call.settings).answer(call)
        steps = list(map(str, answer.trace.steps)) if answer.trace else answer.last_words.splitlines()[-1:]
        about = {"dispatch": dispatch.queued.title, "usd": priced(answer.usage, call.settings.prices).usd}
        for place, step in enumerate(steps or ["at work"]):
            if (dispatch.id, place, step) not in self._told:
                self._told.add((dispatch.id, place, step))
                yield _sighting(self._sprint, dispatch.queued).model_copy(update=about | {"doing": step})


def _queued_as(sprint: Sprint, event: Event) -> Event:
    """The event that began what this one is about."""
    queued = {each.id: each.queued for each in sprint.state.dispatches}
    return queued.get(getattr(event, "dispatch", "")) or next(reversed(queued.values()), sprint.state.start)


def _sighting(sprint: Sprint, since: Event) -> Sighting:
    at = next(each.at for each in reversed(sprint.journal.records) if each.event is since)
    seconds = (datetime.now(UTC) - datetime.fromisoformat(at)).total_seconds()
    return Sighting(seconds=round(seconds, 1), spent=cost_of(sprint.state.dispatches))
