from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule
from grammar.ids import ANY_ID


@rule("warning")
def unread_dependency(backlog: Compilation) -> Iterator[Violation]:
    """An item in a list of dependencies names a story, under a label that does not say which of the two waits.

    It is not read as a dependency. Label it `Depends on`, or say it under the story that waits.
    """
    for story in backlog.stories.all:
        for label, slot in story.others.items():
            names = ANY_ID.findall(slot.text) if slot.kind == "need" else ()
            for other in (other for name in names if not name.isdigit() for other in backlog.stories.with_id(name)):
                if other is not story and other.name not in story.depends_on and story.name not in other.depends_on:
                    message = f'{other.name} is labelled "{label}", and is not read as a dependency of {story.name}'
                    yield Violation(slot.span, message, "backlogc rules unread-dependency")
