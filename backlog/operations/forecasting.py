"""When the open work will be done, if the future is like the past."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from math import ceil
from random import Random
from typing import Literal

from backlog.operations import pace
from backlog.operations.progress import unestimated
from backlog.operations.repository import history_of
from backlog.project import Project
from compiler.lookup import epic_named
from compiler.to_model import story_model
from grammar.model import Frozen, Number, Story, tidy_number
from grammar.text.wording import count
from runner.backlog_history import History

_SEED, _TRIALS = 0, 1000
_WEEK, _FEWEST_STRETCHES = 7, 8
_MOST_YEARS = 10
_MOST_DAYS = 365 * _MOST_YEARS


class Forecast(Frozen):
    """By `p50` and `p85`, `remaining` is done with a chance of 50% and of 85%. `reason` says why one is missing."""

    remaining: Number
    unit: Literal["points", "stories"]
    p50: date | None = None
    p85: date | None = None
    reason: str | None = None
    assumptions: tuple[str, ...] = ()
    shallow_clone: bool = False


def forecast(project: Project, epic: str | None = None) -> Forecast:
    """For a plan or an epic too, the pace is that of the whole backlog."""
    whole = replace(project, plan=None)
    backlog = whole.compile()
    part = backlog.narrowed_to(project.plan) if project.plan else backlog
    stories = list(map(story_model, epic_named(part, epic).stories if epic else part.stories.all))
    history = history_of(whole, backlog)
    return forecast_from(history, stories, today_of(history), len(stories) < len(backlog.stories.all))


def today_of(history: History) -> date:
    return max([datetime.now(UTC).date(), *history.days])


def forecast_from(history: History, stories: Sequence[Story], today: date, is_part: bool = False) -> Forecast:
    """It looks at no version after `today`."""
    past = pace.recent_pace(history, today, pace.has_points(stories))
    rest = [story for story in pace.counted(stories, past.in_points) if story.is_open]
    remaining = tidy_number(pace.amount(rest, past.in_points))
    unknown = Forecast(remaining=remaining, unit=past.unit, shallow_clone=history.is_shallow)
    if not remaining:
        return unknown.model_copy(update={"p50": today, "p85": today})
    if not past.is_telling:
        return unknown.model_copy(update={"reason": _too_little(history, past)})
    futures = _futures(past.daily, remaining)
    p50, p85 = (futures[_TRIALS * percent // 100 - 1] for percent in (50, 85))
    dates = {name: today + timedelta(days) for name, days in {"p50": p50, "p85": p85}.items() if days <= _MOST_DAYS}
    reason = None if len(dates) == 2 else f"At this pace it may take more than {_MOST_YEARS} years."
    assumptions = _assumptions(past, stories, is_part)
    return unknown.model_copy(update={**dates, "reason": reason, "assumptions": assumptions})


def _futures(daily: Sequence[float], remaining: float) -> list[int]:
    """The days that each trial takes, in order. A trial draws whole stretches, since busy days come together."""
    length = min(_WEEK, ceil(len(daily) / _FEWEST_STRETCHES))
    stretches = [daily[max(0, end - length) : end] for end in range(len(daily), 0, -length)]
    random = Random(_SEED)
    return sorted(_trial(list(stretches), remaining, random) for _ in range(_TRIALS))


def _trial(urn: list[Sequence[float]], remaining: float, random: Random) -> int:
    """What is drawn goes back twice (Pólya's urn), so that a short history leaves the pace itself in doubt."""
    days = 0
    while days <= _MOST_DAYS:
        urn.append(stretch := urn[int(random.random() * len(urn))])  # Only `random()` is the same in every Python.
        for work in stretch:
            days, remaining = days + 1, remaining - work
            if remaining < 1e-6:
                return days
    return days


def _too_little(history: History, past: pace.Pace) -> str:
    if not history.times:
        return "Too little history: the backlog is not committed to git."
    has = f"stories were finished on {past.finishes} of {count(len(past.daily), 'day')}"
    needs = f"a forecast needs {pace.FEWEST_FINISHING_DAYS} of at least {pace.FEWEST_DAYS}"
    return f"Too little history: {has}, and {needs}."


def _assumptions(past: pace.Pace, stories: Sequence[Story], is_part: bool) -> tuple[str, ...]:
    total, days = tidy_number(sum(past.daily)), len(past.daily)
    weekly = tidy_number(round(total * _WEEK / days, 1))
    said = [
        f"The pace stays as it has been since {past.start}: {total} {past.unit} in {days} days, {weekly} a week.",
        f"Only stories that were seen open count, and {count(past.skipped, 'day')} of a long history went unread."
        * bool(past.skipped),
        "All of the backlog's pace goes to these stories from now on." * is_part,
        "No new story is done before these, and nothing holds them up. Parked and dropped ones are left out.",
    ]
    if not past.in_points:
        lacking = len(unestimated(stories))
        why = f"{count(lacking, 'story has', 'stories have')} no points" if lacking else "finished ones had none"
        said.append(f"All stories are of one size, since {why}.")
    return (*filter(None, said), "This is hopeful: on public backlogs, most such dates proved too early.")
