"""The settings in `backlogc.yaml`."""

from typing import Annotated

from pydantic import Field, field_validator

from grammar.execution.agent_settings import ROLES, AgentSettings, Budget
from grammar.execution.field_types import Command, RepositoryPath, Seconds
from grammar.fields import FIELDS
from grammar.words.vocabulary import names_of
from grammar.yaml.field_types import SETTABLE, Codec, Line, OneOrMore, Version, one_of
from grammar.yaml.loading import MisspeltError, Written
from grammar.yaml.nodes import snake_case

FILE_NAME = "backlogc.yaml"
COLUMN_ROLES = (*(field.role for field in FIELDS), "ignore")
HEADING_ROLES = ("epic", "story", "stories", "ignore", *SETTABLE)


class Settings(Written):
    """Every key is optional."""

    version: Version = 1
    backlog: OneOrMore[Line] = Field((), description="The backlog's files or globs, relative to this file.")
    tools: OneOrMore[Line] = Field((), description="The tools whose plans are the backlog, such as Kiro.")
    encoding: Codec | None = Field(None, description="The encoding of the backlog's files, where the guess is wrong.")
    stories: OneOrMore[Line] = Field((), description="The shapes of the stories, as `backlogc explain` spells them.")
    words: dict[str, dict[str, OneOrMore[Line]]] = Field({}, description="More words, such as status: {done: [live]}.")
    columns: dict[str, Annotated[str, one_of(*COLUMN_ROLES)]] = Field({}, description="What a column or field holds.")
    headings: dict[str, Annotated[str, one_of(*HEADING_ROLES)]] = Field({}, description="What a heading stands for.")
    rules: dict[str, Annotated[str, one_of("off", "warning", "error")]] = Field({}, description="A rule's severity.")
    setup: OneOrMore[Command] = Field((), description="Commands that prepare each worktree and clean checkout.")
    setup_inputs: OneOrMore[RepositoryPath] = Field(
        (), description="Globs of files whose change makes a sprint run `setup` again, as a package manifest's does."
    )
    copied: OneOrMore[RepositoryPath] = Field(
        (), alias="copy", description="Ignored files, such as .env, to bring into each worktree and clean checkout."
    )
    challenge: bool = Field(False, description="Whether a sprint mutates its changed lines before REVIEW.")
    challenge_budget: Seconds = Field(120, description="The time for trying mutants.")
    deadline: Seconds = Field(1800, description="The seconds that one command may take.")
    checks: OneOrMore[Command] = Field((), description="Commands that every task of a sprint must pass.")
    agent: AgentSettings | None = Field(None, description="The program that does a sprint's stages.")
    stages: dict[Annotated[str, one_of(*ROLES)], AgentSettings] = Field({}, description="What differs for one stage.")
    attempts: int = Field(3, ge=1, description="The tries at one piece of work before a person is asked.")
    jobs: int = Field(1, ge=1, description="How many dispatches may run at once.")
    unattended_growth: float = Field(
        0.5, ge=0, allow_inf_nan=False, description="The share by which REFINE may grow a sprint that is unattended."
    )
    budget: Budget = Field(
        default_factory=Budget.model_construct, description="No agent is called once a sprint has spent this."
    )
    promote: Annotated[str, one_of("merge", "branch", "pull-request")] = Field(
        "merge", description="`branch` or `pull-request` for a protected main."
    )
    notify: Command | None = Field(None, description="A command that hears when a run waits or ends.")
    records: RepositoryPath = Field("docs/sprints", description="Where each sprint's documents are committed.")
    prompts: RepositoryPath | None = Field(None, description="A folder of templates that replace the built-in ones.")

    def agent_for(self, role: str) -> AgentSettings:
        """The second reviewer is like the first, and a fix specification is written as a plan is, unless set apart."""
        layers = [
            self.agent,
            self.stages.get({"second_review": "review", "fix": "plan"}.get(role, "")),
            self.stages.get(role),
        ]
        agent = AgentSettings()
        for layer in filter(None, layers):
            # One program's model and arguments mean nothing to another.
            inherited = agent if layer.kind in (None, agent.kind) else AgentSettings(deadline=agent.deadline)
            agent = inherited.model_copy(update={name: getattr(layer, name) for name in layer.model_fields_set})
        return agent

    @field_validator("words")
    @classmethod
    def _known_meanings(cls, words: dict[str, dict[str, tuple[str, ...]]]) -> dict[str, dict[str, tuple[str, ...]]]:
        kinds = ["status", "priority", "field", "term"]
        words = {snake_case(kind): {snake_case(k): v for k, v in names.items()} for kind, names in words.items()}
        for kind, names in words.items():
            if kind not in kinds:
                raise MisspeltError(f"unknown kind of word `{kind}`", kind, kinds)
            for name in names.keys() - names_of(kind):
                raise MisspeltError(f"unknown {kind} `{name}`", name, names_of(kind))
        return words

    @field_validator("rules")
    @classmethod
    def _rule_names(cls, rules: dict[str, str]) -> dict[str, str]:
        return {snake_case(name).replace("_", "-"): level for name, level in rules.items()}


# Not validated, because building the validator costs more than linting a small backlog.
DEFAULTS = Settings.model_construct()
