"""The settings in `backlogc.yaml`."""

from typing import Annotated

from pydantic import Field, field_validator

from grammar.commands import Command, Seconds
from grammar.values import SETTABLE, Line, OneOrMore, Version, one_of
from grammar.vocabulary import names_of
from grammar.yaml_input import MisspeltError, Written, snake_case

FILE_NAME = "backlogc.yaml"
COLUMN_ROLES = (
    "id",
    "title",
    "description",
    "points",
    "priority",
    "status",
    "depends_on",
    "epic",
    "criteria",
    "ignore",
)
HEADING_ROLES = ("epic", "story", "stories", "ignore", *SETTABLE)


class Settings(Written):
    """Every key is optional."""

    version: Version = 1
    backlog: OneOrMore[Line] = Field((), description="The backlog's files or globs, relative to this file.")
    words: dict[str, dict[str, OneOrMore[Line]]] = Field({}, description="More words, such as status: {done: [live]}.")
    columns: dict[str, Annotated[str, one_of(*COLUMN_ROLES)]] = Field({}, description="What a column or field holds.")
    headings: dict[str, Annotated[str, one_of(*HEADING_ROLES)]] = Field({}, description="What a heading stands for.")
    rules: dict[str, Annotated[str, one_of("off", "warning", "error")]] = Field({}, description="A rule's severity.")
    setup: OneOrMore[Command] = Field((), description="Commands that prepare each worktree and clean checkout.")
    deadline: Seconds = Field(1800, description="The seconds that one command may take.")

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
