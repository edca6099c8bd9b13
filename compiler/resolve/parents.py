"""Which story each sub-task is a part of."""

from compiler.forms.candidate import Candidate
from compiler.resolve.story_index import Stories
from grammar import limits
from grammar.ids import is_numbered_after


def find_parents(stories: Stories[Candidate]) -> dict[Candidate, Candidate]:
    """The one that it names, that it stands in, or whose box it follows under that one's number."""
    parents: dict[Candidate, Candidate] = {}
    above: list[Candidate] = []
    for story in stories.all:
        while above and not (above[-1].holds(story) or _follows(story, above[-1])):
            above.pop()
        named = stories.keyed(slot.text, story.id) if (slot := story.slots.get("parent")) and slot.text else None
        if (parent := named or (above[-1] if above else None)) and _can_adopt(parent, story, parents):
            parents[story] = parent
        above.append(story)
    return parents


def _follows(story: Candidate, other: Candidate) -> bool:
    are_boxes = "box" in story.slots and "box" in other.slots and story.span.file == other.span.file
    return are_boxes and is_numbered_after(story.id, other.id) and story.name.startswith(f"{other.id}.")


def _can_adopt(parent: Candidate | None, story: Candidate, parents: dict[Candidate, Candidate]) -> bool:
    """No story is its own ancestor."""
    for _ in range(limits.NESTING):
        if parent is None or parent is story:
            return parent is None
        parent = parents.get(parent)
    return False
