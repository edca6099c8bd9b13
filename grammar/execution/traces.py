"""What an agent did with its tools, in the same terms for every program. This is the format of `trace.json`."""

from typing import Literal

from grammar.model import Frozen

Kind = Literal["command", "edit", "read", "other"]
Outcome = Literal["ran", "denied", "unfinished"]


class Step(Frozen):
    """One use of a tool. `subject` is the command or the path. A command that failed still ran."""

    kind: Kind
    tool: str
    subject: str
    outcome: Outcome

    def __str__(self) -> str:
        subject = " ".join(self.subject.split())[:200]
        return f"`{subject}`" if self.kind == "command" else f"{self.tool} {subject}".strip()


class Trace(Frozen):
    version: Literal[1] = 1
    steps: tuple[Step, ...]

    @property
    def denied(self) -> list[Step]:
        return [step for step in self.steps if step.outcome == "denied"]
