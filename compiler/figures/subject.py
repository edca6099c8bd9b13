"""What a claim is about, and how sure that is."""

from dataclasses import dataclass, field
from enum import IntEnum

from compiler.figures.labels import Label
from compiler.figures.story_sets import Scope


class Trust(IntEnum):
    """A guess is kept right if it is right. What is likely is also reported, and what is certain also fixed."""

    GUESS = 0
    LIKELY = 1
    CERTAIN = 2


@dataclass(slots=True)
class Subject:
    """A wrong figure is held against the nearest of `scopes`. One of `others` can only make it right."""

    scopes: list[Scope]
    trust: Trust
    others: list[Scope] = field(default_factory=list)
    label: Label = field(default_factory=Label)
    by_resemblance: bool = False

    def at_most(self, trust: Trust) -> "Subject":
        self.trust = min(self.trust, trust)
        return self

    def may_also_be(self, scopes: list[Scope], trust: Trust) -> None:
        self.others += scopes
        self.at_most(trust)
