"""The edits that turn a backlog into its draft."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from compiler.markdown.blocks import end_of_text
from compiler.markdown.escape import Caution
from compiler.markdown.source import Source
from compiler.resolve.resolved import ResolvedStory
from compiler.summary_row import Listing, summary_row
from compiler.to_model import own_model
from grammar.model import SET_ASIDE, Status, Story
from writer.apply.draft import Draft, EpicDraft, StoryDraft
from writer.apply.outworn_names import outworn_names
from writer.forms.form_writer import Arrival, FormWriter, writer_at, writer_of
from writer.forms.team import with_team_spelt
from writer.render import epics
from writer.render.archiving import put_away
from writer.render.dependencies import edit_references
from writer.render.edit_story import edit_story
from writer.render.keys import add_keys
from writer.render.mentions import list_parts
from writer.render.ranges import upset_ranges
from writer.style.context import CopiedLine, RenderContext
from writer.style.insertion_points import InsertionPoint, InsertionPoints
from writer.text.edit_buffer import GAP, Line, Rank


class Renderer:
    def __init__(self, draft: Draft, cautions: Mapping[object, Caution]) -> None:
        self.context = RenderContext(draft.backlog, cautions)
        self._draft = draft
        self._insertions = InsertionPoints(draft.backlog)
        self._appended = set(draft.appended)
        self._written_with_field: set[ResolvedStory] = set()
        self._lifted: dict[StoryDraft, list[Line]] = {}
        self._arrivals: dict[InsertionPoint | EpicDraft, list[StoryDraft]] = defaultdict(list)

    def render(self) -> None:
        draft = self._draft
        if draft.new_field:
            self._add_field(draft.new_field)
        existing = [(story, story.origin) for story in draft.touched if story.origin]
        for story, origin in existing:
            with self.context.writing(story):
                self._edit(story, origin)
        self._find_points()
        self._spell_out_ranges()
        for story, origin in existing:
            if story.spot is None:
                self._remove(origin)
        for story, origin in sorted(existing, key=lambda each: not each[1].is_nested):  # Before a parent takes them.
            if story in self._lifted:
                self._lifted[story] = writer_of(origin).lift(origin, self.context)
        for point, stories in self._arrivals.items():
            if isinstance(point, InsertionPoint):
                self._place(point, stories, Rank.SIBLING)
        self._render_epics()
        add_keys(draft, self.context)
        put_away(draft.archived, self.context)
        self._retire()

    def state_dialect(self, file: str) -> None:
        """So that the file is still read as it was, where it would now be guessed otherwise."""
        backlog = self._draft.backlog
        self._add_comment(backlog.documents[file].source, f"stories {backlog.readings[file].lasting}")

    def _add_comment(self, source: Source, text: str) -> None:
        comment = Line(f"<!-- backlogc: {text} -->")
        self.context.buffer.insert(source.name, end_of_text(source), [GAP, comment, GAP], Rank.FOOTER)

    def _add_field(self, role: str) -> None:
        lacking: dict[FormWriter, dict[ResolvedStory, Story]] = defaultdict(dict)
        for origin in self._draft.backlog.stories.all:
            if role not in origin.slots and (role == "id" or not origin.has_place_for(role)):
                draft = self._draft.of_origin.get(origin)
                lacking[writer_of(origin)][origin] = draft.story if draft else own_model(origin)
        for form, stories in lacking.items():
            if form.add_field(stories, role, self.context):
                self._written_with_field.update(stories)

    def _edit(self, story: StoryDraft, origin: ResolvedStory) -> None:
        if story.spot is None:
            return
        was, now = own_model(origin), story.story
        if (role := self._draft.new_field) and origin in self._written_with_field:
            now = now.model_copy(update={role: getattr(was, role)})
        may_change_column = now.status != was.status and not origin.is_nested
        column = self._insertions.other_column(origin.section, now.status) if may_change_column else None
        edit_story(origin, was, now, column, self.context)
        if story.has_moved and now.status == was.status and self._needs_own_status(origin, now):
            writer_of(origin).state_status(origin, now, self.context)
        list_parts(origin, [part.story for part in story.other_parts if part.spot], self.context)
        if column and not story.has_moved:
            self._arrivals[self._insertions.into(column, origin)].append(story)
        if column or (story.has_moved and not self._stays(story, origin)):
            self._lifted[story] = []

    def _needs_own_status(self, origin: ResolvedStory, now: Story) -> bool:
        """Whether a change of epic would finish, block or reopen the story. One that sets work aside is meant to."""
        implied = self.context.implied_status(now, origin.section)
        is_kept = implied is now.status or now.status is Status.PARKED or (not now.status and implied in SET_ASIDE)
        return not (origin.status_slot or is_kept)

    def _stays(self, story: StoryDraft, origin: ResolvedStory) -> bool:
        """Where epics are the values of a column, a story changes epic without leaving its row."""
        if origin.form.reads_file:
            return True
        return "epic" in origin.slots and not origin.section.nearest("epic") and story.spot in self._appended

    def _remove(self, origin: ResolvedStory) -> None:
        writer_of(origin).lift(origin, self.context)
        for mention in origin.mentions:
            writer_of(mention).unlist(mention, self.context)
        for annex in origin.annexes:
            self.context.buffer.take(annex.span.file, annex.span.line, annex.end)

    def _find_points(self) -> None:
        for origin, story in self._draft.of_origin.items():
            if story.home:
                for follower in story.home.followers:
                    self._arrivals[self._insertions.after(origin)] += follower.occupants()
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

    def _spell_out_ranges(self) -> None:
        """A range must still mean the same, once stories and epics have come and gone."""
        draft = self._draft
        leaving = [story.origin for story in (*self._lifted, *draft.archived) if story.origin]
        points = [(point.file, point.after) for point in self._arrivals if isinstance(point, InsertionPoint)]
        for waiter, upset in upset_ranges(draft, leaving, points):
            if isinstance(waiter, ResolvedStory):
                draft.touched.setdefault(story := draft.drafted(waiter))
                edit_references(waiter, story.story.depends_on, self.context, upset)
            else:
                (epic := draft.epic(waiter.id)).has_range_spelled_out = True
                edit_references(waiter, epic.depends_on, self.context, upset)

    def _place(self, point: InsertionPoint, stories: list[StoryDraft], rank: Rank) -> None:
        if stories:
            arrivals = [Arrival(story, self._lifted.get(story), self._spelt(story, point)) for story in stories]
            writer_at(point).place(arrivals, point, rank, self.context)

    def _spelt(self, story: StoryDraft, point: InsertionPoint) -> Story:
        if story.origin or not point.template:
            return story.story
        with self.context.writing(story):
            return with_team_spelt(story.story, point.template, self.context)

    def _render_epics(self) -> None:
        for epic in self._in_order():
            with self.context.writing(epic):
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
        if origin := epic.origin:
            if set(epic.depends_on) != set(origin.depends_on) and not epic.has_range_spelled_out:
                edit_references(origin, epic.depends_on, self.context)
            if notes := epic.notes[len(origin.notes) :]:
                epics.add_epic_notes(origin, notes, self.context)
            return
        point, opening = epics.open_epic(epic, self._insertions, self.context)
        if opening:
            model = epic.nearest_existing
            self.context.copied_lines[epic] = CopiedLine(self.context.inline(epic.title), model.span if model else None)
        status = partial(self.context.statuses.text, Status.TODO)
        listing = Listing(epic.id, epic.title, self.context.inline(epic.title), epic.priority, status)
        self.context.apply(summary_row(listing, epic.nearest_existing, self._draft.backlog))
        rank = Rank.EPIC if point.is_new and opening else Rank.GROUP
        lines = [*opening, *epics.note_lines(epic.notes, self.context)]
        self.context.buffer.insert(point.file, point.after, lines, rank)
        self._place(point, self._arrivals[epic], rank)

    def _retire(self) -> None:
        if not (names := " ".join(dict.fromkeys([*self._draft.retired, *outworn_names(self._draft)]))):
            return
        documents = [each for each in self._draft.backlog.documents.values() if each.layout.files.is_prose]
        comments = [each.span for document in documents for each in document.directives if each.verb == "retired"]
        if comments:
            self.context.buffer.replace(comments[-1].end_point, f" {names}")
        elif documents:
            self._add_comment(documents[0].source, f"retired {names}")
