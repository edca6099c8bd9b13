"""Sub-tasks: the boxes under a story that are numbered after it, or that its tool takes for tasks."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from compiler.forms.candidate import FORMS, Candidate
from compiler.forms.checklist import read_item
from compiler.forms.read_file import Document
from compiler.forms.story_body import BOX
from compiler.forms.values import Gathered
from compiler.markdown.blocks import Block
from compiler.syntax.slots import Passage
from compiler.words.lexicon import Lexicon
from grammar.ids import is_numbered_after


def with_subtasks(story: Candidate, document: Document, lexicon: Lexicon) -> Iterator[Candidate]:
    """The story, then those inside it in the order of the file."""
    children = list(_children(story, document, lexicon)) if _may_have_any(story, document) else []
    yield _without(children, story, lexicon) if children else story
    for child in children:
        yield from with_subtasks(child, document, lexicon)


def _may_have_any(story: Candidate, document: Document) -> bool:
    if story.end == story.span.line or story.steps:
        return False
    if "box" in story.slots and _is_task(story.section.source.text(story.span), document):
        return True
    return "criteria" not in story.slots and any(story.name in each.text[:40] for each in story.criteria if story.id)


def _children(story: Candidate, document: Document, lexicon: Lexicon) -> Iterator[Candidate]:
    blocks, end, batch = _inside(document.blocks, story.span.line, story.end), 0, object()
    for item in blocks:
        if item.kind != "item" or item.line <= end or not BOX.match(item.text.replace("]*", "]", 1)):
            continue
        found = read_item(item, list(_inside(blocks, item.line, item.end)), item.level, story.section, lexicon)
        if found and (_is_task(item.text, document) or is_numbered_after(found.id, story.id)):
            end = item.end
            yield found.candidate(FORMS["checklist"], story.section, batch, "", lexicon)


def _is_task(line: str, document: Document) -> bool:
    """The boxes under a card of a board are only its checklist."""
    return document.layout.is_task(line) and not document.layout.tool.has_lanes


def _inside(blocks: Sequence[Block], line: int, end: int) -> Sequence[Block]:
    first, last = (bisect_right(blocks, at, key=lambda block: block.line) for at in (line, end))
    return blocks[first:last]


def _without(children: list[Candidate], story: Candidate, lexicon: Lexicon) -> Candidate:
    """What their lines say is not about the story."""
    theirs = {line for child in children for line in range(child.span.line, child.end + 1)}

    def own(passages: Sequence[Passage]) -> list[Passage]:
        return [each for each in passages if each.span.line not in theirs]

    found = Gathered(story.span, story.end, story.id, story.title)
    found.description, found.criteria, found.notes = own(story.description), own(story.criteria), own(story.notes)
    found.slots = {role: slot for role, slot in story.slots.items() if slot.span.line not in theirs}
    found.others = {name: slot for name, slot in story.others.items() if slot.span.line not in theirs}
    found.waits = [slot for slot in story.waits if slot.span.line not in theirs]
    found.headline, found.subtasks = story.headline, [each for each in story.criteria if each.span.line in theirs]
    return found.candidate(story.form, story.section, story.batch, story.objection, lexicon)
