"""The stories of a backlog, found by any spelling of their id, or by where they stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import PurePath
from typing import Generic, NamedTuple, TypeVar

from compiler.forms.candidate import Candidate
from compiler.syntax.handles import without_handles
from compiler.syntax.line_ends import without_task_signs
from compiler.syntax.outline import Section
from grammar.ids import id_family, id_key, natural_key, with_plain_hyphens
from grammar.model import Status

S = TypeVar("S", bound=Candidate)
T = TypeVar("T", bound=Candidate)
_LONGEST_RANGE = 500


class Shelf(NamedTuple):
    """The plan that a file is, and the status that its folder gives its stories."""

    plan: str | None = None
    status: Status | None = None

    @property
    def is_archived(self) -> bool:
        return self.status is not None


_NO_SHELF = Shelf()


class Stories(Generic[S]):
    def __init__(
        self,
        stories: list[S],
        shelves: Mapping[str, Shelf] | None = None,
        twins: Mapping[Section, Section] | None = None,
    ) -> None:
        self.all, self.shelves, self._twins = stories, shelves or {}, twins or {}

    def replaced_by(self, stories: list[T]) -> "Stories[T]":
        """Newer versions of the same stories."""
        return Stories(stories, self.shelves, self._twins)

    def home_of(self, story: S) -> Section:
        """Its section; for an archived story, the one that it came from."""
        return self._twins.get(story.section, story.section)

    @cached_property
    def by_key(self) -> dict[str, list[S]]:
        named = defaultdict(list)
        for story in self.all:
            named[id_key(story.name)].append(story)
        return named

    @cached_property
    def families(self) -> set[str]:
        return {id_family(story.id) for story in self.all if story.id}

    @cached_property
    def live_families(self) -> set[str]:
        return {id_family(story.id) for story in self.all if story.id and not self._shelf(story).is_archived}

    @cached_property
    def _by_section(self) -> dict[Section, list[S]]:
        return self._held(attrgetter("section"))

    @cached_property
    def _by_home(self) -> dict[Section, list[S]]:
        return self._held(self.home_of) if self._twins else self._by_section

    def _held(self, section_of: Callable[[S], Section]) -> dict[Section, list[S]]:
        held: dict[Section, list[S]] = defaultdict(list)
        for section, stories in groupby(self.all, key=section_of):
            run = list(stories)
            for above in section.lineage():
                held[above] += run
        return held

    @cached_property
    def position(self) -> dict[S, int]:
        return {story: number for number, story in enumerate(self.all)}

    @cached_property
    def _by_title(self) -> dict[str, list[S]]:
        titled = defaultdict(list)
        for story in self.all:
            for key in title_keys(story.title):
                titled[key].append(story)
        return titled

    def under(self, section: Section) -> Sequence[S]:
        """Those of its subsections too."""
        return self._by_section.get(section, ())

    def counted_under(self, section: Section) -> Sequence[S]:
        """With those that were archived from there."""
        return self._by_home.get(section, ())

    def with_id(self, name: str) -> list[S]:
        return [story for story in self.by_key.get(id_key(name), []) if story.id]

    def with_title(self, title: str) -> list[S]:
        found = self._by_title.get(key := title_key(title), [])
        return [story for story in found if title_key(story.title) == key] or found

    def meant_by(self, name: str) -> list[S]:
        """By id, else by title, else by place."""
        return self.live(self.with_id(name) or self.with_title(name) or self.with_place(name))

    def live(self, namesakes: list[S]) -> list[S]:
        """An archived story is no rival to one that is not."""
        return [story for story in namesakes if not self._shelf(story).is_archived] or namesakes

    def _shelf(self, story: S) -> Shelf:
        return self.shelves.get(story.span.file, _NO_SHELF)

    def _plan_names(self, story: S) -> tuple[str, ...]:
        plan = self._shelf(story).plan
        return (plan, *_names_of(story.span.file)) if plan else _names_of(story.span.file)

    def with_place(self, name: str) -> list[S]:
        """Those that `PLAN/ID`, `PLAN/TITLE` or `FILE:LINE` means, or an id with the word before it: `Task 2`."""
        if place := re.fullmatch(r"(.+):(\d{1,9})", name):
            at = (story for story in self.all if story.span.line == int(place[2]))
            if found := [story for story in at if PurePath(story.span.file) == PurePath(place[1])]:
                return found
        word, _, identifier = name.rpartition(" ")
        if word and (found := [story for story in self.with_id(identifier) if _is_called(word, story)]):
            return found
        cuts = ((name[: slash.start()], name[slash.end() :]) for slash in re.finditer("/", name))
        return [
            story
            for plan, rest in cuts
            for story in self.with_id(rest) or self.with_title(rest) or self.with_place(rest)
            if plan in self._plan_names(story)
        ]

    def sole_name(self, story: S) -> str:
        """The plainest name that means this story and no other."""
        if self.live(self.by_key[id_key(story.name)]) == [story]:
            return story.name
        plans = self._plan_names(story) if len(self.of_file) > 1 else ()
        names = (story.name, *(f"{plan}/{story.name}" for plan in plans), story.title)
        return next((name for name in names if self.meant_by(name) == [story]), "{}:{}".format(*story.span.place))

    @cached_property
    def of_file(self) -> dict[str, list[S]]:
        return {file: list(stories) for file, stories in groupby(self.all, key=attrgetter("span.file"))}

    def seen_from(self, file: str) -> "Stories[S]":
        """Without the stories of other files whose names this file has too."""
        if len(self.of_file) < 2 or len(self.by_key) == len(self.all) or len(self.of_file) == len(self.all):
            return self
        own = {id_key(story.name) for story in self.of_file.get(file, ())}
        return Stories([story for story in self.all if story.span.file == file or id_key(story.name) not in own])

    def named(self, name: str) -> S | None:
        found = self.by_key.get(id_key(name))
        return (self.live(found) if len(found) > 1 else found)[0] if found else None

    def referred_to(self, name: str, near: str | None) -> S | None:
        """Also understands `003` beside `US-002`, and `TICKET-003` where the ids are bare numbers."""
        if story := self.named(name):
            return story
        if name.lstrip("#").isdigit() and near:
            return self.named(re.sub(r"\d+[A-Za-z]?$", "", near) + name.lstrip("#"))
        if name[0].isdigit() and near:
            return self.named(id_family(near) + name)
        digits = re.search(r"\d.*", name) if "-" in with_plain_hyphens(name) else None
        return self.named(digits[0]) if digits and id_family(name) not in self.families else None

    def keyed(self, name: str, near: str | None) -> S | None:
        """For a value that can only be an id. It may have the prefix that the backlog's ids once had."""
        number = re.fullmatch(r"[A-Za-z]*-?(\d[\d.]*)", name)
        renamed = self.named(id_family(near) + number[1]) if number and near else None
        return self.named(name) or (renamed if id_family(name) not in self.live_families else None)

    def between(self, first: S, last: S) -> list[S]:
        """By place, or by number once stories have left their places for an archive."""
        if self._twins and first.id and last.id:
            low, high = natural_key(first.id), natural_key(last.id)
            alike = (each for each in self.all if each.id and each.family == first.family)
            inside = (each for each in alike if low < natural_key(each.name) < high)
            return sorted(inside, key=lambda each: natural_key(each.name))
        start, end = self.position[first], self.position[last]
        return self.all[start + 1 : end] if end - start < _LONGEST_RANGE else []


def _is_called(word: str, story: Candidate) -> bool:
    before = story.section.source.text(story.span._replace(end=story.slots["id"].span.start))
    return (
        before.casefold().rstrip().endswith(word.casefold())
        and story.headline is not None
        and bool(story.headline.word)
    )


def title_key(title: str) -> str:
    return without_task_signs(" ".join(title.split())).casefold()


def title_keys(title: str) -> set[str]:
    """A title also goes without the owners and labels at its end."""
    return {title_key(title), without_handles(title_key(title))}


@cache
def _names_of(file: str) -> tuple[str, ...]:
    """A plan goes by its file's stem, its folder, or else its whole path."""
    path = PurePath(file)
    return tuple(filter(None, (path.stem, path.parent.name, path.as_posix())))


def in_commonest_form(stories: Sequence[S]) -> list[S]:
    """In a mixed file, the odd story out is a poor model for a new one."""
    forms = Counter(story.form for story in reversed(stories))
    commonest = max(forms, key=forms.__getitem__, default=None)
    return [story for story in stories if story.form == commonest]
