"""Probes: one prompt, and the procedure that an agent must follow when it is given that prompt."""

from pydantic import Field

from grammar.execution.agent_settings import AgentSettings, SkillName
from grammar.execution.procedures import Procedure
from grammar.yaml.field_types import OneOrMore, Version
from grammar.yaml.loading import Written


class Probe(Written):
    version: Version = 1
    prompt: str = Field(min_length=1, description="What the agent is asked. It is not told the procedure.")
    skills: OneOrMore[SkillName] = Field((), description="The skills under test.")
    agent: AgentSettings | None = Field(None, description="Else the one in backlogc.yaml.")
    procedure: Procedure
