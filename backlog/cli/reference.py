"""`rules` and `schema`."""

from enum import StrEnum
from typing import Annotated

import typer
from pydantic import BaseModel

from backlog.cli.options import Json
from backlog.views.terminal import paint, say, say_json, table
from compiler.rules import RULES
from grammar.errors import BacklogError, did_you_mean
from grammar.execution.contract import Contract
from grammar.execution.probes import Probe
from grammar.execution.reports import TaskPlan
from grammar.execution.traces import Trace
from grammar.model import Backlog
from grammar.patch import Patch
from grammar.settings import Settings


class Format(StrEnum):
    PATCH = "patch"
    CONFIG = "config"
    MODEL = "model"
    CONTRACT = "contract"
    PLAN = "plan"
    PROBE = "probe"
    TRACE = "trace"


_MODELS: dict[Format, type[BaseModel]] = {
    Format.PATCH: Patch,
    Format.CONFIG: Settings,
    Format.MODEL: Backlog,
    Format.CONTRACT: Contract,
    Format.PLAN: TaskPlan,
    Format.PROBE: Probe,
    Format.TRACE: Trace,
}


def rules(name: Annotated[str | None, typer.Argument(help="A rule to explain.")] = None, as_json: Json = False) -> None:
    """List the lint rules, or explain one.

    Example: `backlogc rules wrong-total`
    """
    if name and name not in RULES:
        raise BacklogError(
            f"there is no rule `{name}`", hint=did_you_mean(name, RULES, "see them with: backlogc rules")
        )
    chosen = [RULES[name]] if name else list(RULES.values())
    if as_json:
        say_json(
            {
                "rules": [
                    {"name": r.name, "severity": r.severity, "fixable": r.can_fix, "explanation": r.explanation}
                    for r in chosen
                ]
            }
        )
    elif name:
        say(f"{paint(name, 'bold')} ({chosen[0].severity}{', fixable' if chosen[0].can_fix else ''})\n")
        say(f"{chosen[0].explanation}\n")
        say(f"Switch it off with `rules: {{{name}: off}}` in backlogc.yaml,")
        say(f"or at one line with `<!-- backlogc: ignore {name} -->`.")
    else:
        say(table([[paint(r.name, "bold"), r.severity, "fixable" if r.can_fix else "", r.summary] for r in chosen]))


def schema(
    kind: Annotated[Format | None, typer.Argument(help="All of them if left out.")] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print the JSON Schema of a file format.

    Example: `backlogc schema patch > patch.schema.json`
    """
    say_json(
        _MODELS[kind].model_json_schema()
        if kind
        else {name: model.model_json_schema() for name, model in _MODELS.items()}
    )
