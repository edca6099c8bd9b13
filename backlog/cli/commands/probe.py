from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.cli.registry import Panel, command
from backlog.operations.probing import probe_skill
from backlog.shell import here
from backlog.views.evidence import show_step
from backlog.views.terminal import paint, remark, say, say_json, table


@command(Panel.SPRINTS, 7, is_long_running=True)
def probe(
    file: Annotated[Path, typer.Argument(help="The probe, in YAML or JSON.", readable=False)], as_json: Json = False
) -> None:
    """Test a skill: give an agent one prompt, and judge its tool trace. Exits 0 if accepted, 1 if rejected.

    The agent works in a copy of the project. One call is paid for.

    Example: `backlogc probe probes/audit.yaml`
    """
    project = here()
    result = probe_skill(project, file, show_step)
    is_accepted = result.verdict == "accepted"
    if as_json:
        say_json(result)
    else:
        say(f"{result.lifecycle}, {paint(result.verdict, 'green' if is_accepted else 'red', 'bold')}")
        for reason in result.reasons:
            say(f"  {reason}")
        if result.trace and result.trace.steps:
            say("\nTrace:\n" + table([[step.outcome, str(step)] for step in result.trace.steps], "  "))
        remark(f"Stream and trace: {project.name_of(Path(result.folder))}")
    raise typer.Exit(0 if is_accepted else 1)
