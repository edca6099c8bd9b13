from backlog.cli.options import AlwaysJson, File, InPlan
from backlog.cli.registry import Panel, command
from backlog.shell import here
from backlog.views.terminal import say_json


@command(Panel.CHECK, 9)
def compile_(file: File = None, plan: InPlan = None, as_json: AlwaysJson = True) -> None:
    """Print the model as JSON, whatever lint would say.

    Example: `backlogc compile docs/backlog.md | jq '.stories[].id'`
    """
    say_json(here(file, plan).compile().model)
