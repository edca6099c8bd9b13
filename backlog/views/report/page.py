"""Putting the page together."""

from datetime import UTC, datetime

from backlog.operations.linting import lint_compiled
from backlog.operations.progress import Standing
from backlog.operations.reporting import Report
from backlog.views.report.board import board_of, ready_to_start
from backlog.views.report.burnup import burnup_of
from backlog.views.report.graph import epic_graph, story_graph
from backlog.views.report.sprint import SprintView
from backlog.views.report.templating import render, report_assets
from compiler.next_work import Schedule

_MOST_DIAGNOSTICS = 200
_MOST_NEXT = 5


def render_page(report: Report) -> bytes:
    return render(
        "page.html",
        assets=report_assets(),
        project=report.title,
        written=datetime.now(UTC),
        files=report.backlog.model.files,
        board=board_of(report.backlog),
        sprint=SprintView(report.sprint, report.project) if report.sprint else None,
        **overview_of(report),
    )


def overview_of(report: Report) -> dict[str, object]:
    """What the sections Progress, Build order and Lint are made from."""
    backlog = report.backlog
    standing, linted = Standing.of(backlog.model), lint_compiled(report.project, backlog)
    next_work, ready = Schedule(backlog).next_work(), ready_to_start(backlog)
    first = {name: backlog.stories.meant_by(name)[0] for name in next_work.stories[:_MOST_NEXT]}
    return {
        "total": standing.total,
        "epics": standing.epics,
        "next_work": next_work,
        "next_stories": [(name, story.title, story in ready) for name, story in first.items()],
        "epic_graph": epic_graph(backlog),
        "open_graph": story_graph(backlog, is_finished=False),
        "finished_graph": story_graph(backlog, is_finished=True),
        "burnup": burnup_of(report.history),
        "is_shallow": report.history.is_shallow,
        "diagnostics": linted.diagnostics,
        "listed_diagnostics": linted.errors_first[:_MOST_DIAGNOSTICS],
        "baseline": linted.baseline,
    }
