"""The parts of the live page. Each has a stamp, and the browser asks for a part again when its stamp has changed."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Any

from markupsafe import Markup

from backlog.operations.following import at_work
from backlog.operations.reading import USUAL_COLUMNS
from backlog.operations.reporting import gather, sprint_of
from backlog.operations.revising import Sitting, Step, version_of
from backlog.operations.watching import Watch
from backlog.views.report.board import STATUS_NAMES, board_of
from backlog.views.report.diffs import parse_diff
from backlog.views.report.page import overview_of
from backlog.views.report.sprint import SprintView
from backlog.views.report.templating import render, report_assets
from compiler.compilation import Compilation
from grammar.errors import BacklogError
from grammar.model import Status
from runner.sprint.session.sprint import Sprint

_COLUMNS = (*USUAL_COLUMNS, Status.BLOCKED)
_SCRIPTS = ("following.js", "changing.js", "moving.js", "editor.js", "deciding.js")
# The overview reads git's history, so the page does not wait for it.
_IN_FIRST_LOAD = ("activity", "cards", "changes", "sprint")


class Parts:
    def __init__(self, watch: Watch, sitting: Sitting, sprint_name: str | None) -> None:
        self._watch, self._sitting, self._sprint_name = watch, sitting, sprint_name
        self._drawers: dict[str, Callable[[], bytes]] = {
            "activity": self._activity,
            "cards": lambda: _render("cards.html", board=_editable_board(watch.backlog())),
            "changes": lambda: _render("changes.html", steps=list(sitting.steps)),
            "sprint": self._sprint,
            "overview": self._overview,
        }
        self._drawn: dict[str, tuple[str, bytes]] = {}
        self._locks = {name: Lock() for name in self._drawers}
        self._assets = report_assets().plus(__package__, "live.css", *_SCRIPTS)._replace(calls_home=True)

    def __contains__(self, name: str) -> bool:
        return name in self._drawers

    def stamps(self) -> dict[str, str]:
        backlog, sprint = self._watch.backlog_stamp(), self._watch.sprint_stamp()
        changes = " ".join(str(step.number) for step in list(self._sitting.steps))
        activity = sprint + self._watch.activity_stamp()
        return {"activity": activity, "cards": backlog, "changes": changes, "sprint": sprint, "overview": backlog}

    def part(self, name: str) -> tuple[str, bytes]:
        """Its stamp and its HTML. However many tabs ask, it is drawn once."""
        with self._locks[name]:
            stamp = self.stamps()[name]
            if name not in self._drawn or self._drawn[name][0] != stamp:
                self._drawn[name] = stamp, self._drawers[name]()
            return self._drawn[name]

    def page(self) -> bytes:
        parts = {}
        for name in _IN_FIRST_LOAD:
            with suppress(BacklogError):  # The page asks for it again, and then shows why it is missing.
                stamp, html = self.part(name)
                parts[name] = stamp, Markup(html.decode())
        statuses = {status: name for status, name in STATUS_NAMES.items() if status is not Status.UNKNOWN}
        return _render("live.html", assets=self._assets, project=self._watch.title, parts=parts, statuses=statuses)

    def receipt(self, step: Step, is_undoing: bool) -> bytes:
        latest = next(reversed(list(self._sitting.steps)), None)
        return _render("receipt.html", step=step, is_undoing=is_undoing, latest=latest)

    def shown_sprint(self) -> Sprint | None:
        return sprint_of(self._watch.project, self._sprint_name, warn=lambda _: None)

    def _activity(self) -> bytes:
        if not (sprint := self.shown_sprint()) or sprint.state.is_over:
            return b""
        is_running = self._watch.is_running(sprint.folder)
        doing = at_work(sprint) if is_running else []
        return _render("activity.html", sprint=sprint, is_running=is_running, doing=doing)

    def _sprint(self) -> bytes:
        warnings: list[str] = []
        sprint = sprint_of(self._watch.project, self._sprint_name, warnings.append)
        view = sprint and SprintView(sprint, self._watch.project)
        return _render("live_sprint.html", sprint=view, warnings=warnings, seen=sprint and len(sprint.journal.records))

    def _overview(self) -> bytes:
        report = gather(self._watch.project, self._watch.backlog(), sprint=None)
        return _render("overview.html", **overview_of(report))


def _editable_board(backlog: Compilation) -> dict[str, Any]:
    """Each card also has its story's text as it is written, for the editor."""
    board = board_of(backlog, _COLUMNS)
    stories = dict(zip(map(backlog.stories.sole_name, backlog.stories.all), backlog.model.stories, strict=True))
    for card in board["cards"]:
        story = stories[card["name"]]
        card["written"] = {"title": story.title, "description": story.description, "depends_on": story.depends_on}
    return board | {"version": version_of(backlog)}


def _render(template: str, **values: object) -> bytes:
    return render(template, __package__, parse_diff=parse_diff, **values)
