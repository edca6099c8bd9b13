"""The keys of front matter, as the other files of the backlog write them."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from compiler.markdown.front_matter import Entry
from compiler.markdown.inline import unescape
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.front_keys import role_of_key
from grammar.model import Story
from writer.style.context import RenderContext
from writer.text.yaml_edits import list_lines, scalar


def entry_for(role: str, file: str, context: RenderContext) -> Entry | None:
    entries = context.entries_of(file)
    return next((each for each in entries if role_of_key(each.key.text, context.backlog.lexicon) == role), None)


def field_lines(role: str, story: Story, context: RenderContext, like: Entry | None = None) -> list[str]:
    """Key and value. Nothing for a value that the story lacks, but for a list that `like` has."""
    files = (each.span.file for each in context.backlog.stories.all if role in each.slots and each.form.reads_file)
    model = like or next(filter(None, (entry_for(role, file, context) for file in islice(files, 1))), None)
    key = model.key.text if model else context.backlog.lexicon.tool.keys.get(role, role)
    if role == "depends_on":
        return list_lines(key, story.depends_on, context.sample_list) if story.depends_on or like else []
    if not (text := story.parent if role == "parent" else unescape(context.value(role, story) or "")):
        return []
    return [f"{key}: {text if role == 'points' else scalar(text, model and model.value)}"]


def new_front_matter(story: Story, template: ResolvedStory, roles: Sequence[str], context: RenderContext) -> list[str]:
    """The template's keys in its order, then those that only this story needs."""
    lines, written, fields = list[str](), set(), dict(story.fields)
    for entry in context.entries_of(template.span.file):
        written.add(role := role_of_key(entry.key.text, context.backlog.lexicon))
        own = fields.pop(entry.key.text, "")
        lines += field_lines(role, story, context, entry) if role in roles else _other(entry, own, context)
    lines += [line for role in roles if role not in written for line in field_lines(role, story, context)]
    return lines + [line for name, text in fields.items() for line in other_lines(name, text, context)]


def other_lines(name: str, text: str, context: RenderContext) -> list[str]:
    """A key that the file lacks. It holds a list if its name says several, or its tool does."""
    lexicon = context.backlog.lexicon
    role = lexicon.team_role(name)
    if role == "labels" or (role == "owners" and (name.endswith("s") or role in lexicon.tool.keys)):
        return list_lines(scalar(name), text.split(", "), context.sample_list)
    return [f"{scalar(name)}: {scalar(text)}"]


def _other(like: Entry, text: str, context: RenderContext) -> Iterator[str]:
    key = like.key.text
    if like.is_list:
        yield from list_lines(key, text.split(", ") if text else [], context.sample_list)
    elif not text and key.startswith("created") and like.value.text[:4].isdigit():
        yield f"{key}: {scalar(date.today().isoformat(), like.value)}"
    elif text:
        yield f"{key}: {scalar(text, like.value)}"
