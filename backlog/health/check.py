"""The result of one check."""

from dataclasses import dataclass
from typing import Literal

from grammar.errors import BacklogError

Grade = Literal["ok", "note", "fault"]


@dataclass(frozen=True)
class Check:
    """Only a fault needs mending. `mend` is what to type, or to change where no command can."""

    name: str
    status: Grade
    message: str
    mend: str | None = None

    @classmethod
    def of(cls, name: str, error: BacklogError, status: Grade = "fault") -> "Check":
        return cls(name, status, str(error), error.hint or None)
