import re
from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.next_work import is_open
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.rule import Violation, rule
from grammar.model import Span, Status
from grammar.text.wording import count

_BOX = re.compile(r"[\s>]*(?:[-*+]|\d+[.)]) +(\[[^\]\d]?\]) +[*_]*(\S+)")
_OPEN = (Status.TODO, Status.WIP, Status.BLOCKED)


@rule("warning")
def open_subtask(backlog: Compilation) -> Iterator[Violation]:
    """A story is done, and a sub-task under it is still open.

    Sub-tasks are the boxes that are numbered after a story, as `1.2.1` under `1.2`, and the other boxes
    under its own box, unless they are criteria: a label says so, or the story has points and none of
    them is ticked. One that is optional, `[ ]*`, may stay open.
    """
    for story in backlog.stories.all:
        if story.status is Status.DONE and not story.is_archived and (boxes := open_subtasks(story, backlog)):
            message = f"{story.name} is done, but has {count(len(boxes), 'open sub-task')}"
            yield Violation(boxes[0], message, "tick what is done, or reopen the story")


def open_subtasks(story: ResolvedStory, backlog: Compilation) -> list[Span]:
    beside = (each for each in story.children if not each.is_nested and is_open(each) and not each.is_optional)
    inside = _open_boxes(story, backlog) if story.end > story.span.line and not story.form.reads_file else ()
    return [*inside, *((each.status_slot or each).span for each in beside)]


def _open_boxes(story: ResolvedStory, backlog: Compilation) -> Iterator[Span]:
    document = backlog.documents[story.span.file]
    lines = (line for line in range(story.span.line + 1, story.end + 1) if line not in document.fenced_lines)
    boxes = {line: box for line in lines if (box := _BOX.match(document.source.readable[line - 1]))}
    marks = {line: backlog.lexicon.mark(box[1]) for line, box in boxes.items()}
    are_criteria = "criteria" in story.slots or (story.points is not None and Status.DONE not in marks.values())
    criteria = {each.span.line for each in story.criteria} if are_criteria else ()
    for line, box in boxes.items():
        is_numbered_after = box[2].startswith((f"{story.id}.", f"{story.id}-"))
        if marks[line] in _OPEN and (is_numbered_after or ("box" in story.slots and line not in criteria)):
            yield Span(story.span.file, line, *box.span(1))
