"""What the words around a figure say about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from compiler.figures.numbers import measure_of
from compiler.words.lexicon import Lexicon
from grammar.model import Measure
from grammar.words.vocabulary import Phrase

_EMPTY = {"term.filler", "term.of", "term.about", "term.generic", "field.count", "field.priority", "field.id"}
_GENERAL = {"term.summary", "field.status", "field.progress"}


@dataclass(slots=True)
class Label:
    """`unknown` are the words that are none of the rest; they may name a group."""

    measure: Measure | None = None
    unit: Phrase | None = None
    status: Phrase | None = None
    priority: str | None = None
    is_total: bool = False
    is_remaining: bool = False
    is_general: bool = False
    is_progress: bool = False
    is_estimate: bool = False
    is_history: bool = False
    has_exception: bool = False
    unknown: list[str] = field(default_factory=list)

    @property
    def names_a_part(self) -> bool:
        return bool(self.status or self.priority)

    @property
    def names_a_figure(self) -> bool:
        return any((self.measure, self.status, self.is_general, self.is_total, self.is_remaining, self.is_estimate))


def read_label(phrases: Sequence[Phrase], lexicon: Lexicon) -> Label:
    label = Label()
    for phrase in phrases:
        meanings = set(phrase.meanings)
        if measure := measure_of(phrase):
            # In "Epic points" and "Story points", the last unit is the measure.
            label.measure, label.unit = ("points", label.unit) if label.measure == "points" else (measure, phrase)
        elif "term.total" in meanings:
            label.is_total = True
        elif "term.history" in meanings or ("term.time" in meanings and len(phrase.text) > 1):
            label.is_history = True
        elif "term.remaining" in meanings:
            label.is_remaining = True
        elif "term.except" in meanings:
            label.has_exception = True
        elif "field.estimate" in meanings:
            label.is_estimate = True
        elif lexicon.named_status(phrase.text) and (len(phrases) == 1 or not meanings & _EMPTY):
            label.status = label.status or phrase
        elif phrase.name("priority") and (len(phrase.text) > 1 or len(phrases) == 1 or not phrase.text.isascii()):
            label.priority = label.priority or phrase.name("priority")
        elif meanings & _GENERAL:
            label.is_general = True
            label.is_progress |= "field.progress" in meanings and phrase.text != "%"
        elif not meanings & _EMPTY:
            label.unknown.append(phrase.text)
    return label
