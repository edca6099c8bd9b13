from backlog.cli.options import File, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.progress import standing
from backlog.shell import here
from backlog.views.progress import show_status
from backlog.views.terminal import answer


@command(Panel.CHECK, 2)
def status(file: File = None, plan: InPlan = None, as_json: Json = False) -> None:
    """Show the progress of each epic, in build order.

    Example: `backlogc status docs/backlog.md`
    """
    answer(standing(here(file, plan)), show_status, as_json)
