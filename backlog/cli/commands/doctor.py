import typer

from backlog.cli.options import BacklogFile, Json
from backlog.cli.registry import Panel, command
from backlog.health.check import Check
from backlog.operations.examining import examine
from backlog.shell import here
from backlog.views.terminal import paint, say, say_json, table
from grammar.text.wording import count

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@command(Panel.SET_UP, 2)
def doctor(file: BacklogFile = None, as_json: Json = False) -> None:
    """Check git, the config, the backlog, the agents, their skills and the plugin. Exits 1 on a fault.

    It spends no tokens and changes nothing. `run` makes the same checks before it starts a sprint.

    Example: `backlogc doctor`
    """
    checks = list(examine(here(file)))
    faults = sum(check.status == "fault" for check in checks)
    if as_json:
        say_json({"ok": not faults, "checks": checks})
    else:
        say(table([row for check in checks for row in _rows(check)]))
        say(f"\n{count(faults, 'fault')} to mend." if faults else "\nNothing needs mending.")
    raise typer.Exit(bool(faults))


def _rows(check: Check) -> list[list[str]]:
    rows = [[paint(check.status, _COLOURS[check.status]), check.name, check.message]]
    return [*rows, ["", "", f"{paint('help:', 'cyan')} {check.mend}"]] if check.mend else rows
