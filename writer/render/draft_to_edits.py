"""The edits that turn a backlog into its draft."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from compiler.markdown.escape import Caution
from compiler.resolve.resolved import ResolvedStory
from compiler.to_model import story_model
from grammar.errors import RefusedError
from writer.apply.draft import Draft, EpicDraft, StoryDraft
from writer.forms.add_column import add_field
from writer.forms.place_story import annexes, container, lift, story_lines
from writer.render import epics
from writer.render.dependencies import edit_references
from writer.render.edit_story import edit_story
from writer.render.mentions import list_parts
from writer.render.summary import add_summary_row
from writer.style.context import CopiedLine, RenderContext
from writer.style.insertion_points import InsertionPoint, InsertionPoints
from writer.text.edit_buffer import GAP, Line, Rank


class Renderer:
    def __init__(self, draft: Draft, cautions: Mapping[object, Caution]) -> None:
        self.context = RenderContext(draft.backlog)
        self._draft, self._cautions = draft, cautions
        self._insertions = InsertionPoints(draft.backlog)
        self._appended = set(draft.appended)
        self._lifted: dict[StoryDraft, list[Line]] = {}
        self._arrivals: dict[InsertionPoint | EpicDraft, list[StoryDraft]] = defaultdict(list)

    def render(self) -> None:
        draft = self._draft
        if draft.new_field:
            add_field(draft.new_field, draft, self.context)
        existing = [(story, story.origin) for story in draft.touched if story.origin]
        for story, entry in existing:
            with self._writing(story):
                self._edit(story, entry)
        for story, entry in existing:
            if story.spot is None:
                self._remove(entry)
            elif story in self._lifted:
                self._lifted[story] = lift(entry, self.context)
        self._find_points()
        for point, stories in self._arrivals.items():
            if isinstance(point, InsertionPoint):
                self._place(point, stories, [], Rank.SIBLING)
        self._render_epics()
        self._retire()

    @contextmanager
    def _writing(self, subject: StoryDraft | EpicDraft) -> Iterator[None]:
        """Use the subject's caution, and blame its operation for a refusal."""
        self.context.caution = self._cautions.get(subject, Caution.STRUCTURE)
        try:
            yield
        except RefusedError:
            self._draft.blame(subject)
            raise

    def _edit(self, story: StoryDraft, entry: ResolvedStory) -> None:
        if story.spot is None:
            return
        was, now = story_model(entry), story.story
        if role := self._written_with_the_field(entry):
            now = now.model_copy(update={role: getattr(was, role)})
        column = self._insertions.other_column(entry.section, now.status) if now.status != was.status else None
        edit_story(entry, was, now, column is not None, self.context)
        list_parts(entry, [part.story for part in story.other_parts if part.spot], self.context)
        if column and not story.has_moved:
            self._arrivals[self._insertions.into(column, entry)].append(story)
        if column or (story.has_moved and not self._stays(story, entry)):
            self._lifted[story] = []

    def _written_with_the_field(self, entry: ResolvedStory) -> str | None:
        """The role of a value that came with its new field or column, and needs no edit."""
        role = self._draft.new_field
        is_new_id_column = role == "id" and entry.form == "table" and "id" not in entry.slots
        return role if role == "status" or is_new_id_column else None

    def _stays(self, story: StoryDraft, entry: ResolvedStory) -> bool:
        """Where epics are the values of a column, a story changes epic without leaving its row."""
        return "epic" in entry.slots and not entry.section.nearest("epic") and story.spot in self._appended

    def _remove(self, entry: ResolvedStory) -> None:
        lift(entry, self.context)
        for mention in entry.mentions:
            self.context.buffer.take(mention.span.file, mention.span.line, mention.end)
        for annex in entry.annexes:
            self.context.buffer.take(annex.span.file, annex.span.line, annex.end)

    def _find_points(self) -> None:
        for entry, story in self._draft.of_entry.items():
            if story.home:
                for follower in story.home.followers:
                    self._arrivals[self._insertions.after(entry)] += follower.occupants()
        for spot in self._draft.appended:
            for story in spot.occupants():
                if story.origin and story not in self._lifted:
                    continue
                epic = self._draft.find_epic(story.story.epic) if story.story.epic else None
                if epic and not epic.origin:
                    self._arrivals[epic].append(story)
                else:
                    point = self._insertions.at_end(epic and epic.origin, story.story.status, story.story.priority)
                    self._arrivals[point].append(story)

    def _place(self, point: InsertionPoint, stories: list[StoryDraft], opening: list[Line], rank: Rank) -> None:
        lines = opening + container(point, self.context) if point.is_new and stories else list(opening)
        below: list[Line] = []
        for number, story in enumerate(stories, 1):
            with self._writing(story):
                lines += story_lines(story, self._lifted.get(story), point, number, self.context)
                below += annexes(story, point, self.context)
        if point.is_new:
            self.context.buffer.insert(point.file, point.after, [*lines, GAP, *below], rank)
            return
        self.context.buffer.insert(point.file, point.after, lines, rank)
        if below:
            rows = point.columns.table.rows if point.columns else []
            self.context.buffer.insert(point.file, rows[-1].line if rows else point.after, below, Rank.BELOW)

    def _render_epics(self) -> None:
        for epic in self._in_order():
            with self._writing(epic):
                self._render_epic(epic)
        if self._draft.new_order:
            epics.reorder(self._draft.new_order, self.context)

    def _in_order(self) -> Iterator[EpicDraft]:
        """Each epic, then the new ones that go right after it, the latest first."""
        followers = defaultdict(list)
        for epic in self._draft.epics:
            followers[epic.after].append(epic)
        pending = followers[None][::-1]
        while pending:
            yield (epic := pending.pop())
            pending += followers[epic]

    def _render_epic(self, epic: EpicDraft) -> None:
        if group := epic.origin:
            if set(epic.depends_on) != set(group.depends_on):
                edit_references(group, epic.depends_on, self.context)
            if notes := epic.notes[len(group.notes) :]:
                epics.add_epic_notes(group, notes, self.context)
            return
        point, opening = epics.open_epic(epic, self._insertions, self.context)
        if opening:
            model = epic.nearest_existing
            self.context.fresh[epic] = CopiedLine(self.context.inline(epic.title), model.span if model else None)
        add_summary_row(epic, epic.nearest_existing, self.context)
        is_a_section = point.is_new and bool(opening)
        opening += epics.note_lines(epic.notes, self.context)
        self._place(point, self._arrivals[epic], opening, Rank.EPIC if is_a_section else Rank.GROUP)

    def _retire(self) -> None:
        if not self._draft.retired:
            return
        documents = list(self._draft.backlog.documents.values())
        names = " ".join(self._draft.retired)
        comments = [each.span for document in documents for each in document.directives if each.verb == "retired"]
        if comments:
            self.context.buffer.replace(comments[-1]._replace(start=comments[-1].end), f" {names}")
        else:
            source = documents[0].source
            self.context.buffer.insert(
                source.name, len(source.lines), [GAP, Line(f"<!-- backlogc: retired {names} -->")], Rank.FOOTER
            )
