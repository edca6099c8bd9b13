"""Criteria and notes that stand apart from their story and name it: `**Acceptance criteria: US-1**`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document
from compiler.forms.story_body import BOX
from compiler.markdown.blocks import Block
from compiler.markdown.inline import mask, unescape
from compiler.resolve.story_index import Stories
from compiler.syntax.slots import Passage
from compiler.words.lexicon import Lexicon
from grammar.ids import ANY_ID

_LABEL = re.compile(r"\*\*(?P<label>[^*]{2,80})\*\*:?\s*")


class Annexes(NamedTuple):
    """Those of one story. Each of `places` runs from the id in a label to the last line under it."""

    places: list[Passage]
    criteria: list[Passage]
    notes: list[Passage]


def find_annexes(documents: list[Document], stories: Stories[Candidate], lexicon: Lexicon) -> dict[Candidate, Annexes]:
    found: dict[Candidate, Annexes] = defaultdict(lambda: Annexes([], [], []))
    for document in documents:
        continued: Annexes | None = None
        nearest = stories.seen_from(document.source.name)
        for block in _outside_stories(document, stories):
            if continued and block.level and block.kind != "heading":
                _continue_criteria(continued, block)
                continue
            continued = None
            label = _LABEL.match(block.text) if block.kind == "text" else None
            named = ANY_ID.search(mask(block.text), *label.span("label")) if label else None
            if not (label and named and (story := nearest.named(named[0]))):
                continue
            role = lexicon.role(block.text[label.start("label") : named.start()].rstrip(" (:—–-"))
            if role in ("criteria", "note"):
                annexes = found[story]
                annexes.places.append(Passage(role, block.span.part(*named.span()), block.end))
                continued = annexes if role == "criteria" else None
                if (text := _from(label.end(), block)).text:
                    (annexes.criteria if continued else annexes.notes).append(text)
    return dict(found)


def _outside_stories(document: Document, stories: Stories[Candidate]) -> Iterator[Block]:
    inside = {line for story in stories.under(document.root) for line in range(story.span.line, story.end + 1)}
    return (block for block in document.blocks if block.line not in inside)


def _continue_criteria(annexes: Annexes, block: Block) -> None:
    places, criteria, _ = annexes
    places[-1] = places[-1]._replace(end=max(places[-1].end, block.end))
    if block.kind == "item" and block.level == 1:
        criteria.append(_from(box.end() if (box := BOX.match(block.text)) else 0, block, is_item=True))
    elif criteria and block.text:
        criteria[-1] = criteria[-1]._replace(text=f"{criteria[-1].text} {unescape(block.text)}")


def _from(start: int, block: Block, is_item: bool = False) -> Passage:
    return Passage(unescape(block.text[start:]), block.span.part(start, len(block.text)), block.end, is_item)
