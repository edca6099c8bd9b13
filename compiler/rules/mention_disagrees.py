from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.forms.candidate import Candidate
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.rule import Violation, rule
from grammar.model import Span, Status


@rule("warning")
def mention_disagrees(backlog: Compilation) -> Iterator[Violation]:
    """A sprint list or an index gives a story other points, or another status, than the story has.

    The place that defines the story counts. A patch keeps the mentions that agree with it in step.
    """
    for story in backlog.stories.all:
        for mention in story.mentions:
            if None not in (mention.points, story.points) and mention.points != story.points:
                message = (
                    f"{story.name} has {mention.points} points here, but {story.points} {_where(story.span, mention)}"
                )
                yield Violation(mention.slots["points"].span, message, "make the two agree")
            slot = mention.slots.get("status") or mention.slots.get("box")
            is_apart = story.status_slot and story.status_slot.span.file != mention.span.file
            stated = story.status_slot.span if story.status_slot and is_apart else story.span
            if slot and _statuses_differ(mention, story):
                message = f"{story.name} is {mention.status} here, but {story.status} {_where(stated, mention)}"
                yield Violation(slot.span, message, "make the two agree")


def _where(span: Span, mention: Candidate) -> str:
    return f"on line {span.line}" if span.file == mention.span.file else f"in {span.file}:{span.line}"


def _statuses_differ(mention: Candidate, story: ResolvedStory) -> bool:
    if story.status is None or mention.status in (None, Status.UNKNOWN, story.status):
        return False
    # An empty box only says "not done".
    return "status" in mention.slots or Status.DONE in (mention.status, story.status)
