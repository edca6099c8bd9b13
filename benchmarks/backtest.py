"""How often the dates of `forecast` were met, on histories that are cut every week.

Usage: backtest.py PLACE..., where each is the folder of a full clone, or a backlog's file in one.

A date is judged only if the repository's history reaches it, met or not. It is met `in full` if none of the stories
that were open at the cut is still open, and `in amount` if as much work was finished, on whichever stories.
"""

import sys
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from backlog.operations import pace
from backlog.operations.forecasting import forecast_from
from backlog.project import Project
from grammar.model import Story
from runner.backlog_history import History, read_history
from runner.system.git import Git

COLUMNS = ("cuts", "forecasts", *(f"{p} {what}" for p in ("p50", "p85") for what in ("judged", "in full", "in amount")))


def stories_on(history: History, day: date) -> list[Story]:
    versions = (history.read(number) for each, number in reversed(history.days.items()) if each <= day)
    return next((list(version.stories) for version in versions if version), [])


def backtest(place: Path) -> Counter[str]:
    project = Project(place) if place.is_dir() else Project(place.parent, Path(place.name))
    git = Git.at(project.folder)
    history = read_history(git, list(filter(None, map(git.name_of, project.files.values()))), project.compile())
    every_day = replace(history, affordable=len(history.times))
    end = datetime.fromtimestamp(int(git("log", "-1", "--format=%ct")), UTC).date()
    start, tally = min(history.days, default=end), Counter[str]()
    for cut in (start + timedelta(days) for days in range(7, (end - start).days, 7)):
        stories = stories_on(history, cut)
        forecast = forecast_from(history, stories, cut)
        tally["cuts"] += forecast.remaining > 0
        tally["forecasts"] += forecast.remaining > 0 and forecast.p50 is not None
        in_points = forecast.unit == "points"
        for name, day in {"p50": forecast.p50, "p85": forecast.p85}.items():
            if forecast.remaining and day and day <= end:
                then, later = (pace.counted(each, in_points=False) for each in (stories, stories_on(history, day)))
                since = pace.pace_between(every_day, cut, day, in_points)
                wanted = forecast.remaining if since.in_points else sum(story.is_open for story in then)
                tally[f"{name} judged"] += 1
                tally[f"{name} in full"] += not any(a.is_open and b.is_open for a, b in pace.successors(then, later))
                tally[f"{name} in amount"] += sum(since.daily) >= wanted - 1e-6
    return tally


def main(places: list[str]) -> None:
    total = Counter[str]()
    print("backlog", *COLUMNS, sep=" | ")
    for place in places:
        total.update(tally := backtest(Path(place).resolve()))
        print(place, *(tally[column] for column in COLUMNS), sep=" | ", flush=True)
    print("all", *(total[column] for column in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main(sys.argv[1:])
