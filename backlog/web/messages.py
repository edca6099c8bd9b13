"""What the page posts."""

from typing import Literal

from pydantic import BaseModel

from backlog.operations.editing import Op
from grammar.patch import Patch
from runner.sprint.machine.events import Gate
from runner.sprint.stages.gates import Ruling


class Edit(BaseModel):
    """`version` is that of the backlog as its author saw it."""

    version: str
    patch: Patch

    @property
    def ops(self) -> list[Op]:
        return [op.model_dump(exclude_unset=True) for op in self.patch.ops]


class Undo(BaseModel):
    step: int


class _ToSprint(BaseModel):
    sprint: str
    words: str = ""
    remember: bool = False


class Decision(_ToSprint):
    """`seen` counts the records that the journal had when the page was drawn."""

    gate: Gate
    ruling: Ruling
    waive: tuple[str, ...] = ()
    seen: int


class Answer(_ToSprint):
    blocker: str
    how: Literal["answer", "skip", "replan", "retry"] = "answer"

    @property
    def replans(self) -> bool | None:
        return {"replan": True, "retry": False}.get(self.how)
