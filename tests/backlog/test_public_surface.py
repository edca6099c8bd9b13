"""What scripts and programs rely on: commands, flags, JSON fields, schemas and the Python API.

A snapshot may gain entries. One that is lost or renamed breaks somebody's script.
"""

import inspect
import json
import re
import sys
from enum import EnumType
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from typer.main import get_command

import backlog
from backlog.cli import build_app
from tests.backlog.cli.commands import run
from tests.runner.agents.replaying import replaying
from tests.runner.sprint.conftest import QUESTION, example  # noqa: F401

# A command, its arguments and its exit status. Each runs on fresh files of the writeback example.
ON_A_FILE = [
    ("lint", "drifted.md --diff", 1),
    ("lint", "- --fix", 0),
    ("lint", "absent.md", 2),
    ("status", "before.md", 0),
    ("next", "before.md", 0),
    ("next", "waiting.md", 0),
    ("list", "before.md", 0),
    ("show", "TD-002 -b before.md", 0),
    ("explain", "before.md", 0),
    ("compile", "before.md", 0),
    ("add", "Export -b before.md", 0),
    ("set", "TD-010 --points 8 -b before.md", 0),
    ("done", "TD-010 -b before.md", 0),
    ("move", "TD-010 --epic E3 -b before.md", 0),
    ("split", "TD-010 One=1 Two=2 -b before.md", 0),
    ("remove", "TD-010 -b before.md", 0),
    ("renumber", "TD-010 -b before.md", 0),
    ("add-epic", "Billing -b before.md", 0),
    ("add-field", "status -b before.md", 0),
    ("assign-ids", "-b before.md", 0),
    ("patch", "gate3.yaml -b before.md", 0),
    ("archive", "-b after.md", 0),
    ("claim", "--owner ana -b before.md", 0),
    ("board", "before.md", 0),
    ("forecast", "before.md", 0),
    ("fmt", "before.md", 0),
    ("draft", "--patch draft.yaml -b new.md", 0),
    ("diff", "after.md before.md --policy writeback", 1),
    ("report", "before.md -o report.html", 0),
    ("export", "before.md", 0),
    ("import", "tickets.csv -b before.md", 0),
    ("init", "before.md", 0),
    ("rules", "", 0),
]
MORE_FILES = {
    "waiting.md": "| ID | Story | Status |\n|---|---|---|\n| S-1 | Log in | Blocked |\n",
    "tickets.csv": "ID,Title,Points\nJ-1,Log in,many\n",
    "draft.yaml": "ops: [{op: add_epic, title: Accounts}, {op: add_story, epic: Accounts, title: Log in, points: 2}]",
}


def commands(group=None, prefix=""):
    for name, command in (group or get_command(build_app())).commands.items():
        yield prefix + name, command
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")


def choices(hint):
    if isinstance(hint, EnumType):
        return list(hint)
    return [hint] if isinstance(hint, str) else [each for inner in get_args(hint) for each in choices(inner)]


def usage(command):
    """A line for each parameter, such as `--format [text|json] = text` or `STORIES... (required)`."""
    hints = get_type_hints(command.callback) if command.callback else {}
    for parameter in command.params:
        is_option = parameter.param_type_name == "option"
        text = " ".join(parameter.opts) if is_option else parameter.name.upper()
        if values := choices(hints.get(parameter.name)):
            text += f" [{'|'.join(values)}]"
        elif is_option and not parameter.is_flag:
            text += " VALUE"
        text += "..." if parameter.multiple or parameter.nargs == -1 else ""
        text += f" = {parameter.default}" if parameter.default else ""
        yield text + (" (required)" if parameter.required else "")


