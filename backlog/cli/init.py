"""`init`."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.edit import edit
from backlog.cli.options import File, Json
from backlog.project import Project, configured_paths, find_settings, shown, usual_files
from backlog.views.diagnostics import show_tally
from backlog.views.terminal import can_ask, count, say, say_json
from compiler.compilation import Compilation
from compiler.lint import lint
from compiler.plan import is_open
from grammar.errors import BacklogError
from grammar.model import total_points
from grammar.settings import FILE_NAME
from grammar.yaml_output import yaml_text
from writer import disk

_FORMS = {"table": "table rows", "heading": "headings", "checklist": "list items"}
_STARTER = """\
# Backlog

## Summary, in build order

| # | Epic | Points |
|---|---|---|
| E1 | First steps | 3 |

**Total: 3 pts.**

## E1 — First steps (3 pts)

| ID | Story | Points | Priority | Status | Depends on |
|---|---|---|---|---|---|
| S-001 | Say in the README what this project is for. | 1 | Must | To do | - |
| S-002 | One command runs the tests. | 2 | Must | To do | S-001 |
"""


def init(
    file: File = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Add the ids and the status field that a sprint needs.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find the backlog, or write a small starter; say what was understood; and write backlogc.yaml.

    Example: `backlogc init docs/plan.md`
    """
    root, settings = find_settings(Path.cwd())
    path = file or next(iter(configured_paths(root, settings)), None) or _likeliest() or Path("backlog.md")
    created = [] if path.exists() else [shown(path)]
    if created:
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.save({path: _STARTER.encode()})
    backlog = Project.find(path).compile()
    if not (root / FILE_NAME).exists():
        disk.save(
            {
                root / FILE_NAME: yaml_text(
                    {"version": 1, "backlog": Path(os.path.relpath(path, root)).as_posix()}
                ).encode()
            }
        )
        created.append(shown(root / FILE_NAME))
    offers = _offers(backlog)
    if not as_json:
        say("".join(f"Wrote {name}.\n" for name in created) + _understood(backlog))
    for command, (lack, op) in list(offers.items()):
        if yes or (can_ask() and not as_json and typer.confirm(f"{lack} Add it now?", default=False, err=True)):
            edit([op], path, quiet=as_json)
            del offers[command]
        elif not as_json:
            say(f"{lack} To add it: {command}")
    if as_json:
        say_json(
            {
                "backlog": list(backlog.documents),
                "created": created,
                "stories": len(backlog.stories.all),
                "offers": list(offers),
            }
        )


def _likeliest() -> Path | None:
    """A file with a usual name; else the Markdown file nearby with the most stories that have ids or points."""
    nearby = [
        path
        for pattern in ("*.md", "*/*.md", "*/*/*.md")
        for path in sorted(Path().glob(pattern))
        if path.parts[0] != "node_modules"
    ]
    usual = usual_files(Path.cwd())
    sizes = {
        path: _size(path) for path in usual or [path for path in nearby if not path.parts[0].startswith(".")][:200]
    }
    best = max(sizes, key=sizes.__getitem__, default=None)
    return best if best and (usual or sizes[best] > 2) else None


def _size(path: Path) -> int:
    try:
        return sum(
            story.id is not None or story.points is not None for story in Project.find(path).compile().stories.all
        )
    except BacklogError:
        return 0


def _understood(backlog: Compilation) -> str:
    model = backlog.model
    forms = " and ".join(_FORMS[form] for form in dict.fromkeys(story.form for story in model.stories))
    size = f"{count(len(model.stories), 'story', 'stories')} as {forms}" if forms else "no stories"
    epics, points = count(len(model.epics), "epic"), count(total_points(model.stories), "point")
    lines = [f"{', '.join(model.files)}: {size}, {epics}, {points}."]
    if statuses := Counter(story.status or "without a status" for story in model.stories):
        lines.append("Statuses: " + ", ".join(f"{number} {status}" for status, number in statuses.most_common()) + ".")
    lines.append("Lint: " + show_tally(lint(backlog), len(model.stories)))
    return "\n".join([*lines, "If that is not right, `backlogc explain` shows how each line was read."])


def _offers(backlog: Compilation) -> dict[str, tuple[str, dict[str, object]]]:
    """What a sprint will need and the file lacks, by the command that adds it."""
    offers: dict[str, tuple[str, dict[str, object]]] = {}
    stories = [story for story in backlog.stories.all if is_open(story)]
    if any(not story.id for story in stories):
        offers["backlogc assign-ids"] = "A sprint needs an id for every story.", {"op": "assign_ids"}
    if any(not story.can_be_ticked for story in stories):
        offers["backlogc add-field status"] = (
            "A sprint needs a place to tick every story.",
            {"op": "add_field", "field": "status"},
        )
    return offers
