"""One file, read: its outline, its tables, and everything in it that may be a story."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from compiler.forms.candidate import Grade, ResolvedStory
from compiler.forms.checklist import read_items
from compiler.forms.heading import raise_siblings, read_heading
from compiler.forms.table import read_rows
from compiler.markdown.blocks import Block
from compiler.markdown.source import Source
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns, read_columns
from compiler.syntax.outline import Section, read_outline
from compiler.words.lexicon import Lexicon
from grammar.model import Span

_DIRECTIVE = re.compile(r"<!--\s*backlogc:?\s*(retired|ignore-file|ignore)\b:?([^>]*?)\s*-->", re.IGNORECASE)


class Directive(NamedTuple):
    """A comment such as `<!-- backlogc: ignore wrong-total -->`. `span` is its list of names."""

    verb: str
    names: list[str]
    span: Span


@dataclass(eq=False)
class Document:
    """`columns` says how each table was read."""

    source: Source
    blocks: list[Block]
    root: Section
    columns: dict[Table, Columns] = field(default_factory=dict)
    entries: list[ResolvedStory] = field(default_factory=list)

    @cached_property
    def fenced_lines(self) -> set[int]:
        return {line for block in self.blocks if block.kind == "fence" for line in range(block.line, block.end + 1)}

    @cached_property
    def directives(self) -> list[Directive]:
        source = self.source
        if source.readable is source.spaced:
            return []
        return [
            Directive(found[1].lower(), names_in(found[2]), Span(source.name, number, *found.span(2)))
            for number, (line, readable) in enumerate(zip(source.spaced, source.readable, strict=True), 1)
            if line is not readable and number not in self.fenced_lines
            for found in _DIRECTIVE.finditer(line)
            if readable[found.start()] == " "
        ]


def names_in(directive: str) -> list[str]:
    """The ids or rules that a directive lists. `US 4` is one id."""
    return re.findall(r"(?:[A-Z]+ (?=\d))?[^\s,]+", directive)


def read_document(source: Source, blocks: list[Block], lexicon: Lexicon) -> Document:
    document = Document(source, blocks, read_outline(source, blocks, lexicon))
    document.entries = sorted(_entries_in(document.root, document, lexicon), key=lambda entry: entry.span.line)
    for entry in document.entries:
        entry.interpret(lexicon)
        _weigh_surroundings(entry, lexicon)
    return document


def _entries_in(section: Section, document: Document, lexicon: Lexicon) -> list[ResolvedStory]:
    """What is inside a story's heading is part of that story, and no entry of its own."""
    headed = list(section.children)  # Items and rows that name a group add more.
    entries = list(read_items(section, lexicon))
    for block in section.blocks:
        if block.table:
            columns = document.columns[block.table] = read_columns(block.table, lexicon)
            entries += read_rows(columns, section, lexicon)
    if not headed:
        return entries
    insides = [_entries_in(child, document, lexicon) for child in headed]
    headings = [read_heading(child, inside, lexicon) for child, inside in zip(headed, insides, strict=True)]
    raise_siblings([heading for heading in headings if heading])
    for heading, inside in zip(headings, insides, strict=True):
        if heading and heading.grade >= Grade.LIKELY:
            entries += [heading, *(entry for entry in inside if entry.span.line > heading.end)]
        else:
            entries += [heading, *inside] if heading else inside
    return entries


def _weigh_surroundings(entry: ResolvedStory, lexicon: Lexicon) -> None:
    """Risks, decisions and the definition of done look like stories, but for where they stand."""
    above = _nearest_telling(entry.section)
    if above and above.override in ("ignore", "stories"):
        wanted = above.override == "stories" and (entry.form != "heading" or entry.grade >= Grade.FAINT) and entry.title
        entry.grade, entry.why = (Grade.SURE if wanted else Grade.NONE), f'backlogc.yaml says so of "{above.text}"'
    elif entry.points is not None and entry.grade is Grade.SURE:
        return
    elif lexicon.is_term(entry.family, "aside"):
        entry.grade, entry.why = Grade.NONE, f"ids like {entry.id} do not name work"
    elif above and above.role == "aside":
        entry.grade = min(entry.grade, Grade.BARE) if entry.id and entry.grade is Grade.SURE else Grade.NONE
        entry.why = f'it stands under "{above.text}"'
    elif _is_requirement(entry, above, lexicon):
        entry.grade, entry.why = min(entry.grade, Grade.FAINT), "a requirement"


def _nearest_telling(section: Section | None) -> Section | None:
    while section and not section.override and section.role not in ("aside", "requirements", "epic"):
        section = section.parent
    return section


def _is_requirement(entry: ResolvedStory, above: Section | None, lexicon: Lexicon) -> bool:
    if "box" in entry.slots or entry.is_called_story:
        return False
    return bool(above and above.role == "requirements") or lexicon.is_term(entry.family, "requirements")
