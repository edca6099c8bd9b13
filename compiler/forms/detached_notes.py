"""Criteria and notes that stand apart from their story and name it: `**Acceptance criteria: US-1**`."""

import re
from collections.abc import Callable

from compiler.forms.candidate import ResolvedStory
from compiler.forms.story_body import BOX
from compiler.markdown.blocks import Block
from compiler.markdown.inline import mask, unescape
from compiler.syntax.slots import Passage
from compiler.words.lexicon import Lexicon
from grammar.ids import ANY_ID

_LABEL = re.compile(r"\*\*(?P<label>[^*]{2,80})\*\*:?\s*")


def read_annexes(blocks: list[Block], story_named: Callable[[str], ResolvedStory | None], lexicon: Lexicon) -> None:
    owner: ResolvedStory | None = None
    for block in blocks:
        if owner and block.level and block.kind != "heading":
            _continue_criteria(owner, block)
            continue
        owner = None
        label = _LABEL.match(block.text) if block.kind == "text" else None
        named = ANY_ID.search(mask(block.text), *label.span("label")) if label else None
        if not (label and named and (story := story_named(named[0]))):
            continue
        role = lexicon.role(block.text[label.start("label") : named.start()].rstrip(" (:—–-"))
        text = Passage(unescape(block.text[label.end() :]), block.span.part(label.end(), len(block.text)), block.end)
        if role in ("criteria", "note"):
            story.annexes.append(Passage(role, block.span.part(*named.span()), block.end))
            owner = story if role == "criteria" else None
            if text.text:
                (story.criteria if owner else story.notes).append(text)


def _continue_criteria(story: ResolvedStory, block: Block) -> None:
    story.annexes[-1].end = max(story.annexes[-1].end, block.end)
    if block.kind == "item" and block.level == 1:
        start = box.end() if (box := BOX.match(block.text)) else 0
        story.criteria.append(
            Passage(unescape(block.text[start:]), block.span.part(start, len(block.text)), block.end, True)
        )
    elif story.criteria and block.text:
        story.criteria[-1].text += " " + unescape(block.text)
