"""Where keys hold the statuses, a story that is new, or gets its first status, gets a key."""

from compiler.forms.candidate import Candidate
from grammar.ids import natural_key
from grammar.model import Status
from writer.apply.draft import Draft, StoryDraft
from writer.style.context import RenderContext
from writer.text.edit_buffer import Rank
from writer.text.file_names import slug


def add_keys(draft: Draft, context: RenderContext) -> None:
    lacking = [each for each in draft.touched if context.keys and each.spot and each.id and _lacks_key(each, context)]
    for story in sorted((each.story for each in lacking), key=lambda story: natural_key(story.name)):
        earlier = [key for key in context.keys if natural_key(key.name) <= natural_key(story.name)]
        model = max(earlier, key=lambda key: (natural_key(key.name), key.span), default=context.keys[0])
        indent = context.line_at(model.span)[: model.span.start]
        key = "-".join(filter(None, (story.name.replace(".", "-"), slug(story.title).lower())))
        line = f"{indent}{key}: {context.statuses.text(story.status or Status.TODO)}"
        context.buffer.insert(model.span.file, model.end if earlier else model.span.line - 1, [line], Rank.SIBLING)


def _lacks_key(story: StoryDraft, context: RenderContext) -> bool:
    if not (origin := story.origin):
        return True
    places: list[Candidate] = [origin, *origin.mentions]
    is_keyed = any(place.span.file == context.keys[0].span.file for place in places)
    return not is_keyed and story.story.status is not origin.status
