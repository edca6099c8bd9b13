"""What the runner asks of an agent program, and what it learns from one."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from grammar.execution.traces import Trace
from runner.agents.streams import json_object


def _in_folder(name: str) -> cached_property[Path]:
    return cached_property(lambda call: call.folder / name)


@dataclass(frozen=True)
class Call:
    """One fresh process. Its files are in `folder`; `commands` are the project's own, which it may need to run.

    `paths` are the globs of the files that it is meant to change.
    """

    id: str
    stage: str
    settings: AgentSettings
    folder: Path
    worktree: Path
    may_write: bool
    schema: dict[str, Any]
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()

    prompt = _in_folder("prompt.md")
    brief = _in_folder("brief.json")
    report = _in_folder("report.json")
    pid_file = _in_folder("pid")
    status_file = _in_folder("status")
    output = _in_folder("stdout")
    errors = _in_folder("stderr")
    trace = _in_folder("trace.json")

    def exit_status(self) -> int | None:
        """Unknown while the process runs, and if backlogc was killed before its end."""
        try:
            return int(self.status_file.read_text())
        except (OSError, ValueError):
            return None


@dataclass(frozen=True)
class Invocation:
    """How to start a program. `files` are written first."""

    command: list[str]
    env: dict[str, str]
    files: dict[Path, str] = field(default_factory=dict)
    prompt_on_stdin: bool = True


@dataclass(frozen=True)
class Failure:
    """Taken from the program's own error events. `until` is when a quota is renewed, in ISO 8601.

    `remedy` tells a person what to do about a failure that is not the agent's own.
    """

    kind: Literal["outage", "quota", "login", "billing", "model", "environment", "permission", "error"]
    message: str
    until: str | None = None
    remedy: str = ""

    @property
    def is_agents_own(self) -> bool:
        return self.kind in ("permission", "error")

    @property
    def is_passing(self) -> bool:
        """Whether the same call may well succeed in a few seconds."""
        return self.kind == "outage"

    def __str__(self) -> str:
        return f"{self.message} until {self.until}" if self.until else self.message


@dataclass(frozen=True)
class Answer:
    """There is a `report` only if the program finished. `last_words` are for a person; nothing is decided from them."""

    report: bytes | None
    usage: Usage = field(default_factory=Usage)
    failure: Failure | None = None
    last_words: str = ""
    trace: Trace | None = None

    @property
    def excuse(self) -> Failure | None:
        """Why the agent could not work at all, which says nothing about its work."""
        return self.failure if self.failure and not self.failure.is_agents_own else None

    @property
    def has_report(self) -> bool:
        """A whole one, and not a file that is still being written."""
        return bool(json_object(self.report or b""))


class Agent(Protocol):
    """`install` is the command that installs the program. With `loads_skills`, it can load a skill by its name.

    With `needs_prices`, it never reports money, so that only `prices` can tell what it has spent.
    Once it has reported, it is ended after a silence of `seconds_to_exit`.
    """

    install: str
    keeps_trace: bool
    loads_skills: bool
    needs_prices: bool
    seconds_to_exit: float

    @property
    def program(self) -> str | None:
        """The executable, unless the settings name another; `None` if a person does the work."""

    def skill_files(self, name: str, project: Path) -> list[Path]:
        """The places where a skill of this name may be. The first that exists is the one."""

    def how_to_report(self, call: Call) -> str:
        """The sentence of the prompt that says where the report goes."""

    def refusal(self, settings: AgentSettings, command: str, project: Path) -> str | None:
        """Why the program would refuse a command though backlogc grants it, and what to do about that."""

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        """The program with the least permission that the call needs."""

    def answer(self, call: Call) -> Answer:
        """Read what the process left in the call's folder, however it ended."""


def folders_to_read(agent: Agent, call: Call) -> list[Path]:
    """A diff too long for the prompt, and a skill's own files, lie outside the worktree."""
    skills = [file for name in call.settings.skills for file in agent.skill_files(name, call.worktree)]
    return [call.folder, *(file.parent for file in skills if file.is_file())]
