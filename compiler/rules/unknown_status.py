from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule
from compiler.syntax.slots import Slot
from grammar.model import Status
from grammar.text.wording import shorten


@rule("error")
def unknown_status(backlog: Compilation) -> Iterator[Violation]:
    """A story's status is neither in the vocabulary nor in the file's legend.

    The story counts as not done. To teach the word, list it in `backlogc.yaml`, as in
    `words: {status: {wip: [simmering]}}`.
    """
    for story in backlog.stories.all:
        if story.status is Status.UNKNOWN:
            # A mark in the heading above may be what gives the status.
            slot = story.status_slot or Slot("text", story.span, "?")
            hint = "use a known status, or add this one under `words: {status: ...}` in backlogc.yaml"
            yield Violation(slot.span, f"{story.name} has the unknown status `{shorten(slot.text, 60)}`", hint)
