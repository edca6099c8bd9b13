import re
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from backlog.operations.forecasting import forecast_from
from runner import backlog_history
from tests.backlog.cli.commands import run
from tests.backlog.views.report.test_history import checklist, read

TODAY = datetime.now(UTC).date()


@pytest.fixture
def commit_ago(git, monkeypatch):
    git("init", "--quiet")

    def commit(days):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{TODAY - timedelta(days)}T00:00:00Z")
        git("add", "--all")
        git("commit", "-qm", "Change")

    return commit


def table(done, points=(2,) * 20):
    rows = [f"| S-{n} | Story {n} | {each} | {'done' if n <= done else 'todo'} |\n" for n, each in enumerate(points, 1)]
    head = "| ID | Title | Points | Status |\n|---|---|---|---|\n"
    return f"## E1 — First\n\n{head}{''.join(rows[:12])}\n## E2 — Second\n\n{head}{''.join(rows[12:])}"


@pytest.fixture
def steady(commit_ago):
    """A story of 2 points on each of the last 8 days, and 12 are left."""
    for done in range(9):
        Path("backlog.md").write_text(table(done))
        commit_ago(8 - done)


def in_days(*options):
    found = run("forecast", "--json", *options).json
    days = (found[name] and (date.fromisoformat(found[name]) - TODAY).days for name in ("p50", "p85"))
    return found["remaining"], found["unit"], *days


@pytest.mark.usefixtures("steady")
def test_a_steady_pace_gives_one_date_for_the_backlog_and_for_an_epic(monkeypatch):
    assert in_days() == (24, "points", 12, 12)
    assert in_days("--epic", "E1") == (8, "points", 4, 4)
    said = run("forecast", "--epic", "E1").out
    assert "16 points in 8 days, 14 a week" in said
    assert "All of the backlog's pace goes to these stories" in said
    run("forecast", "--epic", "E9", status=1)
    monkeypatch.setattr(backlog_history, "_MOST_BYTES", 0)
    assert in_days() == (24, "points", 12, 12)
    assert "2 days of a long history went unread" in run("forecast").out


@pytest.mark.usefixtures("steady")
def test_one_story_without_points_makes_the_forecast_and_the_chart_count():
    Path("backlog.md").write_text(table(8, [2] * 19 + [""]))
    assert in_days() == (12, "stories", 12, 12)
    run("report", "-o", "page.html")
    page = Path("page.html").read_text()
    assert "Burn-up, in stories" in page
    assert "since 1 story has none" in page
    assert f'<time datetime="{TODAY + timedelta(12)}">' in page
    assert len(re.findall(r'<polyline class="forecast" points="[^"]* 100.0,[\d.]+"', page)) == 2


@pytest.mark.usefixtures("steady")
def test_archiving_and_importing_finished_stories_is_no_work(commit_ago):
    Path("backlog.md").write_text(table(8) + "| S-90 | From a tracker | 40 | done |\n")
    assert run("archive", "--json").json["saved"]
    commit_ago(0)
    # The story of today was finished in one file and is found in the other.
    assert in_days() == (24, "points", 12, 12)


def test_an_uneven_pace_gives_two_dates_and_the_same_ones_again(commit):
    for day, done in ((1, 0), (3, 4), (4, 5), (12, 6), (15, 10), (20, 20)):
        Path("a.md").write_text(checklist(done, 20 - done))
        commit(day)
    history, cut = read("a.md"), date(2026, 1, 15)
    found = forecast_from(history, history.read(4).stories, cut)
    assert found == forecast_from(history, history.read(4).stories, cut)
    assert "10 stories in 14 days" in found.assumptions[0]
    assert 12 <= (found.p50 - cut).days <= 18 < (found.p85 - cut).days


def test_too_little_history_gives_no_dates(git, monkeypatch, commit_ago):
    Path("backlog.md").write_text(table(0))
    assert in_days() == (40, "points", None, None)
    assert "not committed" in run("forecast").out
    commit_ago(30)
    Path("backlog.md").write_text(table(5))
    commit_ago(10)
    assert "Too little history: stories were finished on 1 of 30 days" in run("forecast").out
    git("clone", "-q", "--depth=1", Path.cwd().as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    run("report", "-o", "page.html")
    assert "git fetch --unshallow" in run("forecast").out
    assert "git fetch --unshallow" in Path("page.html").read_text()


def test_a_story_that_is_a_file_is_followed_when_it_moves_or_goes(commit_ago):
    def task(number, status, folder="tasks"):
        path = Path(f"backlog/{folder}/task-{number} - Job-{number}.md")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"---\nid: task-{number}\ntitle: Job {number}\nstatus: {status}\n---\n\n## Description\n\nWork.\n"
        )
        return path

    paths = [task(number, "To Do") for number in range(1, 7)]
    commit_ago(9)
    for number in (1, 2, 3):
        task(number, "Done")
        commit_ago(9 - number)
    paths[0].unlink()
    paths[1].rename("backlog/tasks/task-2 - Renamed.md")
    paths[3].unlink()
    task(4, "Done", "completed")
    commit_ago(1)
    assert "4 stories in 9 days" in run("forecast").out


def test_a_plan_counts_its_sub_tasks_and_outlasts_its_archiving(commit_ago):
    def plan(name, done):
        boxes = "".join(f"  - [{' x'[n <= done]}] 1.{n} Step {n} of {name}\n" for n in range(1, 5))
        Path(f"openspec/changes/{name}").mkdir(parents=True, exist_ok=True)
        Path(f"openspec/changes/{name}/tasks.md").write_text(f"## Work\n\n- [{' x'[done == 4]}] 1 All\n{boxes}")

    plan("later", 0)
    plan("last", 1)
    for done in range(5):
        plan("search", done)
        commit_ago(8 - done)
    Path("openspec/changes/archive").mkdir()
    Path("openspec/changes/search").rename("openspec/changes/archive/2026-01-01-search")
    commit_ago(1)
    assert in_days()[:2] == (7, "stories")
    assert in_days("--in", "last")[:2] == (3, "stories")
    assert "4 stories in 8 days" in run("forecast", "--in", "last").out
