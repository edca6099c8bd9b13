"""A story as a file: its fields in front matter, and its description and criteria in the body."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from compiler.forms.candidate import Candidate
from compiler.markdown.edits import splice
from compiler.markdown.front_matter import front_matter_length
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.fields import LONG_ROLES, SHORT_ROLES
from grammar.model import Story
from writer.forms.form_writer import Arrival, FormWriter, writer
from writer.forms.front_keys import entry_for, field_lines, new_front_matter, other_lines
from writer.forms.story_file_body import body_of, new_section, section_lines
from writer.style.context import RenderContext
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.file_names import name_like, with_id
from writer.text.yaml_edits import put_list, scalar


@writer
class FileWriter(FormWriter):
    name = "file"

    def set_id(self, place: Candidate, identifier: str, context: RenderContext) -> None:
        file = place.span.file
        if slot := place.slots.get("id"):
            context.put(slot, identifier)
        else:
            _add_lines(place, [f"id: {scalar(identifier)}"], context)
        if (name := with_id(file, place.id, identifier)) != file:
            context.buffer.rename_file(file, _unused(name, context))

    def sets_references(self, origin: ResolvedStory, now: Story, context: RenderContext) -> bool:
        if entry := entry_for("depends_on", origin.span.file, context):
            gone = {link.span for link in context.backlog.links_of.get(origin, ()) if link.name not in now.depends_on}
            kept = {item.span: item.text for item in entry.items if item.span not in gone}
            added = [name for name in now.depends_on if name not in origin.depends_on]
            put_list(entry, kept, added if entry.is_list else now.depends_on, context.sample_list, context.buffer)
        else:
            self.add_value(origin, "depends_on", now, context)
        return True

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        _add_lines(origin, field_lines(role, now, context), context)

    def add_other(self, origin: ResolvedStory, name: str, text: str, context: RenderContext) -> None:
        _add_lines(origin, other_lines(name, text, context), context)

    def add_field(self, stories: dict[ResolvedStory, Story], role: str, context: RenderContext) -> bool:
        return False

    def set_description(self, origin: ResolvedStory, text: str, context: RenderContext) -> None:
        for passage in origin.description:
            context.buffer.delete(origin.span.file, passage.span.line, passage.end)
        self.add_items(origin, "description", None, [text] if text else [], context)

    def add_items(
        self, origin: ResolvedStory, role: str, now: Story | None, items: Sequence[str], context: RenderContext
    ) -> None:
        body, file = body_of(origin, context), origin.span.file
        part = body.part(role)
        if part and (part.role or origin.description):
            after = origin.criteria[-1].end if role == "criteria" and origin.criteria else part.lines.stop - 1
            lines = section_lines(role, items, origin, context)
            context.buffer.insert(file, after, [GAP, *lines, GAP] if after == part.heading else lines)
            return
        later = [each for each in body.parts[1:] if role == "description" or (role, each.role) == ("criteria", "note")]
        after = later[0].heading - 1 if later else origin.end
        context.buffer.insert(file, after, new_section(role, items, origin, context), Rank.LAST)

    def unlist(self, mention: Candidate, context: RenderContext) -> None:
        context.buffer.remove_file(mention.span.file)

    def lift(self, origin: ResolvedStory, context: RenderContext) -> list[Line]:
        self.unlist(origin, context)
        return []

    def place(self, arrivals: list[Arrival], point: InsertionPoint, rank: Rank, context: RenderContext) -> None:
        files = [story for story in context.backlog.stories.all if story.form.name == self.name]
        template = point.template if point.template and not point.template.is_archived else None
        template = template or context.backlog.stories.live(files)[-1]
        for arrival in arrivals:
            story = arrival.story
            with context.writing(arrival.draft):
                if arrival.draft.origin:
                    raise RefusedError(f"{story.name} would go among stories that are files", hint="move it by hand")
                name = name_like(template.span.file, template.id, story.id, story.title)
                path = str(_live_folder(template, context) / name)
                first, *rest = _new(story, template, context)
                context.buffer.create_file(_unused(path, context), [first._replace(origin=arrival.draft), *rest])


def _add_lines(story: Candidate, lines: list[str], context: RenderContext) -> None:
    file = story.span.file
    if not (length := front_matter_length(story.section.source.spaced)):
        raise RefusedError(f"{story.name} has no front matter", file=file, hint="add some, or edit it by hand")
    context.buffer.insert(file, length - 1, lines)


def _unused(name: str, context: RenderContext) -> str:
    if context.buffer.has_file(name):
        raise RefusedError("there is such a file already", file=name, hint="choose another title or id")
    return name


def _live_folder(template: ResolvedStory, context: RenderContext) -> PurePosixPath:
    """Where all the files are archived, the tool's layout says where live ones go."""
    path = PurePosixPath(template.span.file)
    if not template.is_archived:
        return path.parent
    tool, files, *_ = context.backlog.documents[template.span.file].layout
    return path.parents[files.glob.count("/") - 1].joinpath(*tool.files[0].glob.split("/")[1:-1])


def _new(story: Story, template: ResolvedStory, context: RenderContext) -> list[Line]:
    """What the template says in its body, so does the new story."""
    in_body = {role: slot for role, slot in template.slots.items() if slot.kind == "text"}
    roles = [role for role in ("id", "title", *SHORT_ROLES, "parent") if role not in in_body]
    if context.backlog.lexicon.tool.has_one_series:
        roles.remove("epic")  # The id says it.
    keys = new_front_matter(story, template, roles, context)
    lines = [Line(text) for text in ("---", *keys, "---")] if keys else []
    for line in sorted({slot.span.line for slot in in_body.values()}):
        values = {
            slot.span: context.value(role, story, slot) for role, slot in in_body.items() if slot.span.line == line
        }
        edits = [(span.start, span.end, text or "") for span, text in values.items()]
        part = body_of(template, context).part("status")
        heading = [GAP, Line(template.section.source.lines[part.heading - 1])] if part and line in part.lines else []
        lines += [*heading, GAP, Line(splice(template.section.source.spaced[line - 1], edits))]
    texts = ([story.description] if story.description else [], story.criteria, story.notes)
    for role, own in zip(LONG_ROLES, texts, strict=True):
        lines += new_section(role, own, template, context)
    return lines[1:] if lines[0] is GAP else lines
