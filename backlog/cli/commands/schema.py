from typing import Annotated, Literal

import typer
from pydantic import BaseModel

from backlog.cli.options import AlwaysJson
from backlog.cli.registry import Panel, command
from backlog.views.terminal import say_json
from grammar.execution.contract import Contract
from grammar.execution.probes import Probe
from grammar.execution.reports import TaskPlan
from grammar.execution.traces import Trace
from grammar.model import Backlog
from grammar.patch import Patch
from grammar.settings import Settings

Format = Literal["patch", "config", "model", "contract", "plan", "probe", "trace"]
_MODELS: dict[Format, type[BaseModel]] = {
    "patch": Patch,
    "config": Settings,
    "model": Backlog,
    "contract": Contract,
    "plan": TaskPlan,
    "probe": Probe,
    "trace": Trace,
}


@command(Panel.SET_UP, 4)
def schema(
    kind: Annotated[Format | None, typer.Argument(help="All of them if left out.")] = None,
    as_json: AlwaysJson = True,
) -> None:
    """Print the JSON Schema of a file format.

    Example: `backlogc schema patch > patch.schema.json`
    """
    if kind:
        say_json(_MODELS[kind].model_json_schema())
    else:
        say_json({name: model.model_json_schema() for name, model in _MODELS.items()})
