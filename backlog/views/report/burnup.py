"""The burn-up chart: all the work and the finished work, over time. Positions are percentages of the plot."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import count

from backlog.operations import pace
from backlog.operations.forecasting import Forecast, forecast_from, today_of
from backlog.operations.progress import Progress
from grammar.model import Number
from runner.backlog_history import History, Revision

_MOST_TICKS = 5
_SHORT_SPAN_DAYS = 2
_MOST_FUTURE = 3  # Times the past, which must stay readable.


@dataclass(frozen=True)
class Point:
    revision: Revision
    scope: Number
    done: Number
    x: float
    scope_y: float
    done_y: float


@dataclass(frozen=True)
class Ray:
    """From today's finished work to all of it, on a date of the forecast. One beyond the plot ends at its edge."""

    chance: int
    day: date
    line: str


@dataclass(frozen=True)
class Burnup:
    """`unestimated` counts the stories for whose sake it is not in points, though others have them."""

    unit: str
    unestimated: int
    points: list[Point]
    forecast: Forecast
    rays: list[Ray]
    end: datetime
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
    """In points if every story has them today, else in stories. One revision makes no line."""
    revisions = history.revisions
    if len(revisions) < 2:
        return None
    stories, today = revisions[-1].stories, today_of(history)
    totals = [Progress.of(None, "", revision.stories) for revision in revisions]
    in_points = pace.has_points(stories)
    amounts = [(each.points, each.done_points) if in_points else (each.stories, each.done) for each in totals]
    ticks = _ticks(max(scope for scope, _ in amounts))
    forecast = forecast_from(history, stories, today)
    dates = {chance: day for chance, day in ((50, forecast.p50), (85, forecast.p85)) if day and forecast.remaining}
    start, now = revisions[0].at, max(revisions[-1].at, _noon(today))
    end = min(_noon(max(dates.values())), now + _MOST_FUTURE * (now - start)) if dates else revisions[-1].at
    span = end - start

    def x(at: datetime) -> float:
        return round(100 * ((at - start) / span), 2)

    def y(amount: float) -> float:
        return round(100 - 100 * amount / ticks[-1], 2)

    def ray(chance: int, day: date) -> Ray:
        (scope, done), reach = amounts[-1], min(_noon(day), end)
        height = done + (scope - done) * ((reach - now) / (_noon(day) - now))
        return Ray(chance, day, f"{x(revisions[-1].at)},{y(done)} {x(now)},{y(done)} {x(reach)},{y(height)}")

    places = [x(each.at) if span else round(100 * n / (len(revisions) - 1), 2) for n, each in enumerate(revisions)]
    return Burnup(
        unit="points" if in_points else "stories",
        unestimated=totals[-1].unestimated if totals[-1].points else 0,
        points=[
            Point(revision, scope, done, place, y(scope), y(done))
            for revision, place, (scope, done) in zip(revisions, places, amounts, strict=True)
        ],
        forecast=forecast,
        rays=[ray(chance, day) for chance, day in dates.items()],
        end=end,
        ticks={tick: y(tick) for tick in ticks},
        date_format="%d %b %H:%M" if span.days < _SHORT_SPAN_DAYS else "%d %b %Y",
        commits=history.commits,
    )


def _noon(day: date) -> datetime:
    return datetime.combine(day, time(12), UTC)


def _ticks(highest: Number) -> range:
    """Round numbers from zero to just above the highest."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_TICKS > highest)
    return range(0, (int(highest // step) + 1) * step + 1, step)
