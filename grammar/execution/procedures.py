"""Procedures: what an agent must do, and must leave undone, as its tool trace shows it."""

from typing import Self

from pydantic import Field, model_validator

from grammar.execution.field_types import Command
from grammar.yaml.loading import Written


class Procedure(Written):
    run_once: Command | None = Field(None, description="A command that must run exactly once.")
    nothing_else: bool = Field(False, description="No other command or edit may be attempted. Reading is free.")
    unchanged: bool = Field(False, description="The workspace must end as it began.")

    @property
    def needs_trace(self) -> bool:
        return bool(self.run_once or self.nothing_else)

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not (self.needs_trace or self.unchanged):
            raise ValueError("a procedure needs `run_once`, `nothing_else` or `unchanged`")
        return self
