"""A plan's section of dependencies, where a line such as `T003 depends on T002` is about one task."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document
from compiler.markdown.blocks import Block
from compiler.markdown.inline import mask
from compiler.resolve.story_index import S, Stories
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon
from grammar.ids import ANY_ID, ID

_TASK = rf"{ID}(?: *\([^()]*\))?"
_LINE = re.compile(rf" *({ID})(?: *\([^()]*\))?[ :]+([^\d:()]{{3,20}}?)[ :]+({_TASK}(?:(?:,? and |, *){_TASK})*)[ .]*")


class DependencyLine(NamedTuple):
    """`subject` is where the line names the story."""

    story: Candidate
    subject: Passage
    needs: Slot


def blocks_on_dependencies(document: Document, stories: Stories[S], lexicon: Lexicon) -> Iterator[Block]:
    for section in document.root.walk():
        above = (each for each in section.lineage() if not stories.under(each))
        if any("field.depends_on" in lexicon.words.found_in(each.text) for each in above):
            yield from section.blocks


def dependency_lines(document: Document, stories: Stories[Candidate], lexicon: Lexicon) -> Iterator[DependencyLine]:
    """Only a line that says nothing else, and names only tasks above that one."""
    for block in blocks_on_dependencies(document, stories, lexicon):
        line = _LINE.fullmatch(mask(block.text)) if block.end == block.line else None
        if not line or lexicon.role(line[2]) != "depends_on" or len(subjects := stories.with_id(line[1])) != 1:
            continue
        needed = [stories.named(name) for name in ANY_ID.findall(line[3])]
        if all(each and each.span < subjects[0].span for each in needed):
            needs = Slot("line", block.span.part(*line.span(3)), block.text[slice(*line.span(3))])
            yield DependencyLine(subjects[0], Passage("depends_on", block.span.part(*line.span(1)), block.end), needs)
