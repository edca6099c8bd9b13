"""What the rest of the writer may ask of a form, and how it finds the one for a story."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol

from compiler.forms.candidate import Candidate
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.model import FormName, Story
from writer.apply.draft import StoryDraft
from writer.style.context import RenderContext
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import Line, Rank
from writer.text.line_prefixes import first_line


class Arrival(NamedTuple):
    """A new story, or a moved one with the lines that were `lifted` from its old place. `story` is how it is spelt."""

    draft: StoryDraft
    lifted: list[Line] | None
    story: Story


class FormWriter(Protocol):
    """`origin` is a story as the file has it, and `now` what it is to become. Each method may refuse."""

    name: ClassVar[FormName]

    def refuse_unfit(self, origin: ResolvedStory) -> None:
        """If the story is so malformed that an edit could land in the wrong place."""
        return

    def title(self, title: str, place: Candidate, context: RenderContext) -> str:
        """The title as Markdown for where that of `place` stands."""
        return context.inline(title)

    def set_id(self, place: Candidate, identifier: str, context: RenderContext) -> None:
        if slot := place.slots.get("id"):
            context.buffer.replace(slot.span, identifier)
        else:
            context.buffer.replace(place.slots["title"].span.part(0, 0), f"{identifier}: ")

    def sets_references(self, origin: ResolvedStory, now: Story, context: RenderContext) -> bool:
        """Write what the story waits for, if that is no Markdown here. False leaves it to be edited as text."""
        return False

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        """Write a short value for which the story has no slot."""

    def state_status(self, origin: ResolvedStory, now: Story, context: RenderContext) -> None:
        """Write the status that the story has from its place, before it leaves that place."""
        self.add_value(origin, "status", now, context)

    def add_other(self, origin: ResolvedStory, name: str, text: str, context: RenderContext) -> None:
        """Write a value that is none of the known fields, and for which the story has no slot."""

    def add_field(self, stories: dict[ResolvedStory, Story], role: str, context: RenderContext) -> bool:
        """Give each a slot, with its value. False if the value is left to the story's own edit."""

    def set_description(self, origin: ResolvedStory, text: str, context: RenderContext) -> None: ...

    def add_items(
        self, origin: ResolvedStory, role: str, now: Story, items: Sequence[str], context: RenderContext
    ) -> None:
        """Add criteria or notes."""

    def unlist(self, mention: Candidate, context: RenderContext) -> None:
        """Take out what names a removed story again."""
        context.buffer.take(mention.span.file, mention.span.line, mention.end)

    def lift(self, origin: ResolvedStory, context: RenderContext) -> list[Line]:
        """Take the story out of its file."""
        return context.buffer.take(origin.span.file, origin.span.line, origin.end)

    def place(self, arrivals: list[Arrival], point: InsertionPoint, rank: Rank, context: RenderContext) -> None:
        """Write the stories at the point. The first line of each has its draft for an origin."""


WRITERS: dict[FormName, FormWriter] = {}


def writer(kind: type[FormWriter]) -> type[FormWriter]:
    WRITERS[kind.name] = kind()
    return kind


def writer_of(story: Candidate) -> FormWriter:
    return WRITERS[story.form.name]


def writer_at(point: InsertionPoint) -> FormWriter:
    """With no story to copy, the first goes into a table."""
    return writer_of(point.template) if point.template and not point.columns else WRITERS["table"]


def own_lines(arrival: Arrival, form: FormWriter) -> list[Line] | None:
    """The lines of a moved story, if it keeps its form."""
    origin = arrival.draft.origin
    if not origin or writer_of(origin) is form:
        return arrival.lifted
    if origin.end > origin.span.line or "tail" in origin.slots or "<!--" in first_line(origin):
        problem = f"{arrival.draft.story.name} has text under or after it, and would go among stories of another form"
        raise RefusedError(problem, hint="move it by hand")
    return None
