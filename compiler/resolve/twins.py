"""An archived story counts under the heading that it came from. Its archive repeats that heading, less its figures."""

import re
from collections.abc import Sequence

from compiler.forms.read_file import Document
from compiler.markdown.inline import plain
from compiler.syntax.outline import Section
from grammar.ids import id_key

_COUNT = re.compile(r"\([\d/% ]+\)$")


def find_twins(documents: Sequence[Document]) -> dict[Section, Section]:
    """For each section of an archive, the one in its backlog, as long as that has the same headings above it."""
    roots = {document.source.name: document.root for document in documents}
    twins: dict[Section, Section] = {}
    for archive in (each for each in documents if each.layout.archive_of):
        root = roots[archive.layout.archive_of or ""]
        sections = [each for each in root.walk() if each.role != "title"]
        by_path = {path_of(each): each for each in reversed(sections)}
        by_path[()] = next((each for each in root.children if each.role == "title"), root)
        twins |= {each: twin for each in archive.root.walk() if (twin := by_path.get(path_of(each)))}
    return twins


def path_of(section: Section) -> tuple[str, ...]:
    named = (each.headline for each in section.lineage() if each.role != "title")
    return tuple(id_key(own.id if own.id and not own.is_ordinal else _COUNT.sub("", plain(own.title))) for own in named)
