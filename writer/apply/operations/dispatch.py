"""One function for each kind of operation."""

from functools import singledispatch

from grammar import patch
from grammar.model import Frozen
from writer.apply.draft import Draft


class Outcome(Frozen):
    """What one operation came to. `changed` is false if it was already so."""

    changed: bool
    says: str
    id: str | None = None


@singledispatch
def apply(op: patch.Operation, draft: Draft) -> Outcome:
    raise NotImplementedError(op)
