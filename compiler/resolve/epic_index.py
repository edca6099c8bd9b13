"""The epics of a backlog in the order of the document, found by any spelling of id or title."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from compiler.markdown.inline import plain
from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.headline import read_name
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon, without_asides
from grammar.ids import id_key


class Epics:
    def __init__(self, epics: Iterable[ResolvedEpic], ids_by_title: Mapping[str, str], lexicon: Lexicon) -> None:
        self.all, self._ids_by_title, self._lexicon = list(epics), ids_by_title, lexicon
        self._by_key = {lexicon.epic_key(epic.id): epic for epic in self.all}

    def replaced_by(self, epics: Iterable[ResolvedEpic]) -> "Epics":
        """Newer versions of the same epics."""
        return Epics(epics, self._ids_by_title, self._lexicon)

    @cached_property
    def of_section(self) -> dict[Section, ResolvedEpic]:
        return {section: epic for epic in self.all for section in epic.sections}

    def with_id(self, name: str) -> ResolvedEpic | None:
        return self._by_key.get(self._lexicon.epic_key(name))

    def with_title(self, title: str) -> ResolvedEpic | None:
        name = self._ids_by_title.get(id_key(title), self._ids_by_title.get(id_key(without_asides(title))))
        return None if name is None else self.with_id(name)

    def named(self, text: str) -> ResolvedEpic | None:
        """The epic that a cell or label names, as `E1`, `Epic 1: Accounts` or `Accounts`."""
        headline = read_name(text, self._lexicon)
        by_id = self.with_id(headline.id) if headline.id else None
        by_title = self.with_title(plain(headline.title)) if headline.title else None
        return (by_title or by_id if headline.is_ordinal else by_id or by_title) or self.with_id(plain(text))

    def between(self, first: ResolvedEpic, last: ResolvedEpic) -> list[ResolvedEpic]:
        return self.all[self._positions[first] + 1 : self._positions[last]]

    @cached_property
    def _positions(self) -> dict[ResolvedEpic, int]:
        return {epic: number for number, epic in enumerate(self.all)}
