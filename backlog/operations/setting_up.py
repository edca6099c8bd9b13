"""From a folder to a backlog that the other operations find."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from backlog.operations.editing import Op
from backlog.project import Project
from backlog.project.discovery import usual_files
from backlog.project.tool_files import FoundPlans, tools_at
from compiler.compilation import Compilation
from compiler.lint import lint
from compiler.next_work import is_open
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError
from grammar.settings import FILE_NAME
from grammar.yaml.dumping import yaml_text

_MOST_TRIED = 200
_FEWEST_STORIES = 3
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


class SetUpOffer(NamedTuple):
    """Something that a sprint will need and the file lacks."""

    lack: str
    command: str
    op: Op


class SetUp(NamedTuple):
    """`project` is for taking up the offers, and `created` names the files that had to be written."""

    project: Project
    created: list[str]
    backlog: Compilation
    diagnostics: list[Diagnostic]
    offers: list[SetUpOffer]

    @property
    def passed_over(self) -> list[str]:
        """The tools that have plans here which are no part of the backlog."""
        found = tools_at(self.project.root).tools
        return [tool for tool, paths in found.items() if set(paths).isdisjoint(self.project.files.values())]


def set_up(project: Project) -> SetUp:
    around = project.with_backlog(None)
    if not project.backlog and (tools := _tools(around)):
        created = _create(project, tools.top / FILE_NAME, yaml_text({"version": 1, "tools": list(tools.tools)}))
        backlog = (project := Project(project.folder)).compile()
        return SetUp(project, created, backlog, lint(backlog), list(_offers(backlog)))
    configured = next(iter(around.configured_files), None)
    path = project.backlog or configured or _likeliest(project) or Path("backlog.md")
    created = _create(project, path, _STARTER)
    backlog = project.with_backlog(path).compile()
    from_root = Path(os.path.relpath(project.path_of(path), around.root)).as_posix()
    named = {"tools": backlog.tools} if backlog.tools and len(backlog.documents) > 1 else {"backlog": from_root}
    created += _create(project, around.settings_file, yaml_text({"version": 1, **named}))
    return SetUp(project.with_backlog(path), created, backlog, lint(backlog), list(_offers(backlog)))


def _tools(project: Project) -> FoundPlans | None:
    """Those whose plans are the backlog."""
    if project.settings.tools:
        return FoundPlans(project.root, {tool: [] for tool in project.settings.tools})
    if project.settings.backlog:
        return None
    with suppress(BacklogError):
        return project.discovered if all(project.discovered.tools) else None
    return None


def _create(project: Project, path: Path, text: str) -> list[str]:
    """The file's name, if it had to be written."""
    if project.path_of(path).exists():
        return []
    project.make_folder_for(path)
    project.save(path, text.encode())
    return [project.name_of(path)]


def _likeliest(project: Project) -> Path | None:
    """A file with a usual name; else the Markdown file nearby with the most stories that have ids or points."""

    def size(path: Path) -> int:
        try:
            stories = project.with_backlog(path).compile().stories.all
        except BacklogError:
            return 0
        return sum(story.id is not None or story.points is not None for story in stories)

    folder = project.folder
    if usual := usual_files(folder):
        return max(usual, key=size)
    patterns = ("*.md", "*/*.md", "*/*/*.md")
    nearby = (path.relative_to(folder) for pattern in patterns for path in sorted(folder.glob(pattern)))
    own = (path for path in nearby if not path.parts[0].startswith((".", "node_modules")))
    best = max(islice(own, _MOST_TRIED), key=size, default=None)
    return best if best and size(best) >= _FEWEST_STORIES else None


def _offers(backlog: Compilation) -> Iterator[SetUpOffer]:
    """Beside other plans, one may be run whatever the others lack."""
    stories = [story for story in backlog.stories.all if is_open(story) and len(backlog.parts) == 1]
    if not all(story.id for story in stories):
        yield SetUpOffer("A sprint needs an id for every story.", "backlogc assign-ids", {"op": "assign_ids"})
    if not all(story.can_be_ticked for story in stories):
        op: Op = {"op": "add_field", "field": "status"}
        yield SetUpOffer("A sprint needs a place to tick every story.", "backlogc add-field status", op)
