"""The sets of stories that a figure could be about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from string import ascii_lowercase

from compiler.forms.read_file import Document
from compiler.markdown.inline import plain
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon, label_of, without_asides
from grammar.ids import ANY_ID, HYPHENS, id_key
from grammar.words.vocabulary import fold

_RANGE = re.compile(r"\s*(?:\.\.\.?|…|[-–—→~])\s*")
_REFERENCE = re.compile(rf"(?<![A-Za-z\d])(?:[A-Z]+[{HYPHENS}])*[A-Za-z]*#?\d+(?:\.\d+)*[A-Za-z]?(?![A-Za-z\d])")
_PRIORITY_CODE = re.compile(r"\bP\d\b")
_MOST_GUESSES = 200
EVERYTHING, LISTED = "the backlog", "the stories listed here"


@dataclass(slots=True, eq=False)
class Scope:
    """`name` is shown to the user, and finds the same scope again after an edit."""

    name: str
    stories: Sequence[ResolvedStory]
    epics: int = 0

    @classmethod
    def listing(cls, stories: Sequence[ResolvedStory]) -> "Scope":
        return cls(LISTED, list(dict.fromkeys(stories)))


def _scope_of_epics(*epics: ResolvedEpic) -> Scope:
    first, last = (f"epic {epic.id}" if epic.id[0].isdigit() else epic.id for epic in (epics[0], epics[-1]))
    name = {1: first, 2: f"{first}, {last}"}.get(len(epics), f"{first} to {last}")
    return Scope(name, [story for epic in epics for story in epic.stories], len(epics))


class Scopes:
    def __init__(
        self,
        documents: list[Document],
        stories: Stories[ResolvedStory],
        epics: Epics,
        retired: set[str],
        lexicon: Lexicon,
    ) -> None:
        self._stories, self.epics, self._lexicon = stories, epics, lexicon
        self._retired = retired
        self.under = stories.counted_under
        self._sections = [section for document in documents for section in document.root.walk() if self.under(section)]
        self.everything = Scope(EVERYTHING, stories.all, len(epics.all))
        # One object for each scope, so that each is added up once.
        self.of_section = cache(self._of_section)
        self.of_batch = cache(self._of_batch)
        self.mentioned_in = cache(self._listed_in)
        self.ranked = cache(self._ranked)
        self._of_epics = cache(_scope_of_epics)
        self._resembling = cache(self._guess)
        self._by_batch: dict[object, list[ResolvedStory]] = defaultdict(list)
        self._mentioned_in: dict[Section, list[ResolvedStory]] = defaultdict(list)
        for story in stories.all:
            self._by_batch[story.batch].append(story)
            if (home := stories.home_of(story)) is not story.section:
                for batch in [block.table for block in home.blocks if block.table and story.header][:1]:
                    self._by_batch[batch].append(story)
            for mention in story.mentions:
                self._by_batch[mention.batch].append(story)
                self._mentioned_in[mention.section].append(story)

    def of_epics(self, epics: list[ResolvedEpic]) -> Scope:
        return self._of_epics(*epics)

    def is_group(self, section: Section) -> bool:
        """Whether the section has stories, or is an epic that has none yet."""
        return bool(self.under(section)) or section in self.epics.of_section

    def _of_section(self, section: Section) -> Scope:
        if epic := self.epics.of_section.get(section):
            if len(epic.sections) == 1 or not self.under(section):
                return self.of_epics([epic])
        elif section.role == "title" and len(self.under(section)) == len(self.everything.stories):
            return self.everything
        title = without_asides(plain(section.headline.title)).strip()
        epics = {story.epic for story in self.under(section) if story.epic}
        return Scope(f'"{title or section.headline.id or section.source.name}"', self.under(section), len(epics))

    def _together(self, sections: list[Section]) -> list[ResolvedStory]:
        return list(dict.fromkeys(story for section in sections for story in self.under(section)))

    def _of_batch(self, batch: object) -> Scope | None:
        return Scope("this table", self._by_batch[batch]) if batch in self._by_batch else None

    def _listed_in(self, section: Section) -> Scope | None:
        """The stories that a section lists without defining them: as items or rows, or on a line of ids."""
        lines = (block.text.rpartition(":") for block in section.blocks[:50] if block.kind in ("text", "item"))
        ids = (self.take_stories(value) for label, _, value in lines if self._lexicon.has_term(label, "stories"))
        named = self._mentioned_in.get(section) or [each for found, rest in ids if not fold(rest) for each in found]
        return Scope.listing(named) if named else None

    def take_stories(self, text: str) -> tuple[list[ResolvedStory], str]:
        """The stories that `text` lists by id, as in `US-1, US-4 to US-9` or `US-001, 005-008`, and its other words."""
        found: list[ResolvedStory] = []
        rest, position, last = [], 0, None
        for reference in _REFERENCE.finditer(text):
            gap, name = text[position : reference.start()], reference[0]
            is_bare = not name[0].isalpha() and "." not in name and "#" not in name
            continues = last is not None and self._continues_list(gap)
            if (continues or not is_bare) and (named := self._with_id(name, last)) is not None:
                if found and named and self._is_range(gap):
                    found += self._stories.between(found[-1], named[0])
                rest.append("" if continues else gap)
                found, position, last = found + named, reference.end(), name if name[0].isalpha() else last or name
        return found, " ".join([*rest, text[position:]])

    def _with_id(self, name: str, near: str | None) -> list[ResolvedStory] | None:
        """The id of a story that was split stands for its parts, and that of a removed one for nothing."""
        story = self._stories.referred_to(name, near) if name[0].isdigit() else self._stories.named(name)
        if story := story or self._by_ending.get(name):
            return [story] if story.id else None
        if id_key(name) not in self._retired:
            return None
        return list(filter(None, (self._stories.named(name + letter) for letter in ascii_lowercase)))

    def take_epics(self, text: str) -> tuple[list[ResolvedEpic], str]:
        """The epics that `text` names by id, as in `E1–E8`, `Epics 1-3` or `Sprint 2`, and its other words."""
        found: list[ResolvedEpic] = []
        rest, position, word = [], 0, ""
        for reference in _REFERENCE.finditer(text):
            gap, name = text[position : reference.start()], reference[0]
            before = re.search(r"([^\W\d]+)[ :]*$", gap)
            if not (continues := found and self._continues_list(gap)):
                word = before[1] if before else ""
            if epic := self._epic(word, name):
                if found and self._is_range(gap):
                    found += self.epics.between(found[-1], epic)
                has_word = before and (name[0].isdigit() or self._lexicon.is_term(word, "epic"))
                rest.append("" if continues else gap[: before.start()] if before and has_word else gap)
                found, position = [*found, epic], reference.end()
        return list(dict.fromkeys(found)), " ".join([*rest, text[position:]])

    @cached_property
    def status_words(self) -> set[str]:
        """The file's own words for its statuses: those of the stories, and of a board's columns."""
        columns = (section.headline.title for section in self._sections if section.role == "status")
        return {story.status_label for story in self._stories.all} | set(map(label_of, columns))

    def titled(self, name: str) -> Scope | None:
        """The one epic or section with this title."""
        if epic := self.epics.with_title(name):
            return self.of_epics([epic])
        sections = self._by_title.get(fold(without_asides(name)), [])
        return self.of_section(sections[0]) if len(sections) == 1 else None

    def resembling(self, words: Iterable[str]) -> list[Scope]:
        """Guesses for a name that is no title: sections that have its words, and ids that do."""
        return list(self._resembling(*words))

    def _guess(self, *words: str) -> list[Scope]:
        wanted = set(words)
        if not wanted:
            return []
        sections = [section for section, title in self._titles[:_MOST_GUESSES] if wanted <= title]
        together = self._together(sections)
        by_id = [story for story, parts in self._id_words if wanted <= parts]
        name = " ".join(words)
        guesses = [Scope(f'"{name}"', together), Scope(f"ids with {name}", by_id), *map(self.of_section, sections[:20])]
        return [scope for scope in guesses if scope.stories]

    def first_epics(self) -> list[Scope]:
        """The first two epics, the first three, and so on: what "MVP" tends to mean."""
        return [self.of_epics(self.epics.all[:count]) for count in range(1, min(len(self.epics.all), 20))]

    @cached_property
    def main_parts(self) -> list[Scope]:
        """What a total may leave out in silence: stories outside the epics, of another form, or without an id."""
        stories = self._stories.all
        form = Counter(story.form for story in stories).most_common(1)[0][0]
        parts = {
            "the epics": [story for story in stories if story.epic],
            f"the stories in {form.name} form": [story for story in stories if story.form == form],
            "the stories with ids": [story for story in stories if story.id],
            "the user stories": [story for story in stories if self._lexicon.is_term(story.family, "stories")],
        }
        return [Scope(name, part, len(self.epics.all)) for name, part in parts.items() if 0 < len(part) < len(stories)]

    def _ranked(self, level: str) -> list[Scope]:
        """The stories under the headings of this priority. In "High (P0)", the code or the word may be meant."""
        headings = [(section, _PRIORITY_CODE.search(section.text)) for section in self._sections if section.priority]
        by_code = [section for section, code in headings if code and self._lexicon.priority(code[0]) == level]
        by_word = [section for section, _ in headings if self._lexicon.priority(section.priority or "") == level]
        scopes = (
            [Scope(f"headings coded {level}", self._together(by_code))] if any(code for _, code in headings) else []
        )
        return scopes + ([Scope(f'"{by_word[0].priority}"', self._together(by_word))] if by_word else [])

    def _epic(self, word: str, name: str) -> ResolvedEpic | None:
        with_id, is_term = self.epics.with_id, self._lexicon.is_term
        if name[0].isalpha() or is_term(word, "epic") or is_term(word, "epics"):
            return with_id(name)
        return (with_id(f"{word} {name}") or with_id(f"{word.removesuffix('s')} {name}")) if word else None

    def _continues_list(self, gap: str) -> bool:
        return gap.strip() in ("", ",", "+", "&", "/") or self._is_range(gap) or self._lexicon.is_term(gap, "filler")

    def _is_range(self, gap: str) -> bool:
        return bool(_RANGE.fullmatch(gap)) or self._lexicon.is_term(gap, "range")

    @cached_property
    def _by_ending(self) -> dict[str, ResolvedStory]:
        """`FUN-001` for `US-CRM-FUN-001`."""
        return {
            "-".join(story.id.split("-")[-2:]): story
            for story in self._stories.all
            if story.id and story.id.count("-") > 1
        }

    @cached_property
    def _titles(self) -> list[tuple[Section, set[str]]]:
        return [(section, set(fold(section.text))) for section in self._sections if section.role != "title"]

    @cached_property
    def _id_words(self) -> list[tuple[ResolvedStory, set[str]]]:
        return [
            (story, set(fold(story.id))) for story in self._stories.all[:2000] if story.id and ANY_ID.match(story.id)
        ]

    @cached_property
    def _by_title(self) -> dict[tuple[str, ...], list[Section]]:
        titled = defaultdict(list)
        for section in self._sections:
            if section.role in ("plain", "phase", "requirements", "epic"):
                spellings = {fold(without_asides(text)) for text in (section.text, section.headline.title)}
                for spelling in filter(None, spellings):
                    titled[spelling].append(section)
        return titled
