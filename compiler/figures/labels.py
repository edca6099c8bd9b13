"""The words that may stand around a figure: labels, units, statuses, and names from this backlog."""

import re
from functools import cache
from typing import Any, NamedTuple

from compiler.figures.story_sets import Scopes
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.words.lexicon import Lexicon
from grammar.model import Measure
from grammar.words.vocabulary import Phrase, fold

_FLAGS = {
    "term.total": "is_total",
    "term.history": "is_history",
    "term.remaining": "is_remaining",
    "term.except": "has_exception",
    "field.estimate": "is_estimate",
    "term.of": "has_of",
    "term.about": "is_hedged",
}
_MEASURES: dict[str, Measure] = {
    "term.points": "points",
    "term.stories": "stories",
    "term.items": "stories",
    "term.epics": "epics",
}
_EMPTY = {"term.filler", "term.value", "field.count", "field.priority"}
_GENERAL = {"term.summary", "field.status", "field.progress"}
_SIGN = re.compile(r"[$€£¥₽₩₹@×°§]")


class Label(NamedTuple):
    """What some words say. `unknown` are those that say none of this; `has_title` is of a word of the epics' titles."""

    measure: Measure | None = None
    unit: Phrase | None = None
    status: Phrase | None = None
    priority: str | None = None
    epics: tuple[ResolvedEpic, ...] = ()
    stories: tuple[ResolvedStory, ...] = ()
    has_title: bool = False
    is_total: bool = False
    is_remaining: bool = False
    is_general: bool = False
    is_progress: bool = False
    is_estimate: bool = False
    is_hedged: bool = False
    is_history: bool = False
    has_exception: bool = False
    has_of: bool = False
    unknown: tuple[str, ...] = ()

    @property
    def parses(self) -> bool:
        return not (self.unknown or self.is_history or self.has_exception)

    @property
    def retells_a_title(self) -> bool:
        """Whether its unknown words stand beside an epic's id and some of its title, and so say the same."""
        return self.has_title and not (self.is_history or self.has_exception)

    @property
    def is_of_stories(self) -> bool:
        """Points and stories can be nothing else. Items and tasks can."""
        return self.unit is not None and (self.measure == "points" or "term.stories" in self.unit.meanings)

    @property
    def names_a_part(self) -> bool:
        return bool(self.status or self.priority)

    @property
    def names_a_figure(self) -> bool:
        return any((self.measure, self.status, self.is_general, self.is_total, self.is_remaining, self.is_estimate))

    def joined(self, other: "Label") -> "Label":
        """What both say; where they differ, this one."""
        return Label._make(mine or theirs for mine, theirs in zip(self, other, strict=True))


class Labels:
    def __init__(self, scopes: Scopes, lexicon: Lexicon) -> None:
        self.lexicon, self._scopes = lexicon, scopes
        self.read = cache(self._read)

    def _read(self, text: str) -> Label:
        stories, text = self._scopes.take_stories(text)
        epics, text = self._scopes.take_epics(text)
        words, titles = f" {' '.join(fold(text))} ", [fold(epic.title) for epic in epics[:1] + epics[-1:]]
        has_title = False
        for title in (f" {' '.join(title)} " for title in titles):
            has_title, words = has_title or title in words, words.replace(title, " ", 1)
        said: dict[str, Any] = {"epics": tuple(epics), "stories": tuple(stories), "has_title": has_title}
        unknown = _SIGN.findall(text)
        phrases = self.lexicon.words.split(words)
        for phrase in phrases:
            if measure := _measure_of(phrase):
                # "Epic points" are points, and "points per story" are a rate.
                is_rate = said.get("measure") == "points" and measure == "stories"
                said |= (
                    {"is_history": is_rate} if said.get("measure") == "points" else {"measure": measure, "unit": phrase}
                )
            elif any(phrase.text in title for title in titles) and "term.total" not in phrase.meanings:
                said["has_title"] |= len(phrase.text) > 3 or not phrase.text.isascii()
            elif epics and "term.range" in phrase.meanings:
                continue
            elif (meaning := self._meaning(phrase, len(phrases) == 1)) is None:
                unknown.append(phrase.text)
            else:
                said = meaning | said
        return Label(**said, unknown=tuple(unknown))

    def _meaning(self, phrase: Phrase, is_alone: bool) -> dict[str, object] | None:
        meanings = set(phrase.meanings)
        if "term.planned" in meanings and phrase.text not in self._scopes.status_words:
            return {"is_history": True}
        if flag := next((flag for meaning, flag in _FLAGS.items() if meaning in meanings), None):
            return {flag: True}
        if self.lexicon.named_status(phrase.text) and (is_alone or not meanings & _EMPTY):
            return {"status": phrase}
        if phrase.name("priority") and (len(phrase.text) > 1 or is_alone or not phrase.text.isascii()):
            return {"priority": phrase.name("priority")}
        if meanings & _GENERAL:
            is_progress = "field.progress" in meanings and phrase.text != "%"
            return {"is_general": True} | ({"is_progress": True} if is_progress else {})
        return {} if meanings & _EMPTY else None


def _measure_of(phrase: Phrase) -> Measure | None:
    return next((measure for meaning, measure in _MEASURES.items() if meaning in phrase.meanings), None)
