"""Contracts: what must be true of a repository for a piece of work to be done."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from grammar.execution.field_types import Command, RepositoryPath, Seconds
from grammar.yaml.field_types import Line, OneOrMore, Version, one_of
from grammar.yaml.loading import Written

FINDINGS = (
    "secret",
    "conflict-marker",
    "out-of-scope",
    "possible-secret",
    "debug-output",
    "dependencies",
    "generated-file",
    "test-deleted",
    "test-skipped",
    "settings",
    "test-changed",
    "large-file",
)


class Deliverable(Written):
    """A path, judged by its final state. `*`, `?` and `**` make it a glob; brackets are literal."""

    path: RepositoryPath
    kind: Annotated[str, one_of("must-exist", "must-change", "must-delete", "generated")] = "must-exist"
    type: Annotated[str, one_of("file", "folder", "directory", "dir", "symlink")] | None = Field(
        None, description="A file, unless the path ends in a slash."
    )
    non_empty: bool = False
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")] | None = None
    run: Command | None = Field(None, description="Generates the path anew; the result must be the same.")
    check: Command | None = Field(None, alias="validate", description="Validates a generated path.")

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/") or self.type in ("folder", "directory", "dir")

    @model_validator(mode="after")
    def _commands_fit_the_kind(self) -> Self:
        if (self.kind == "generated") != bool(self.run or self.check):
            raise ValueError("a `generated` deliverable needs `run` or `validate`, and no other kind takes them")
        return self


class Criterion(Written):
    """A statement, with the command that tests it or the reason why only a person can."""

    says: Line
    id: Line | None = None
    run: Command | None = None
    review: Line | None = Field(None, description="Why this needs a person's judgment.")
    property: bool = Field(False, description="Passes only if a generator is seen to try `inputs` inputs.")
    inputs: int = Field(100, ge=2)
    junit: RepositoryPath | None = Field(None, description="The JUnit XML file that the command writes.")
    deadline: Seconds | None = None

    @model_validator(mode="after")
    def _can_be_decided(self) -> Self:
        if not self.run and (self.property or not self.review):
            raise ValueError("a criterion needs `run`, or `review` with a reason; a property needs `run`")
        return self


class Waiver(Written):
    """Accepts findings of one kind at a path or glob."""

    finding: Annotated[str, one_of(*FINDINGS)]
    path: RepositoryPath
    reason: Line


class Contract(Written):
    version: Version = 1
    base: Line | None = Field(None, description="The revision that the work started from; `--base` outranks it.")
    deliverables: tuple[Deliverable, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    commands: OneOrMore[Command] = Field((), description="Must all succeed.")
    scope: OneOrMore[RepositoryPath] | None = Field(None, description="Globs; nothing else may change.")
    refactor: bool = Field(False, description="Behaviour must not change, so it is the base's tests that count.")
    changes_tests: OneOrMore[RepositoryPath] = Field((), description="Globs of existing tests that it means to change.")
    waivers: tuple[Waiver, ...] = ()
    deadline: Seconds | None = Field(None, description="For each command; else that of backlogc.yaml.")
