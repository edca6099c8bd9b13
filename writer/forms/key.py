"""Stories as the keys of a YAML file, which say no more than an id and a status."""

from collections.abc import Sequence

from compiler.forms.candidate import Candidate
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.model import Story
from writer.forms.form_writer import Arrival, FormWriter, writer
from writer.style.context import RenderContext
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import Rank


@writer
class KeyWriter(FormWriter):
    name = "key"

    def set_id(self, place: Candidate, identifier: str, context: RenderContext) -> None:
        slot = place.slots["id"]
        context.buffer.replace(slot.span, identifier if "." in slot.text else identifier.replace(".", "-"))

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        raise _only_a_key(origin)

    def add_other(self, origin: ResolvedStory, name: str, text: str, context: RenderContext) -> None:
        raise _only_a_key(origin)

    def add_field(self, stories: dict[ResolvedStory, Story], role: str, context: RenderContext) -> bool:
        return True

    def set_description(self, origin: ResolvedStory, text: str, context: RenderContext) -> None:
        raise _only_a_key(origin)

    def add_items(
        self, origin: ResolvedStory, role: str, now: Story, items: Sequence[str], context: RenderContext
    ) -> None:
        raise _only_a_key(origin)

    def place(self, arrivals: list[Arrival], point: InsertionPoint, rank: Rank, context: RenderContext) -> None:
        assert point.template
        raise _only_a_key(point.template)


def _only_a_key(story: ResolvedStory) -> RefusedError:
    problem, hint = f"{story.name} is only a key with a status", "give it a heading in the file of the epics first"
    return RefusedError(problem, file=story.span.file, line=story.span.line, hint=hint)
