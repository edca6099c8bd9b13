"""One file, read: its outline, its tables, and everything in it that may be a story."""

import re
from dataclasses import dataclass, field

from compiler.blocks import Block
from compiler.entries import Entry, Grade
from compiler.lexicon import Lexicon
from compiler.outline import Section, read_outline
from compiler.readers.checklist import read_items
from compiler.readers.columns import Columns, read_columns
from compiler.readers.heading import raise_siblings, read_heading
from compiler.readers.table import read_rows
from compiler.source import Source
from compiler.tables import Table
from grammar.model import Span

_DIRECTIVE = re.compile(r"<!--\s*backlogc:?\s*(retired|ignore-file|ignore)\b:?([^>]*?)\s*-->", re.IGNORECASE)


@dataclass(frozen=True)
class Directive:
    """A comment such as `<!-- backlogc: ignore wrong-total -->`. `span` is its list of names."""

    verb: str
    names: list[str]
    span: Span


@dataclass(eq=False)
class Document:
    source: Source
    blocks: list[Block]
    root: Section
    directives: list[Directive]
    columns: dict[Table, Columns] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)


def read_document(source: Source, blocks: list[Block], lexicon: Lexicon) -> Document:
    document = Document(source, blocks, read_outline(source, blocks, lexicon), _directives(source, blocks))
    document.entries = sorted(_entries_in(document.root, document, lexicon), key=lambda entry: entry.span.line)
    for entry in document.entries:
        entry.interpret(lexicon)
        _weigh_surroundings(entry, lexicon)
    return document


def _entries_in(section: Section, document: Document, lexicon: Lexicon) -> list[Entry]:
    """What is inside a story's heading is part of that story, and no entry of its own."""
    headed = list(section.children)
    entries = list(read_items(section, lexicon))
    for block in section.blocks:
        if block.table:
            columns = document.columns[block.table] = read_columns(block.table, lexicon)
            entries += read_rows(columns, section, lexicon)
    insides = [_entries_in(child, document, lexicon) for child in headed]
    headings = [read_heading(child, inside, lexicon) for child, inside in zip(headed, insides, strict=True)]
    raise_siblings([heading for heading in headings if heading])
    for heading, inside in zip(headings, insides, strict=True):
        if heading and heading.grade >= Grade.LIKELY:
            entries += [heading, *(entry for entry in inside if entry.span.line > heading.end)]
        else:
            entries += [heading, *inside] if heading else inside
    return entries


def _weigh_surroundings(entry: Entry, lexicon: Lexicon) -> None:
    """Risks, decisions and the definition of done look like stories, but for where they stand."""
    above = next(
        (s for s in entry.section.lineage() if s.override or s.role in ("aside", "requirements", "epic")), None
    )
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


def _is_requirement(entry: Entry, above: Section | None, lexicon: Lexicon) -> bool:
    if "box" in entry.slots or entry.is_called_story:
        return False
    return bool(above and above.role == "requirements") or lexicon.is_term(entry.family, "requirements")


def _directives(source: Source, blocks: list[Block]) -> list[Directive]:
    if source.readable is source.spaced:
        return []
    fenced = {line for block in blocks if block.kind == "fence" for line in range(block.line, block.end + 1)}
    return [
        Directive(
            found[1].lower(),
            re.findall(r"(?:[A-Z]+ (?=\d))?[^\s,]+", found[2]),
            Span(source.name, number, *found.span(2)),
        )
        for number, (line, readable) in enumerate(zip(source.spaced, source.readable, strict=True), 1)
        if line is not readable and number not in fenced
        for found in _DIRECTIVE.finditer(line)
        if readable[found.start()] == " "
    ]
