"""`probe`."""

from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.project import find_settings, shown
from backlog.views.evidence import show_step
from backlog.views.terminal import paint, remark, say, say_json, table
from grammar.execution.probes import Probe
from grammar.yaml import loading
from runner.agents.probing import run_probe
from runner.system.git import Git
from writer import disk


def probe(
    file: Annotated[Path, typer.Argument(help="The probe, in YAML or JSON.", readable=False)], as_json: Json = False
) -> None:
    """Test a skill: give an agent one prompt, and judge its tool trace. Exits 0 if accepted, 1 if rejected.

    The agent works in a copy of the project. One call is paid for.

    Example: `backlogc probe probes/audit.yaml`
    """
    wanted = loading.load(Probe, disk.read(file, shown(file)), shown(file)).value
    _, settings = find_settings(Path.cwd())
    result = run_probe(wanted, settings, Git.at(Path.cwd()), show_step)
    is_accepted = result.verdict == "accepted"
    if as_json:
        say_json(result)
    else:
        say(f"{result.lifecycle}, {paint(result.verdict, 'green' if is_accepted else 'red', 'bold')}")
        for reason in result.reasons:
            say(f"  {reason}")
        if result.trace and result.trace.steps:
            say("\nTrace:\n" + table([[step.outcome, str(step)] for step in result.trace.steps], "  "))
        remark(f"Stream and trace: {shown(Path(result.folder))}")
    raise typer.Exit(0 if is_accepted else 1)
