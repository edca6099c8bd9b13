from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.cli.registry import Panel, command
from backlog.views.terminal import paint, say, say_json, table
from compiler.rules import RULES
from grammar.errors import BacklogError, did_you_mean


@command(Panel.SET_UP, 3)
def rules(name: Annotated[str | None, typer.Argument(help="A rule to explain.")] = None, as_json: Json = False) -> None:
    """List the lint rules, or explain one.

    Example: `backlogc rules wrong-total`
    """
    if name and name not in RULES:
        hint = did_you_mean(name, RULES, "see them with: backlogc rules")
        raise BacklogError(f"there is no rule `{name}`", hint=hint)
    chosen = [RULES[name]] if name else list(RULES.values())
    if as_json:
        facts = [
            {"name": r.name, "severity": r.severity, "fixable": r.can_fix, "explanation": r.explanation} for r in chosen
        ]
        say_json({"rules": facts})
    elif name:
        say(f"{paint(name, 'bold')} ({chosen[0].severity}{', fixable' if chosen[0].can_fix else ''})\n")
        say(f"{chosen[0].explanation}\n")
        say(f"Switch it off with `rules: {{{name}: off}}` in backlogc.yaml,")
        say(f"or at one line with `<!-- backlogc: ignore {name} -->`.")
    else:
        say(table([[paint(r.name, "bold"), r.severity, "fixable" if r.can_fix else "", r.summary] for r in chosen]))
