import re
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.reading import explain_lines
from backlog.shell import here
from backlog.views.terminal import paint, say, say_json, table
from grammar.text.wording import shorten


@command(Panel.CHECK, 8)
def explain(
    place: Annotated[
        str | None, typer.Argument(metavar="[FILE[:LINE]]", help="The backlog, or one of its lines.")
    ] = None,
    file: BacklogFile = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Show what each line was read as, and why. `columns` and `headings` in backlogc.yaml correct a wrong guess.

    Example: `backlogc explain docs/backlog.md:42`
    """
    at = re.fullmatch(r"(.*?):(\d+)(?::\d+)?", place or "")
    found = explain_lines(here((at[1] if at else place) or file, plan), int(at[2]) if at else None)
    if as_json:
        say_json({"explanations": found})
    elif found:
        has_several = len({each.file for each in found}) > 1
        places = [f"{each.file}:{each.line}" if has_several else each.line for each in found]
        rows = zip(places, found, strict=True)
        say(table([[paint(at, "blue"), paint(shorten(each.read_as, 32), "bold"), each.why] for at, each in rows]))
    else:
        say("Read as prose: no story, epic or figure is there.")
