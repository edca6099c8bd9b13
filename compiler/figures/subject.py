"""What a claim is about, and how sure that is."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from compiler.figures.labels import Label
from compiler.figures.story_sets import Scope


class Trust(IntEnum):
    """A guess is never written or reported. What is likely is kept right and reported; what is proven, also fixed."""

    GUESS = 0
    LIKELY = 1
    PROVEN = 2


class Subject(NamedTuple):
    """A wrong figure is held against the nearest of `scopes`. One of `others` can only make it right."""

    scopes: Sequence[Scope]
    trust: Trust
    others: Sequence[Scope] = ()
    label: Label = Label()
    by_resemblance: bool = False

    def at_most(self, trust: Trust) -> "Subject":
        return self._replace(trust=min(self.trust, trust))

    def may_also_be(self, scopes: Sequence[Scope], trust: Trust) -> "Subject":
        return self._replace(others=[*self.others, *scopes]).at_most(trust)
