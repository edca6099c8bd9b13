"""A story as a file: its fields in front matter, and its description and criteria in the body."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePath

from compiler.forms.candidate import Candidate, Form, reader
from compiler.forms.values import Gathered
from compiler.markdown.front_matter import Entry, read_front_matter
from compiler.markdown.inline import unescape
from compiler.markdown.source import Source
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns
from compiler.syntax.front_keys import role_of_key
from compiler.syntax.headline import read_headline
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot, slot_of
from compiler.syntax.story_sections import Body, read_sections
from compiler.words.lexicon import Lexicon

_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) +(?:\[.\] +)?(?:#\d+ +)?(?=\S)")
_DASHED_ID = re.compile(r"^(Story \d+)-(?=\d)")
_STATUS_LINE = re.compile(r"[*_]*(\w+)[*_]*[:：][*_ ]*(\S.*?)[*_ ]*")


@reader
class FileReader(Form):
    name = "file"
    plural = "files"
    owns_section = True
    reads_file = True

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterator[Candidate]:
        source = section.source
        found, body = Gathered(source.span(1), len(source.lines)), read_sections(source, lexicon)
        for entry in read_front_matter(source):
            _take(entry, found, lexicon)
        _name(found, body, source, lexicon)
        if (stated := _status_in(body, source, lexicon)) and (
            lexicon.tool.has_one_series or "status" not in found.slots
        ):
            found.slots["status"] = stated
        found.description += _description(body, source, stated)
        found.criteria += _items(body, "criteria", source)
        found.notes += _paragraphs(body, "note", source)
        yield found.candidate(self, section, None, "", lexicon)

    def makes_room_for(self, role: str) -> bool:
        return True

    def goes_by(self, stem: str, stories: Sequence[Candidate]) -> bool:
        return True


def _take(entry: Entry, found: Gathered, lexicon: Lexicon) -> None:
    role, slot = role_of_key(entry.key.text, lexicon), slot_of(entry.value)
    if entry.is_list:
        slot = slot._replace(text=", ".join(item.text for item in entry.items))
    if role == "depends_on":
        names = map(slot_of, entry.items) if entry.is_list else _listed(slot)
        found.waits += [each for each in names if not lexicon.is_nothing(each.text)]
    if role and role not in found.slots and not (role == "points" and lexicon.estimate(slot.text).other_scale):
        found.slots[role] = slot
    elif not entry.entries:
        found.others[entry.key.text] = slot


def _listed(slot: Slot) -> list[Slot]:
    return [slot._replace(text=name.strip()) for name in slot.text.split(",")]


def _name(found: Gathered, body: Body, source: Source, lexicon: Lexicon) -> None:
    """What front matter does not say, the top heading may."""
    found.id, found.title = (found.slots[role].text if role in found.slots else "" for role in ("id", "title"))
    if body.title and (not found.title or lexicon.tool.has_one_series):
        span = source.span(body.title, 1)
        headline = read_headline(_DASHED_ID.sub(r"\1.", source.text(span)), span, lexicon)
        found.title, found.slots["title"] = headline.title, headline.slots["title"]
        if headline.id and (not found.id or lexicon.tool.has_one_series):
            found.id, found.slots["id"] = headline.id, headline.slots["id"]
    found.id, found.title = found.id or None, found.title or PurePath(source.name).stem


def _status_in(body: Body, source: Source, lexicon: Lexicon) -> Slot | None:
    """On a line above the sections, or in a section of its own."""
    for line in body.parts[0].lines[:10]:
        if (stated := _STATUS_LINE.fullmatch(source.readable[line - 1])) and lexicon.role(stated[1]) == "status":
            return Slot("text", source.span(line, *stated.span(2)), stated[2])
    span = source.span(part.lines[0]) if (part := body.part("status")) and part.lines else None
    return span and Slot("text", span, source.text(span))


def _description(body: Body, source: Source, status: Slot | None) -> list[Passage]:
    if not (part := body.part("description")) or (status and status.span.line in part.lines):
        return []
    lines = (source.lines[n - 1] if n in body.code else unescape(source.readable[n - 1].rstrip()) for n in part.lines)
    return [Passage("\n".join(lines), source.span(part.lines[0]), part.lines[-1])] if part.lines else []


def _items(body: Body, role: str, source: Source) -> list[Passage]:
    """An item runs on over the lines that are indented under it."""
    items: list[Passage] = []
    for number in part.lines if (part := body.part(role)) else ():
        line = source.readable[number - 1]
        if number not in body.code and (item := _ITEM.match(line)):
            items.append(Passage(unescape(line[item.end() :].rstrip()), source.span(number, item.end()), number, True))
        elif items and line[:1].isspace() and line.strip():
            items[-1] = items[-1]._replace(text=f"{items[-1].text} {unescape(line.strip())}", end=number)
    return items


def _paragraphs(body: Body, role: str, source: Source) -> list[Passage]:
    lines = part.lines if (part := body.part(role)) else ()
    runs = (list(run) for is_blank, run in groupby(lines, source.is_blank) if not is_blank)
    texts = ((run, " ".join(source.readable[line - 1].strip() for line in run)) for run in runs)
    return [Passage(unescape(text), source.span(run[0]), run[-1]) for run, text in texts if text.strip()]
