"""What the runner asks of an agent program, and what it learns from one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from grammar.agents import AgentSettings
from grammar.reports import Usage


@dataclass(frozen=True)
class Call:
    """One fresh process. Its files are in `folder`; `commands` are the project's own, which it may need to run."""

    id: str
    stage: str
    settings: AgentSettings
    folder: Path
    worktree: Path
    may_write: bool
    schema: dict[str, Any]
    commands: tuple[str, ...] = ()

    @property
    def prompt(self) -> Path:
        return self.folder / "prompt.md"

    @property
    def report(self) -> Path:
        return self.folder / "report.json"

    @property
    def pid_file(self) -> Path:
        return self.folder / "pid"

    @property
    def output(self) -> Path:
        return self.folder / "stdout"

    @property
    def errors(self) -> Path:
        return self.folder / "stderr"


@dataclass(frozen=True)
class Failure:
    """Taken from the program's own error events. `until` is when a quota is renewed, in ISO 8601."""

    kind: Literal["quota", "login", "permission", "error"]
    message: str
    until: str | None = None


@dataclass(frozen=True)
class Answer:
    """`last_words` are shown to a person when there is no report. Nothing is decided from them."""

    report: bytes | None
    usage: Usage = field(default_factory=Usage)
    failure: Failure | None = None
    last_words: str = ""


class Agent(Protocol):
    def program(self, settings: AgentSettings) -> str | None:
        """The executable that must be installed; `None` if a person does the work."""

    def how_to_report(self, call: Call) -> str:
        """The sentence of the prompt that says where the report goes."""

    def command(self, call: Call) -> list[str]:
        """The command line. The prompt comes on standard input."""

    def answer(self, call: Call) -> Answer:
        """Read what the process left in the call's folder, however it ended."""
