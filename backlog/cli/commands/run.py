from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.asking import ask
from backlog.cli.options import BacklogFile, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.progress import Outlook
from backlog.operations.reporting import Report
from backlog.operations.running import Attendant, Means, Order, run_sprint
from backlog.operations.sprints import sprint_facts
from backlog.operations.unattended import Shift, run_unattended
from backlog.project import Project
from backlog.shell import here
from backlog.views.gates import gate_page, show_stop
from backlog.views.journal import describe
from backlog.views.live import watching
from backlog.views.next_commands import next_commands
from backlog.views.progress import show_outlook
from backlog.views.shift import shift_commands, show_shift
from backlog.views.terminal import can_ask, paint, remark, say, say_json, unpainted
from grammar.errors import BacklogError
from grammar.execution.agent_settings import Budget
from runner.sprint.session.choose_stories import Choice
from runner.sprint.session.sprint import Sprint

_NEW = "For a new sprint"


@command(Panel.SPRINTS, 2, is_long_running=True)
def run(
    name: Annotated[str, typer.Argument(help="The sprint to start or resume.")],
    quick: Annotated[
        bool, typer.Option("--quick", help="One story: PLAN, EXECUTE, one REVIEW and Gate 3.", rich_help_panel=_NEW)
    ] = False,
    title: Annotated[
        str | None, typer.Option(help="With --quick: add this story, and build it.", rich_help_panel=_NEW)
    ] = None,
    epics: Annotated[
        list[str] | None,
        typer.Option("--epic", help="Take this epic, not the next. May be repeated.", rich_help_panel=_NEW),
    ] = None,
    stories: Annotated[
        list[str] | None,
        typer.Option("--story", help="Take this story, or `next`. May be repeated.", rich_help_panel=_NEW),
    ] = None,
    points: Annotated[
        float | None, typer.Option(metavar="N", help="Up to N points, in build order.", rich_help_panel=_NEW)
    ] = None,
    document: Annotated[
        Path | None, typer.Option(help="Your own sprint document, in place of SCOPE.", rich_help_panel=_NEW)
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Your own task plan, in place of all up to PLAN.", rich_help_panel=_NEW)
    ] = None,
    fork_of: Annotated[
        str | None, typer.Option("--from", help="Start from this forked sprint's branch.", rich_help_panel=_NEW)
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", min=0.01, help="What the sprint may spend in all.")
    ] = None,
    budget_tokens: Annotated[int | None, typer.Option(metavar="N", min=1, help="The same, in tokens.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Sleep through a used-up quota or an outage.")] = False,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, help="Run up to N dispatches at once.")] = None,
    unattended: Annotated[
        bool, typer.Option("--unattended", help="Delegate Gates 1 and 2, within limits, for this run. Gate 3 is yours.")
    ] = False,
    sprints: Annotated[
        int, typer.Option(metavar="N", min=1, help="With --unattended: NAME, NAME-2, ..., each on the one before.")
    ] = 1,
    file: BacklogFile = None,
    in_plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Start or resume a sprint. Exits 3 at a gate or a blocker, and 0 once it is merged.

    On a terminal it asks at each gate, so that a whole sprint is one command.

    Example: `backlogc run s1 --points 13`
    """
    if sprints > 1 and not unattended:
        raise BacklogError("--sprints goes with --unattended", hint=f"backlogc run {name} --unattended --sprints N")
    project = here(file, in_plan)

    def at_stop(sprint: Sprint) -> bool:
        if as_json or unattended:
            return False
        say(show_stop(sprint, project))
        return can_ask() and ask(sprint)

    order = Order(Choice(tuple(epics or ()), tuple(stories or ()), points), document, plan, fork_of, quick, title)
    attendant = Attendant(remark, _announce, watching, _render, at_stop)
    means = Means(Budget(usd=budget, tokens=budget_tokens), wait, jobs)
    if unattended:
        _sum_up(run_unattended(project, name, sprints, order, means, attendant), project, as_json)
    else:
        _report(run_sprint(project, name, order, means, attendant), project, as_json)


def _report(sprint: Sprint, project: Project, as_json: bool) -> None:
    if as_json:
        say_json(_stop_facts(sprint, project))
    elif commands := next_commands(sprint, project):
        say(_what_to_type(commands))
    else:
        say("\n" + show_outlook(Outlook.of(sprint.backlog_at(sprint.target_tip()))))
    raise typer.Exit(0 if sprint.state.is_over else 3)


def _sum_up(shift: Shift, project: Project, as_json: bool) -> None:
    shown, commands = show_shift(shift, project), shift_commands(shift, project)
    if as_json:
        sprints = [_stop_facts(sprint, project) for sprint in shift.sprints]
        say_json(sprints[0] | {"shown": unpainted(shown), "next": commands, "sprints": sprints, "cost": shift.cost})
    else:
        say(shown + (f"\n{_what_to_type(commands)}" if commands else ""))
    raise typer.Exit(shift.exit_status)


def _stop_facts(sprint: Sprint, project: Project) -> dict[str, object]:
    stop = {"shown": unpainted(show_stop(sprint, project)), "report": gate_page(sprint, project)}
    return sprint_facts(sprint) | stop | {"next": next_commands(sprint, project)}


def _what_to_type(commands: list[str]) -> str:
    return "\n" + paint("What to type:", "bold") + "".join(f"\n  {each}" for each in commands)


def _announce(sprint: Sprint) -> None:
    remark(f"Sprint {sprint.name} {describe(sprint.state.start)}")


def _render(report: Report) -> bytes:
    from backlog.views.report.page import render_page  # Slow to import, and needed only at Gate 3.

    return render_page(report)
