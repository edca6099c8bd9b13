"""The tools. A method's docstring is what the model reads about it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from backlog.mcp.results import PAGE, Brief, Claimed, Next, Page, Patched, Shown, Standing, Verified, cut
from backlog.operations import claiming, finishing, linting, progress, reading
from backlog.operations.verifying import verify_contract
from backlog.project import Project
from backlog.project.discovery import nearest
from compiler.lookup import story_named
from compiler.next_work import Waiting
from compiler.to_model import story_model
from grammar.diagnostics import Diagnostic
from grammar.errors import RefusedError
from grammar.model import Status
from grammar.patch import Patch, Policy
from grammar.yaml import loading

Limit = Annotated[int, Field(ge=1, le=200)]
Offset = Annotated[int, Field(ge=0, description="How many to skip, for a later page.")]
Plan = Annotated[str | None, Field(description="Only this one of several plans.")]
Ops = Annotated[list[dict[str, Any]], Field(description='As [{"op": "set_status", "story": "US-1", "status": "done"}]')]


class Tools:
    def __init__(self, project: Project, policy: Policy) -> None:
        self._start, self.policy = project, policy
        repository = nearest(".git", project.root)
        self._top = (repository.parent if repository else project.root).resolve()

    def status(self, plan: Plan = None) -> Standing:
        """How far the work has come: stories and points, in all and for each epic in build order."""
        found, page = progress.standing(self._project(plan)), Page[progress.Progress].of
        return Standing(total=found.total, epics=page(found.epics), plans=page(found.plans))

    def next_(self, limit: Limit | None = None, points: float | None = None, plan: Plan = None) -> Next:
        """The stories to build next, each after what it needs: of the first epic, or up to a limit or some points."""
        work, backlog = progress.outlook(self._project(plan), limit, points)
        ready = [Brief.of(story_model(story_named(backlog, name))) for name in work.stories[: limit or PAGE]]
        return Next(ready=Page[Brief](total=len(work.stories), items=ready), blocked=Page[Waiting].of(work.blocked))

    def list_(
        self,
        status: Status | None = None,
        epic: str | None = None,
        owner: str | None = None,
        label: str | None = None,
        search: str | None = None,
        ready: bool = False,
        plan: Plan = None,
        limit: Limit = PAGE,
        offset: Offset = 0,
    ) -> Page[Brief]:
        """The stories that pass every filter given. `search` looks in titles and descriptions."""
        project, statuses = self._project(plan), [status] if status else []
        stories = reading.list_stories(
            project, statuses=statuses, epic=epic, search=search, ready=ready, owner=owner, label=label
        )
        return Page[Brief](total=len(stories), items=list(map(Brief.of, stories[offset : offset + limit])))

    def show(self, story: str) -> Shown:
        """One story with its whole text. Name it by its id, by PLAN/ID, or by its title."""
        found = reading.find_story(self._project(), story)
        place = found.model_dump(include={"file", "line", "depends_on"})
        return Shown(**dict(Brief.of(found)), **place, blocks=Page[str].of(found.blocks), text=cut(found.text))

    def lint(self, limit: Limit = PAGE, offset: Offset = 0) -> Page[Diagnostic]:
        """What is wrong in the backlog, errors first."""
        (linted,) = linting.lint(self._project())
        return Page[Diagnostic].of(linted.errors_first, offset, limit)

    def preview_patch(self, ops: Ops, plan: Plan = None) -> Patched:
        """The diff that apply_patch would save. It saves nothing, and runs no check."""
        return Patched.of(finishing.preview(self._project(plan), _patch(ops), self.policy), saving=False)

    def apply_patch(self, ops: Ops, plan: Plan = None) -> Patched:
        """Change the backlog, with all operations or none. Totals and counts are kept right.

        Before a story becomes done, the project's checks are run, and must pass. Tell the user what `evidence` says.
        """
        return Patched.of(finishing.apply_on_evidence(self._project(plan), _patch(ops), self.policy), saving=True)

    def claim(self, owner: str, plan: Plan = None) -> Claimed:
        """Take the next ready story that is free or this owner's, and mark it started. No one else gets the same."""
        story = claiming.claim(self._project(plan), owner).story
        return Claimed(story=Brief.of(story) if story else None)

    def verify(self, contract: str, base: str | None = None) -> Verified:
        """Run the checks of a contract file on the working tree, as `backlogc verify --strict` does.

        `base` is the revision that the work started from. It changes no story, and accepts nothing for a person.
        """
        project = self._start.anew()
        self._refuse_outside(contract, project.path_of(contract))
        return Verified.of(verify_contract(project, Path(contract), base, lambda step: None, strict=True))

    def _project(self, plan: str | None = None) -> Project:
        """A new one for each call, since a project remembers its settings and its files."""
        project = replace(self._start, plan=plan)
        self._refuse_outside(project.name_of(project.settings_file), project.settings_file)
        for name, path in project.files.items():
            self._refuse_outside(name, path)
        return project

    def _refuse_outside(self, name: str, path: Path) -> None:
        if not path.resolve().is_relative_to(self._top):
            raise RefusedError(f"{name} is outside the project", hint="start the server in the project that has it")


def _patch(ops: list[dict[str, Any]]) -> Patch:
    return loading.load(Patch, json.dumps({"ops": ops}).encode(), "ops").value