def fields(value, path=""):
    """Each key in a JSON value, with the path of its object."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield path or ".", key
            yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")


def outline(*values):
    found = sorted({field for value in values for field in fields(value)})
    return "\n".join(f"{path}: {' '.join(key for _, key in keys)}" for path, keys in groupby(found, itemgetter(0)))


def test_commands_and_flags(snapshot):
    root = {"backlogc": get_command(build_app())}
    assert {name: list(usage(each)) for name, each in (root | dict(commands())).items()} == snapshot


@pytest.mark.parametrize(
    ("command", "arguments", "status"), ON_A_FILE, ids=[f"{c} {a}".strip() for c, a, _ in ON_A_FILE]
)
def test_json_about_a_file(command, arguments, status, writeback, snapshot):
    for name, text in MORE_FILES.items():
        Path(name).write_text(text)
    ran = run(command, *arguments.split(), "--json", status=status, stdin=Path("before.md").read_bytes())
    assert outline(ran.json) == snapshot


def test_json_about_a_repository(example, snapshot):  # noqa: F811
    printed = {}

    def ask(command, *arguments, status=0):
        printed.setdefault(command, []).append(run(*command.split(), *arguments, "--json", status=status).json)

    ask("doctor")
    ask("git-setup")

    contract, probe, report = (example.notes / name for name in ("contract.json", "probe.json", "report.json"))
    criteria = [{"says": "It runs", "run": f"{sys.executable} -V"}, {"says": "It reads well", "review": "Judgment"}]
    deliverables = [{"path": "page.txt", "kind": "must-change"}]
    contract.write_text(json.dumps({"deliverables": deliverables, "criteria": criteria, "scope": ["page.txt"]}))
    Path("page.txt").write_text("Hello\n")
    ask("verify", contract, "--base", "main", "--accept", "2", "--by", "Tester")
    ask("verify", contract, "--base", "main")
    Path("page.txt").rename("out-of-scope.txt")
    ask("verify", contract, "--base", "main", status=1)
    Path("out-of-scope.txt").unlink()

    procedure = {"unchanged": True}
    probe.write_text(json.dumps({"prompt": "Audit.", "agent": replaying("claude", "followed"), "procedure": procedure}))
    ask("probe", probe)

    example.configure(stages={"scope": "manual"})
    example.agent(before=f"if stage == 'EXECUTE' and once('asked'): report = {{'blocker': {QUESTION}}}")
    ask("run", "s1", status=3)
    report.write_text('{"document": "Build SL-001 and SL-002."}')
    ask("submit", report)
    for gate in ("G1", "G2"):
        ask("run", "s1", status=3)
        ask("gate", gate, "approve")
    ask("run", "s1", status=3)
    ask("resolve", "B1", "SQLite")
    ask("run", "s1", status=3)
    ask("sprint tell", "Mind the hyphens")
    for command in ("show", "log", "list", "cost", "watch"):
        ask(f"sprint {command}")
    ask("sprint drop", "SL-002")
    example.to("G3")
    example.finish()
    ask("sprint undo")
    example.to("agent", name="s2")
    ask("sprint abandon")

    assert {command: outline(*values) for command, values in printed.items()} == snapshot
    offered = {name for name, command in commands() if any("--json" in each.opts for each in command.params)}
    # `serve` never ends; its own tests read its JSON.
    assert offered == {*printed, *(command for command, _, _ in ON_A_FILE), "schema", "serve"}


def test_schemas(snapshot):
    def members(schema):
        """The values of an enumeration, or else the fields. `!` marks one that is required."""
        required = schema.get("required", ())
        names = [name + "!" * (name in required) for name in schema.get("properties", ())]
        return " ".join(schema.get("enum") or names) or schema["type"]

    # A definition's name is that of a class, which is not public.
    found = {
        kind: [members(schema), *sorted(map(members, schema.get("$defs", {}).values()))]
        for kind, schema in run("schema").json.items()
    }
    assert found == snapshot


def test_python_api(snapshot):
    def shape(thing):
        if inspect.isfunction(thing):
            return re.sub(r"\b(?:\w+\.)+", "", str(inspect.signature(thing)))
        if issubclass(thing, Exception):
            return f"{thing.__base__.__name__} with {' '.join(vars(thing('message')))}"
        return " ".join(thing.model_fields)

    assert {name: shape(getattr(backlog, name)) for name in backlog.__all__} == snapshot
