"""A file as a tree of sections, each with what its heading stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.markdown.source import Source
from compiler.syntax.headline import Headline, read_headline
from compiler.words.lexicon import Lexicon, without_asides
from grammar.model import Status
from grammar.words.vocabulary import Phrase, fold, language_of, spelling

if TYPE_CHECKING:
    from compiler.forms.candidate import ResolvedStory

Role = Literal["title", "epic", "phase", "status", "priority", "aside", "requirements", "generic", "plain"]
BOLD_LINE_LEVEL = 7
_BOLD_SENTENCE = re.compile(r"\*\*[^*]*[^*\d]\.\*\*")
_NEUTRAL = {"term.generic", "term.filler", "term.stories", "term.items", "field.priority", "field.status"}


@dataclass(slots=True, eq=False)
class Section:
    """Opened by a heading, or by a bold line, list item or table row that stands in for one."""

    source: Source
    opener: Block | None
    headline: Headline
    parent: "Section | None"
    role: Role = "plain"
    status: Status | None = None
    priority: str | None = None
    override: str | None = None
    end: int = 0
    blocks: list[Block] = field(default_factory=list)
    children: "list[Section]" = field(default_factory=list)
    stories: "list[ResolvedStory]" = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.opener.line if self.opener else 0

    @property
    def text(self) -> str:
        return plain(self.opener.text) if self.opener else ""

    def lineage(self) -> Iterator["Section"]:
        """This section, then each that encloses it."""
        section: Section | None = self
        while section:
            yield section
            section = section.parent

    def nearest(self, *roles: Role) -> "Section | None":
        section: Section | None = self
        while section and section.role not in roles:
            section = section.parent
        return section

    def walk(self) -> Iterator["Section"]:
        """This section and all inside it, in the order of the file."""
        pending = [self]
        while pending:
            yield (section := pending.pop())
            pending += section.children[::-1]

    def is_for_later(self, lexicon: Lexicon) -> bool:
        """Whether it stands under a heading such as "Future work"."""
        return any(above.role != "title" and lexicon.has_term(above.text, "later") for above in self.lineage())

    def open_child(self, opener: Block, lexicon: Lexicon) -> "Section":
        child = Section(self.source, opener, read_headline(opener.text, opener.span, lexicon), self, end=opener.end)
        _classify(child, lexicon)
        self.children.append(child)
        return child


def read_outline(source: Source, blocks: list[Block], lexicon: Lexicon) -> Section:
    current = root = Section(source, None, Headline(), None, "title")
    levels = {root: 0}
    for block in blocks:
        if level := block.level if block.kind == "heading" else _bold_line_level(block, current, lexicon):
            while levels[current] >= level and current.parent:
                current = current.parent
            current = current.open_child(block, lexicon)
            levels[current] = level
        else:
            current.blocks.append(block)
            if block.kind != "rule" and block.end > current.end:
                current.end = block.end
    _mark_title(root, levels)
    for section in reversed(levels):
        if section.children:
            section.end = max(section.end, *(child.end for child in section.children))
            _settle_board(section.children, lexicon)
    return root


def _bold_line_level(block: Block, current: Section, lexicon: Lexicon) -> int:
    """A paragraph that opens with a bold epic or story is a heading in all but name."""
    if block.kind != "text" or block.level or not block.opens or not block.text.startswith("**"):
        return 0
    under = next(s for s in current.lineage() if not s.opener or s.opener.kind == "heading")
    if under.headline.word == "story" or (under.headline.is_prefixed and under.role == "plain"):
        return 0
    headline = read_headline(block.text, block.span, lexicon)
    if not (headline.id and headline.firm and headline.title) or _BOLD_SENTENCE.match(block.text):
        return 0
    if headline.word == "epic" or lexicon.is_epic_id(headline.id):
        return BOLD_LINE_LEVEL if block.text.count("**") == 2 and block.text.rstrip(":").endswith("**") else 0
    is_story = headline.word == "story" or (not headline.word and headline.is_prefixed)
    return BOLD_LINE_LEVEL + 1 if is_story and not lexicon.is_term(fold(headline.id)[0], "aside") else 0


def _classify(section: Section, lexicon: Lexicon) -> None:
    headline = section.headline
    if lexicon.headings:
        names = (section.text, without_asides(section.text), headline.title, headline.id or "")
        section.override = next(filter(None, (lexicon.headings.get(fold(name)) for name in names if name)), None)
    if section.override:
        roles: dict[str, Role] = {"epic": "epic", "ignore": "aside", "story": "plain", "stories": "plain"}
        section.role = roles.get(section.override, "status")
        section.status = Status(section.override) if section.role == "status" else None
    elif headline.word == "epic" or (headline.id and lexicon.is_epic_id(headline.id)):
        section.role = "epic"
    elif headline.word == "phase":
        section.role = "aside" if not headline.firm and is_aside(headline.title, lexicon) else "phase"
    elif headline.word != "story" and (headline.word or not headline.is_prefixed):
        _classify_by_words(section, lexicon)


def _classify_by_words(section: Section, lexicon: Lexicon) -> None:
    headline = section.headline
    title = without_asides(plain(headline.title))
    lead = re.split(r"\s[-–—]\s|[:/]", title)[0]
    phrases = [phrase for phrase in lexicon.words.split(title) if not phrase.text.isdigit()]
    telling = [phrase for phrase in phrases if not _NEUTRAL.intersection(phrase.meanings)]
    levels = [phrase.name("priority") for phrase in telling]
    statuses = [lexicon.named_status(phrase.text) for phrase in telling]
    if is_aside(title, lexicon):
        section.role = "aside"
    elif levels and levels[0] and len(telling[0].text) > 1 and (all(levels) or _names_priority(lead, lexicon)):
        section.role, section.priority = "priority", _priority_words(title, telling[0].text)
    elif statuses and all(statuses):
        section.role, section.status = "status", statuses[0]
    elif not telling:
        section.role = "generic"
    elif lexicon.has_term(title, "requirements"):
        section.role = "requirements"
    if section.role == "generic" and "status" in headline.slots:
        section.role, section.status = "status", lexicon.status(headline.slots["status"].text)
    section.status = section.status or _set_aside_as(title, lexicon)


def _set_aside_as(title: str, lexicon: Lexicon) -> Status | None:
    """The status of "Deferred to phase 2" and of "Rejected ideas", but not of "Duplicate detection"."""
    first, *rest = lexicon.words.split(title)[:2] or [Phrase("", ())]
    status = lexicon.named_status(first.text)
    is_known = all(phrase.meanings for phrase in rest)
    return status if status is Status.PARKED or (status is Status.DROPPED and is_known) else None


def _names_priority(text: str, lexicon: Lexicon) -> bool:
    phrases = lexicon.words.split(text)
    return all(phrase.name("priority") or _NEUTRAL.intersection(phrase.meanings) for phrase in phrases) or (
        "field.priority" in lexicon.words.found_in(text)
    )


def _priority_words(title: str, folded: str) -> str:
    """The words of `title` that fold to this phrase."""
    words = title.split()
    runs = (" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words)))
    return next((run.strip(":-–— ") for run in runs if " ".join(fold(run)) == folded), folded)


def is_aside(title: str, lexicon: Lexicon) -> bool:
    """Whether a heading or label starts or ends with a word such as "risks" or "definition of done"."""
    phrases = [phrase for phrase in lexicon.words.split(without_asides(title)) if not phrase.text.isdigit()]
    # "Notes editor" is a feature.
    names_a_thing = len(phrases) > 1 and " " not in phrases[0].text and not phrases[1].meanings
    ends = phrases[-1:] if names_a_thing else phrases[:1] + phrases[-1:]
    return any("term.aside" in phrase.meanings for phrase in ends)


def _mark_title(root: Section, levels: dict[Section, int]) -> None:
    """A top heading that is alone, or that says "backlog", names the file and groups nothing."""
    tops = [section for section in root.children if levels[section] == 1]
    if not tops or tops[0].role == "epic" or tops[0].override:
        return
    first = tops[0]
    groups_nothing = first.role in ("aside", "requirements", "generic") or not first.children
    if len(tops) == 1 or (groups_nothing and first.role != "status"):
        first.role, first.status, first.priority = "title", None, None


def _settle_board(siblings: list[Section], lexicon: Lexicon) -> None:
    """Words such as "Testing" and "Backlog" are statuses only among other columns of a board."""
    columns = [section for section in siblings if section.role == "status"]
    if not columns:
        return
    for section in siblings:
        if section.role == "generic" and (status := lexicon.named_status(without_asides(section.headline.title))):
            section.role, section.status = "status", status
            columns.append(section)
    rivals = sum(section.role in ("plain", "epic", "phase") for section in siblings)
    if len({section.status for section in columns}) > 1 and len(columns) >= min(rivals, 3):
        return
    for section in columns:
        title = without_asides(section.headline.title)
        plainly = fold(title) == fold(spelling(f"status.{section.status}", language_of([title])))
        if section.status in (Status.TODO, Status.WIP) and not plainly and not section.override:
            section.role, section.status = "generic" if section.status is Status.TODO else "plain", None
