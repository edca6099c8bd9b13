"""`init`: from a folder to a backlog that the other commands find."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from backlog.cli.edit import edit
from backlog.cli.options import File, Json
from backlog.project import Project, configured_paths, find_settings, shown, usual_files
from backlog.views.diagnostics import show_counts
from backlog.views.terminal import can_ask, say, say_json
from compiler.compilation import Compilation
from compiler.lint import lint
from compiler.next_work import is_open
from grammar.errors import BacklogError
from grammar.model import total_points
from grammar.settings import FILE_NAME
from grammar.text.wording import count
from grammar.yaml.dumping import yaml_text
from writer import disk

_MOST_TRIED = 200
_FEWEST_STORIES = 3
_FORMS = {"table": "table rows", "heading": "headings", "checklist": "list items"}
_STARTER = """\
# Backlog

## Summary, in build order

| # | Epic | Points |
|---|---|---|
| E1 | First steps | 3 |
| E2 | First release | 3 |

**Total: 6 pts.**

## E1 — First steps (3 pts)

| ID | Story | Points | Priority | Status | Depends on |
|---|---|---|---|---|---|
| S-001 | Say in the README what this project is for. | 1 | Must | To do | - |
| S-002 | One command runs the tests. | 2 | Must | To do | S-001 |

## E2 — First release (3 pts)

| ID | Story | Points | Priority | Status | Depends on |
|---|---|---|---|---|---|
| S-003 | A newcomer can install it. | 3 | Should | To do | S-002 |
"""


class Offer(NamedTuple):
    """Something that a sprint will need and the file lacks."""

    lack: str
    command: str
    op: dict[str, object]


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
    created = _create(path, _STARTER)
    backlog = Project.find(path).compile()
    config = yaml_text({"version": 1, "backlog": Path(os.path.relpath(path, root)).as_posix()})
    created += _create(root / FILE_NAME, config)
    if not as_json:
        say("".join(f"Wrote {name}.\n" for name in created) + _understood(backlog))
    declined = []
    for offer in _offers(backlog):
        if yes or (can_ask() and not as_json and typer.confirm(f"{offer.lack} Add it now?", err=True)):
            edit([offer.op], path, quiet=as_json)
            continue
        declined.append(offer.command)
        if not as_json:
            say(f"{offer.lack} To add it: {offer.command}")
    if as_json:
        files, stories = list(backlog.documents), len(backlog.stories.all)
        say_json({"backlog": files, "created": created, "stories": stories, "offers": declined})


def _create(path: Path, text: str) -> list[str]:
    """The file's name, if it had to be written."""
    if path.exists():
        return []
    path.parent.mkdir(parents=True, exist_ok=True)
    disk.save({path: text.encode()})
    return [shown(path)]


def _likeliest() -> Path | None:
    """A file with a usual name; else the Markdown file nearby with the most stories that have ids or points."""
    if usual := usual_files(Path.cwd()):
        return max(usual, key=_size)
    nearby = (path for pattern in ("*.md", "*/*.md", "*/*/*.md") for path in sorted(Path().glob(pattern)))
    own = (path for path in nearby if not path.parts[0].startswith((".", "node_modules")))
    best = max(islice(own, _MOST_TRIED), key=_size, default=None)
    return best if best and _size(best) >= _FEWEST_STORIES else None


def _size(path: Path) -> int:
    try:
        stories = Project.find(path).compile().stories.all
    except BacklogError:
        return 0
    return sum(story.id is not None or story.points is not None for story in stories)


def _understood(backlog: Compilation) -> str:
    model = backlog.model
    forms = " and ".join(_FORMS[form] for form in dict.fromkeys(story.form for story in model.stories))
    size = f"{count(len(model.stories), 'story', 'stories')} as {forms}" if forms else "no stories"
    epics, points = count(len(model.epics), "epic"), count(total_points(model.stories), "point")
    lines = [f"{', '.join(model.files)}: {size}, {epics}, {points}."]
    if statuses := Counter(story.status or "without a status" for story in model.stories):
        lines.append("Statuses: " + ", ".join(f"{number} {status}" for status, number in statuses.most_common()) + ".")
    lines.append("Lint: " + show_counts(lint(backlog), len(model.stories)))
    return "\n".join([*lines, "If that is not right, `backlogc explain` shows how each line was read."])


def _offers(backlog: Compilation) -> Iterator[Offer]:
    stories = list(filter(is_open, backlog.stories.all))
    if not all(story.id for story in stories):
        yield Offer("A sprint needs an id for every story.", "backlogc assign-ids", {"op": "assign_ids"})
    if not all(story.can_be_ticked for story in stories):
        op: dict[str, object] = {"op": "add_field", "field": "status"}
        yield Offer("A sprint needs a place to tick every story.", "backlogc add-field status", op)
