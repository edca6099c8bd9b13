"""The stories of a backlog, found by any spelling of their id."""

import re
from collections import defaultdict
from functools import cached_property

from compiler.forms.candidate import ResolvedStory
from grammar.ids import id_family, id_key

_LONGEST_RANGE = 500


class Stories:
    def __init__(self, stories: list[ResolvedStory]) -> None:
        self.all = stories
        self.by_key: dict[str, list[ResolvedStory]] = defaultdict(list)
        for story in stories:
            self.by_key[id_key(story.name)].append(story)
        self.families = {id_family(story.id) for story in stories if story.id}

    @cached_property
    def position(self) -> dict[ResolvedStory, int]:
        return {story: number for number, story in enumerate(self.all)}

    @cached_property
    def lines(self) -> dict[str, set[int]]:
        """For each file, the lines that hold a story, a mention of one, or an annex to one."""
        lines: dict[str, set[int]] = defaultdict(set)
        for story in self.all:
            lines[story.span.file].update(range(story.span.line, story.end + 1))
            for annex in story.annexes:
                lines[annex.span.file].update(range(annex.span.line, annex.end + 1))
            for mention in story.mentions:
                lines[mention.span.file].add(mention.span.line)
        return lines

    @cached_property
    def _by_title(self) -> dict[str, list[ResolvedStory]]:
        titled = defaultdict(list)
        for story in self.all:
            titled[story.title.casefold()].append(story)
        return titled

    def with_id(self, name: str) -> list[ResolvedStory]:
        return [story for story in self.by_key.get(id_key(name), []) if story.id]

    def with_title(self, title: str) -> list[ResolvedStory]:
        return self._by_title.get(" ".join(title.split()).casefold(), [])

    def named(self, name: str) -> ResolvedStory | None:
        found = self.by_key.get(id_key(name))
        return found[0] if found else None

    def referred_to(self, name: str, near: str | None) -> ResolvedStory | None:
        """Also understands `003` beside `US-002`, and `TICKET-003` where the ids are bare numbers."""
        if story := self.named(name):
            return story
        if name.lstrip("#").isdigit() and near:
            return self.named(re.sub(r"\d+[a-z]?$", "", near) + name.lstrip("#"))
        if name[0].isdigit() and near:
            return self.named(id_family(near) + name)
        digits = re.search(r"\d.*", name)
        return self.named(digits[0]) if digits and id_family(name) not in self.families and "-" in name else None

    def between(self, first: ResolvedStory, last: ResolvedStory) -> list[ResolvedStory]:
        start, end = self.position[first], self.position[last]
        return self.all[start + 1 : end] if end - start < _LONGEST_RANGE else []
