from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.next_work import is_open
from compiler.rules.rule import Violation, rule


@rule("warning")
def ambiguous_date(backlog: Compilation) -> Iterator[Violation]:
    """The due date of an open story could be read two ways, as `03/04/2026` could.

    The story has no due date until it is written otherwise. Another date in the file settles it, if that one
    can only be read day first, or only month first.
    """
    for story in filter(is_open, backlog.stories.all):
        if len(days := story.team.date.readings) > 1:
            slot = story.team.places["due"][0]
            message = f"{story.name} is due on {days[0]} or on {days[1]}"
            yield Violation(slot.span, message, f"write the one that you mean, as in {days[0]}")
