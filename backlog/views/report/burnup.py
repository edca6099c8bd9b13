"""The burn-up chart: all the work and the finished work, over time. Positions are percentages of the plot."""

from dataclasses import dataclass
from itertools import count

from backlog.operations.progress import Progress
from grammar.model import Number
from runner.backlog_history import History, Revision

_MOST_TICKS = 5
_SHORT_SPAN_DAYS = 2


@dataclass(frozen=True)
class Point:
    revision: Revision
    scope: Number
    done: Number
    x: float
    scope_y: float
    done_y: float


@dataclass(frozen=True)
class Burnup:
    unit: str
    points: list[Point]
    ticks: dict[int, float]
    date_format: str
    commits: int

    @property
    def scope_line(self) -> str:
        return " ".join(f"{point.x},{point.scope_y}" for point in self.points)

    @property
    def done_line(self) -> str:
        return " ".join(f"{point.x},{point.done_y}" for point in self.points)


def burnup_of(history: History) -> Burnup | None:
    """In points if the backlog has them today, else in stories. One revision makes no line."""
    revisions = history.revisions
    if len(revisions) < 2:
        return None
    totals = [Progress.of(None, "", revision.stories) for revision in revisions]
    in_points = bool(totals[-1].points)
    amounts = [(each.points, each.done_points) if in_points else (each.stories, each.done) for each in totals]
    ticks = _ticks(max(scope for scope, _ in amounts))
    start, span = revisions[0].at, revisions[-1].at - revisions[0].at

    def x(number: int) -> float:
        return round(100 * ((revisions[number].at - start) / span if span else number / (len(revisions) - 1)), 2)

    def y(amount: Number) -> float:
        return round(100 - 100 * amount / ticks[-1], 2)

    return Burnup(
        unit="points" if in_points else "stories",
        points=[Point(revisions[n], scope, done, x(n), y(scope), y(done)) for n, (scope, done) in enumerate(amounts)],
        ticks={tick: y(tick) for tick in ticks},
        date_format="%d %b %H:%M" if span.days < _SHORT_SPAN_DAYS else "%d %b %Y",
        commits=history.commits,
    )


def _ticks(highest: Number) -> range:
    """Round numbers from zero to just above the highest."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_TICKS > highest)
    return range(0, (int(highest // step) + 1) * step + 1, step)
