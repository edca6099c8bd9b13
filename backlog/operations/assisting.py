"""What an editor offers to do at a line. Nothing here saves: the editor applies the result to its own text."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from backlog.operations.editing import Op, edited
from compiler.compilation import Compilation
from compiler.lint import violations
from compiler.next_work import is_open
from compiler.resolve.resolved import ResolvedStory
from grammar.model import Span
from grammar.text.wording import shorten
from writer.fix import fix
from writer.write import Rewrite


class Offer(NamedTuple):
    """`mends` is the place of the violation that it fixes. To `rewrite` costs a compilation, and may be refused."""

    title: str
    kind: Literal["fix", "unsafe fix", "fix all", "edit"]
    rewrite: Callable[[], Rewrite]
    mends: Span | None = None


def offers(backlog: Compilation, file: str, lines: range) -> Iterator[Offer]:
    fixable = [each for part in backlog.live_parts.values() for _, each in violations(part) if each.fix]
    for each in (each for each in fixable if each.span.file == file and each.span.line in lines):
        mended = partial(fix, backlog, unsafe=not each.is_safe, only=each.span)
        if each.is_safe:
            yield Offer(f"Fix: {each.message}", "fix", mended, each.span)
        else:
            yield Offer(f"Fix (unsafe): {each.message}", "unsafe fix", mended, each.span)
    if any(each.is_safe for each in fixable):
        yield Offer("Fix all that is proven", "fix all", partial(fix, backlog))
    if (story := story_at(backlog, file, lines.start)) and is_open(story) and story.can_be_ticked:
        op: Op = {"op": "set_status", "story": backlog.stories.sole_name(story), "status": "done"}
        yield Offer(f"Mark {shorten(story.name, 40)} done", "edit", partial(edited, backlog, [op]))


def renamed(backlog: Compilation, story: ResolvedStory, new_id: str) -> Rewrite:
    return edited(backlog, [{"op": "renumber", "story": backlog.stories.sole_name(story), "id": new_id}])


def story_at(backlog: Compilation, file: str, line: int) -> ResolvedStory | None:
    """Of a story and its sub-task, the sub-task."""
    around = [story for story in backlog.stories.of_file.get(file, ()) if story.span.line <= line <= story.end]
    return max(around, key=lambda story: story.span.line, default=None)
