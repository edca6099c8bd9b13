"""What each line was read as, and why."""

from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.dialects.dialect import Dialect
from compiler.dialects.families import nearest_telling
from compiler.dialects.reading import FileReading
from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from grammar.model import Frozen, Span
from grammar.settings import FILE_NAME
from grammar.text.wording import shorten

_EPICS = {"epic": "it is called one", "group": "it groups stories that have no other epic"}
_HEADINGS = {
    "aside": "its words announce something other than work",
    "requirements": "requirements count as stories only in a file that has no others",
    "phase": "a sprint or phase; it groups stories only where there are no epics",
    "priority": "a priority; stories under it take it unless they have their own",
}


class Explanation(Frozen):
    file: str
    line: int
    end_line: int
    read_as: str
    why: str


def explain(backlog: Compilation) -> list[Explanation]:
    found = [each for document in backlog.documents.values() for each in _structure(document, backlog)]
    for story in backlog.stories.all:
        found.append(_at(story.span, f"story {story.name}", _values(story), story.end))
        found += [
            _at(each.span, f"mention of {story.name}", f"line {story.span.line} defines it") for each in story.mentions
        ]
    for figure in backlog.figures:
        if figure.trust or figure.holds_as:
            verdict = "right" if figure.holds_as else f"the stories give {figure.actual}"
            found.append(
                _at(figure.span, f"figure {figure.stated}", f"{figure.reading.measure} of {figure.reading}; {verdict}")
            )
    found += [_at(unread.span, "not read", unread.reason) for unread in backlog.unread if unread.counts]
    order = list(backlog.documents)
    return sorted(found, key=lambda each: (order.index(each.file), each.line))


def about_the_dialect(reading: FileReading) -> Iterator[tuple[str, str]]:
    """The dialect with what decided it, and the runner-up with the setting that would choose it."""
    if reading.given_by:
        yield "dialect", f"{reading.dialect}, as {reading.given_by} says"
    elif taken := reading.sniffed.taken:
        yield "dialect", f"{reading.dialect}; decided by {taken[0]}"
    if family := reading.runner_up:
        other = Dialect((family.shape,))
        yield "runner-up", f"{other}, by {family}; to choose it, set `{other.setting}` in {FILE_NAME}"


def _structure(document: Document, backlog: Compilation) -> Iterator[Explanation]:
    for read_as, why in about_the_dialect(backlog.readings[document.source.name]):
        yield _at(Span(document.source.name, 1, 0, 0), read_as, why)
    for section in document.root.walk():
        if section.opener and (meaning := _heading(section, backlog)):
            yield _at(section.opener.span, *meaning)
    holders = {story.batch for story in backlog.stories.all}
    for table, columns in document.columns.items():
        is_summary = backlog.summary is not None and backlog.summary.columns is columns
        kind = "table of stories" if table in holders else "summary of epics" if is_summary else "other table"
        yield _at(
            document.source.span(table.header.line), kind, _columns(columns), (table.rows or [table.ruler])[-1].line
        )
    for candidate in document.candidates:
        is_any_heading = candidate.form.owns_section and not candidate.id
        if candidate.span.line not in backlog.story_lines[document.source.name] and not is_any_heading:
            yield _at(candidate.span, "not a story", candidate.objection or _why_not(candidate))


def _why_not(candidate: Candidate) -> str:
    above = nearest_telling(candidate.section)
    if above and above.override:
        return f'{FILE_NAME} says so of "{above.text}"'
    return f'it stands under "{above.text}"' if above and above.role != "epic" else "the dialect has no such shape"


def _heading(section: Section, backlog: Compilation) -> tuple[str, str] | None:
    if epic := backlog.epics.of_section.get(section):
        return f"epic {epic.id}", f"{FILE_NAME} says so" if section.override else _EPICS[epic.kind]
    if section.status:
        return f"status {section.status}", "stories under it take this status"
    return (section.role, _HEADINGS[section.role]) if section.role in _HEADINGS else None


def _columns(columns: Columns) -> str:
    roles = {column: role for role, column in columns.of.items()}
    return ", ".join(f'"{name}" = {roles.get(column, "other")}' for column, name in enumerate(columns.names))


def _values(story: ResolvedStory) -> str:
    values = []
    for role, value in (("points", story.points), *story.texts.items(), ("status", story.status)):
        if value is None:
            continue
        slot = story.status_slot if role == "status" else story.slots.get(role)
        if not slot:
            values.append(f"{role} {value} from the heading above")
        elif slot.text == str(value):
            values.append(f"{role} {value}")
        else:
            values.append(f'{role} {value} from "{shorten(slot.text, 30)}"')
    return ", ".join([*values, f"epic {story.epic.id}" if story.epic else "no epic"])


def _at(span: Span, read_as: str, why: str, end: int = 0) -> Explanation:
    return Explanation(file=span.file, line=span.line, end_line=max(end, span.line), read_as=read_as, why=why)
