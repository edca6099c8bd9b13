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
from backlog.shell import here
from backlog.views.commands import next_commands
from backlog.views.gates import gate_page, show_stop
from backlog.views.live import watching
from backlog.views.progress import show_outlook
from backlog.views.sprints import describe
from backlog.views.terminal import can_ask, paint, remark, say, say_json, uncoloured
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
        float | None, typer.Option(help="Take stories up to this many points.", rich_help_panel=_NEW)
    ] = None,
    document: Annotated[
        Path | None, typer.Option(help="Your own sprint document, in place of SCOPE.", rich_help_panel=_NEW)
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Your own plan, in place of all up to PLAN.", rich_help_panel=_NEW)
    ] = None,
    fork_of: Annotated[
        str | None, typer.Option("--from", help="Start from this forked sprint's branch.", rich_help_panel=_NEW)
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", min=0.01, help="What the sprint may spend in all.")
    ] = None,
    budget_tokens: Annotated[int | None, typer.Option(metavar="N", min=1, help="The same, in tokens.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Sleep through a used-up quota or an outage.")] = False,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Run up to N dispatches at once."),
    ] = None,
    file: BacklogFile = None,
    in_plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Start or resume a sprint. Exits 3 at a gate or a blocker, and 0 once it is merged.

    On a terminal it asks at each gate, so that a whole sprint is one command.

    Example: `backlogc run s1 --points 13`
    """
    project = here(file, in_plan)

    def at_stop(sprint: Sprint) -> bool:
        if as_json:
            return False
        say(show_stop(sprint, project))
        return can_ask() and ask(sprint)

    order = Order(Choice(tuple(epics or ()), tuple(stories or ()), points), document, plan, fork_of, quick, title)
    attendant = Attendant(remark, _announce, watching, _render, at_stop)
    means = Means(Budget(usd=budget, tokens=budget_tokens), wait, jobs)
    sprint = run_sprint(project, name, order, means, attendant)
    commands = next_commands(sprint, project)
    if as_json:
        stop = {"shown": uncoloured(show_stop(sprint, project)), "report": gate_page(sprint, project), "next": commands}
        say_json(sprint_facts(sprint) | stop)
    elif commands:
        say("\n" + paint("What to type:", "bold") + "".join(f"\n  {each}" for each in commands))
    else:
        say("\n" + show_outlook(Outlook.of(sprint.backlog_at(sprint.target_tip()))))
    raise typer.Exit(0 if sprint.state.is_over else 3)


def _announce(sprint: Sprint) -> None:
    remark(f"Sprint {sprint.name} {describe(sprint.state.start)}")


def _render(report: Report) -> bytes:
    from backlog.views.report.page import render_page  # Slow to import, and needed only at Gate 3.

    return render_page(report)
