"""Putting the page together. It may run its own script and style, and load nothing."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from backlog.operations.progress import Standing
from backlog.operations.reporting import Report
from backlog.views.report.board import board_of
from backlog.views.report.burnup import burnup_of
from backlog.views.report.graph import epic_graph, story_graph
from backlog.views.report.sprint import SprintView
from compiler.lint import lint
from compiler.next_work import Schedule
from grammar.model import Number

_MOST_DIAGNOSTICS = 200
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
# Invisible, or able to reorder what a reviewer reads.
_DECEIVING = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render_page(report: Report) -> bytes:
    backlog = report.backlog
    standing, diagnostics = Standing.of(backlog.model), lint(backlog)
    style, script = _asset("report.css"), _asset("board.js")
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    template = _environment().get_template("page.html")
    page = template.render(
        policy=f"{policy}; base-uri 'none'; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
        project=report.title,
        written=datetime.now(UTC),
        files=backlog.model.files,
        total=standing.total,
        epics=standing.epics,
        next_work=Schedule(backlog).next_work(),
        epic_graph=epic_graph(backlog),
        story_graph=story_graph(backlog),
        burnup=burnup_of(report.history),
        is_shallow=report.history.is_shallow,
        board=board_of(backlog),
        diagnostics=diagnostics,
        listed_diagnostics=sorted(diagnostics, key=lambda each: each.severity != "error")[:_MOST_DIAGNOSTICS],
        sprint=SprintView(report.sprint, report.project) if report.sprint else None,
    )
    return _DECEIVING.sub("\ufffd", page).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"prose": _prose, "number": _number, "counted": _counted, "duration": _duration}
    return environment


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _prose(text: str) -> Markup:
    """Code spans are the only Markdown that is rendered, so that no text can become a link or a tag."""
    parts = enumerate(_CODE_SPAN.split(text))
    return Markup().join(Markup("<code>{}</code>").format(part) if number % 2 else part for number, part in parts)


def _number(value: Number | None) -> str:
    return "unknown" if value is None else f"{value:,}"


def _counted(number: Number, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}\xa0min {rest}\xa0s" if minutes else f"{seconds:.1f}\xa0s"
