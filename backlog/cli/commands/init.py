from collections import Counter
from typing import Annotated

import typer

from backlog.cli.options import File, Json
from backlog.cli.registry import Panel, command
from backlog.operations.editing import edit
from backlog.operations.setting_up import SetUp, set_up
from backlog.shell import here
from backlog.views.change import report_change
from backlog.views.diagnostics import show_counts
from backlog.views.progress import show_layout
from backlog.views.terminal import can_ask, say, say_json
from compiler.explain import about_the_dialect
from compiler.forms.candidate import FORMS
from grammar.model import total_points
from grammar.text.wording import count

_MOST_FILES = 3


@command(Panel.SET_UP, 1, is_long_running=True)
def init(
    file: File = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Add the ids and the status field that a sprint needs.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find the backlog, or write a small starter; say what was understood; and write backlogc.yaml.

    Example: `backlogc init docs/plan.md`
    """
    found = set_up(here(file))
    if not as_json:
        say("".join(f"Wrote {name}.\n" for name in found.created) + _understood(found))
    declined = []
    for offer in found.offers:
        if yes or (can_ask() and not as_json and typer.confirm(f"{offer.lack} Add it now?", err=True)):
            rewrite = edit(found.project, [offer.op], save=True)
            if not as_json:
                report_change(rewrite, saved=True, as_json=False)
            continue
        declined.append(offer.command)
        if not as_json:
            say(f"{offer.lack} To add it: {offer.command}")
    if as_json:
        files, stories = list(found.backlog.documents), len(found.backlog.stories.all)
        said = {"backlog": files, "created": found.created, "stories": stories, "offers": declined}
        say_json(said | {"tools": found.backlog.tools})


def _understood(found: SetUp) -> str:
    model = found.backlog.model
    forms = " and ".join(FORMS[form].plural for form in dict.fromkeys(story.form for story in model.stories))
    size = f"{count(len(model.stories), 'story', 'stories')} as {forms}" if forms else "no stories"
    epics, points = count(len(model.epics), "epic"), count(total_points(model.stories), "point")
    files = ", ".join(model.files) if len(model.files) <= _MOST_FILES else count(len(model.files), "file")
    lines = [f"{files}: {size}, {epics}, {points}."]
    if tools := found.backlog.tools:
        plans = list(dict.fromkeys(story.plan for story in model.stories if story.plan))
        lines.insert(0, f"{show_layout(tools, plans)}.")
    if statuses := Counter(story.status or "without a status" for story in model.stories):
        lines.append("Statuses: " + ", ".join(f"{number} {status}" for status, number in statuses.most_common()) + ".")
    for file, reading in list(found.backlog.readings.items())[: 1 if tools else _MOST_FILES]:
        lines += [f"{what.capitalize()} of {file}: {why}." for what, why in about_the_dialect(reading)]
    if others := ", ".join(found.passed_over):
        lines.append(f"Not read: the plans of {others}. To add them, set `tools: [{others}]` in backlogc.yaml.")
    lines.append("Lint: " + show_counts(found.diagnostics, len(model.stories)))
    return "\n".join([*lines, "If that is not right, `backlogc explain` shows how each line was read."])
