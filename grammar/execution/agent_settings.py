"""The settings that say which agent does a stage, and what a sprint may spend."""

import shlex
from typing import Annotated

from pydantic import BeforeValidator, Field, model_validator

from grammar.execution.field_types import Command, Seconds
from grammar.execution.procedures import Procedure
from grammar.yaml.field_types import Line, OneOrMore, one_of
from grammar.yaml.loading import Written

KINDS = ("claude", "codex", "gptme", "gemini", "opencode", "acp", "command", "manual")
ROLES = ("scope", "refine", "plan", "execute", "fix", "review", "second_review")
Arguments = Annotated[tuple[str, ...], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)]
SkillName = Annotated[str, Field(pattern=r"^(\w[\w.-]*:)?\w[\w.-]*$")]
Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Prices(Written):
    """US dollars for a million tokens. Cached tokens cost as much as input, unless set apart."""

    input: Price
    output: Price
    cache_read: Price | None = None
    cache_write: Price | None = None


class AgentSettings(Written):
    """May be written as just its kind: `agent: manual`."""

    kind: Annotated[str, one_of(*KINDS)] | None = None
    command: Arguments = Field((), description="The program and its arguments.")
    model: Line | None = None
    deadline: Seconds = Field(3600, description="The seconds that one dispatch may take.")
    prices: Prices | None = Field(None, description="To estimate the cost, if the program reports only tokens.")
    skills: OneOrMore[SkillName] = Field((), description="Skills that the agent is told to use.")
    allow: OneOrMore[Command] = Field((), description="More commands that it may run, each with further arguments.")
    procedure: Procedure | None = Field(None, description="What its tool trace must show.")

    @property
    def granted(self) -> tuple[str, ...]:
        """The commands that it may run even in a stage that only reads."""
        required = self.procedure.run_once if self.procedure else None
        return (*self.allow, required) if required else self.allow

    @model_validator(mode="before")
    @classmethod
    def _from_kind(cls, data: object) -> object:
        return {"kind": data} if isinstance(data, str) else data


class Budget(Written):
    usd: float | None = Field(None, gt=0)
    tokens: int | None = Field(None, gt=0)
