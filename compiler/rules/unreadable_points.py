from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule
from grammar.text.wording import shorten


@rule("error")
def unreadable_points(backlog: Compilation) -> Iterator[Violation]:
    """Where a story's points belong stands something other than one number.

    The story counts as not estimated. Write `?` or `-` to say so on purpose.
    """
    for story in backlog.stories.all:
        if story.has_unreadable_points(backlog.lexicon):
            slot = story.slots["points"]
            message = f"cannot read `{shorten(slot.text, 60)}` as the points of {story.name}"
            yield Violation(slot.span, message, "write one number, or `?` for no estimate")
