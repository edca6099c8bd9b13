"""Every place where a story or an epic is named."""

from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.resolve.resolved import Work
from grammar.ids import ANY_ID
from grammar.model import Span


def definition_of(named: Work) -> Span:
    return named.slots["id"].span if "id" in named.slots else named.span


def cross_references(backlog: Compilation) -> dict[Span, Work]:
    found = {span: named for part in backlog.parts.values() for span, named in _in_prose(part)}
    found |= {link.span: link.target for link in backlog.links if link.target}
    found |= {epic.slots["id"].span: epic for epic in backlog.epics.all if "id" in epic.slots}
    for story in backlog.stories.all:
        found |= {each.slots["id"].span: story for each in (story, *story.mentions) if "id" in each.slots}
    return found


def _in_prose(plan: Compilation) -> Iterator[tuple[Span, Work]]:
    """There, a bare number is too likely to be something else."""
    for file, document in plan.documents.items():
        stories = plan.stories.seen_from(file)
        for number, line in enumerate(document.source.readable, 1):
            for word in (word for word in ANY_ID.finditer(line) if word[0][0].isalpha()):
                meant = stories.live(stories.with_id(word[0]))
                if named := meant[0] if len(meant) == 1 else plan.epics.with_id(word[0]):
                    yield Span(file, number, *word.span()), named
