"""Stories as the keys of a YAML file, each with its status: `1-2-lend-a-book: done`."""

import re
from collections.abc import Iterable, Iterator, Mapping

from compiler.forms.candidate import Candidate, Form, reader
from compiler.forms.values import Gathered
from compiler.markdown.front_matter import Entry, read_entries
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from compiler.syntax.slots import Slot, slot_of
from compiler.words.lexicon import Lexicon

_KEY = re.compile(r"(?:story-)?(\d{1,3}[a-z]?[-.]\d{1,3}[a-z]?(?:[-.]\d\d?[a-z]?(?=-\D))?)(?:-(.+))?")


@reader
class KeyReader(Form):
    name = "key"
    plural = "keys"
    reads_file = True

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterator[Candidate]:
        listed = (entry for entry in read_entries(section.source) if entry.key.text == "development_status")
        for found in _stories(each for entry in listed for each in entry.entries):
            yield found.candidate(self, section, section, "", lexicon)


def _stories(entries: Iterable[Entry]) -> Iterator[Gathered]:
    for key, value, _, inner in entries:
        if not (named := _KEY.fullmatch(key.text)):
            yield from _stories(inner)
            continue
        status, quote = next((each.value for each in inner if each.key.text == "status"), value), len(key.style)
        identifier, title = named[1].replace("-", "."), (named[2] or "").replace("-", " ")
        place = Slot("text", key.span.part(quote + named.start(1), quote + named.end(1)), named[1])
        slots = {"id": place, "status": slot_of(status)}
        yield Gathered(key.span, value.end, identifier, title[:1].upper() + title[1:], slots=slots)
