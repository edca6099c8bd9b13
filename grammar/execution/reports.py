"""What each stage of a sprint hands back. A report is data; chat text is never parsed."""

from typing import Annotated

from pydantic import ConfigDict, Field

from grammar.execution.contract import Contract
from grammar.execution.field_types import Command, RepositoryPath
from grammar.patch import AddCriterion, AddDependency, AddEpic, AddNote, AddStory, SetPoints, SetStatus, Split
from grammar.yaml.field_types import Line, OneOrMore, Points, Version, one_of
from grammar.yaml.loading import Written

SEVERITIES = ("Critical", "Important", "Minor")


class Usage(Written):
    """What one dispatch cost. What is not known is `None`, never zero."""

    input_tokens: int | None = Field(None, ge=0)
    output_tokens: int | None = Field(None, ge=0)
    cache_read_tokens: int | None = Field(None, ge=0)
    cache_write_tokens: int | None = Field(None, ge=0)
    usd: float | None = Field(None, ge=0, allow_inf_nan=False)
    estimated: bool = Field(False, description="Whether `usd` was worked out from prices, and not reported.")


class Question(Written):
    """What only a person can decide."""

    question: Line
    options: tuple[Line, ...] = Field(min_length=2)
    recommendation: Line


class ScopeReport(Written):
    document: str = Field(description="The sprint document, in Markdown.")


class Observation(Written):
    says: Line
    cites: OneOrMore[Line] = Field((), description="Where the source shows it, each as path:line or path:first-last.")
    stories: OneOrMore[Line] = Field((), description="The stories that it bears on; all of them if left out.")


RefineOperation = SetPoints | Split | AddStory | AddCriterion | AddDependency | AddNote | SetStatus


class RefineReport(Written):
    summary: Line
    observations: tuple[Observation, ...] = Field((), description="What the source shows that bears on the stories.")
    assumptions: tuple[Line, ...] = Field((), description="What was inferred, and from what.")
    ops: tuple[Annotated[RefineOperation, Field(discriminator="op")], ...] = Field(
        (), description="The patch to the backlog."
    )


class Coverage(Written):
    item: Line = Field(description="A story's criterion, such as S-1#2, or an amendment, such as A1.")
    criterion: int = Field(ge=1, description="The criterion of this task's contract that checks it, counting from 1.")


class Task(Written):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]{0,30}$")]
    title: Line
    stories: OneOrMore[Line] = Field(min_length=1)
    instructions: str = Field(description="All that someone who has seen nothing else needs to do the task.")
    after: OneOrMore[Line] = Field((), description="The earlier tasks that this one builds on.")
    contract: Contract
    covers: tuple[Coverage, ...] = ()

    @property
    def declared(self) -> list[str]:
        """The paths and globs that this task may change."""
        return [*(each.path for each in self.contract.deliverables), *(self.contract.scope or ())]

    @property
    def commands(self) -> list[str]:
        """All that its contract runs."""
        contract = self.contract
        generators = [command for each in contract.deliverables for command in (each.run, each.check)]
        return [*contract.commands, *filter(None, [*(each.run for each in contract.criteria), *generators])]


class TaskPlan(Written):
    model_config = ConfigDict(title="Plan")

    version: Version = 1
    tasks: tuple[Task, ...] = Field(min_length=1)
    ran: tuple[Line, ...] = Field((), description="Commands that the planner ran, each with its outcome.")


class ExecuteReport(Written):
    summary: Line
    doubts: OneOrMore[Line] = Field((), description="Each shortcut, guess or thing left undone, for the reviewers.")


class FixReport(Written):
    cause: Line
    steps: tuple[Line, ...] = Field(min_length=1, description="The smallest changes that remove the cause.")


class ReviewFinding(Written):
    severity: Annotated[str, one_of(*SEVERITIES)]
    title: Line = Field(description="The fault, in under ten words.")
    file: RepositoryPath
    line: int | None = Field(None, ge=1)
    symptom: Line = Field(description="What goes wrong, as a user or caller would see it.")
    reproduction: Line = Field(description="The input or steps that show it.")
    check: Command | None = Field(None, description="A command that fails now, and passes once this is fixed.")
    points: Points = Field(None, description="An estimate of the fix.")

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class ReviewReport(Written):
    summary: Line
    findings: tuple[ReviewFinding, ...]


class DraftedStory(AddStory):
    source: Line = Field(description="The lines of the brief that ask for it, as name:line or name:first-last.")


class DraftReport(Written):
    summary: Line
    ops: tuple[Annotated[AddEpic | DraftedStory, Field(discriminator="op")], ...] = Field(min_length=1)
