"""The settings that say which agent does a stage, and what a sprint may spend."""

import shlex
from typing import Annotated

from pydantic import BeforeValidator, Field, model_validator

from grammar.commands import Seconds
from grammar.values import Line, one_of
from grammar.yaml_input import Written

KINDS = ("command", "manual")
ROLES = ("scope", "refine", "plan", "execute", "fix", "review", "second_review")
Arguments = Annotated[tuple[str, ...], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)]


class AgentSettings(Written):
    """May be written as just its kind: `agent: manual`."""

    kind: Annotated[str, one_of(*KINDS)] | None = None
    command: Arguments = Field((), description="The program and its arguments.")
    model: Line | None = None
    deadline: Seconds = Field(3600, description="The seconds that one dispatch may take.")

    @model_validator(mode="before")
    @classmethod
    def _from_kind(cls, data: object) -> object:
        return {"kind": data} if isinstance(data, str) else data


class Budget(Written):
    usd: float | None = Field(None, gt=0)
    tokens: int | None = Field(None, gt=0)
