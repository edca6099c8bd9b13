"""Where a story goes: after which line, and like which neighbour."""

from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown.blocks import end_of_text
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import in_commonest_form
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from grammar.errors import RefusedError
from grammar.model import SET_ASIDE, Status


class InsertionPoint(NamedTuple):
    """Stories there are like `template`, unless the `columns` of a table that has none yet say otherwise.

    With `is_new`, there is no table or list at the point. `level` is that of a story's heading there.
    """

    file: str
    after: int
    template: ResolvedStory | None
    section: Section | None = None
    columns: Columns | None = None
    is_new: bool = False
    level: int = 0


class InsertionPoints:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog = backlog
        self.at_end = cache(self._at_end)

    def after(self, story: ResolvedStory) -> InsertionPoint:
        template = story
        if "strike" in story.slots or not story.title:
            siblings = reversed(self._backlog.stories.under(story.section))
            template = next(
                (s for s in siblings if s.batch is story.batch and "strike" not in s.slots and s.title), story
            )
        end = max(each.end for each in (story, *story.descendants()) if each.span.file == story.span.file)
        return InsertionPoint(story.span.file, end, template, story.section)

    def other_column(self, section: Section, status: Status | None) -> Section | None:
        """On a board, the column for this status, if that is not the one that `section` is in."""
        column = section.nearest("status")
        if not column or not column.parent or column.status is status:
            return None
        return next(
            (other for other in column.parent.children if other.role == "status" and other.status is status), None
        )

    def into(self, section: Section, template: ResolvedStory | None) -> InsertionPoint:
        """After the section's last story, or in its empty table, or else in a new table or list."""
        if stories := self._backlog.stories.under(section):
            return self.after(stories[-1].root)
        file, opener = section.source.name, section.opener
        tables = self._backlog.documents[file].columns
        for block in section.blocks:
            if block.table and _awaits_stories(columns := tables[block.table]):
                return InsertionPoint(file, block.end, template, section, columns)
        if opener and opener.table:
            return InsertionPoint(file, opener.end, template, section, tables[opener.table])
        level = opener.level + 1 if opener and opener.kind == "heading" else 0
        return InsertionPoint(file, end_of_own_text(section), template, section, is_new=True, level=level)

    def neighbour(self, epic: ResolvedEpic | None) -> ResolvedStory | None:
        """The story whose style a story of this epic copies: its own last, or else the nearest above."""
        last = self._last_at_or_above.get(epic) or next(reversed(self._backlog.stories.all), None)
        return last and last.root

    @cached_property
    def _last_at_or_above(self) -> dict[ResolvedEpic | None, ResolvedStory | None]:
        nearest: dict[ResolvedEpic | None, ResolvedStory | None] = {}
        last = None
        for epic in self._backlog.epics.all:
            nearest[epic] = last = epic.stories[-1] if epic.stories else last
        return nearest

    def _at_end(self, epic: ResolvedEpic | None, status: Status | None, priority: str | None) -> InsertionPoint:
        """After the epic's last story, among those whose headings fit the status and the priority."""
        stories = epic.stories if epic else [s for s in self._backlog.stories.all if not s.epic]
        if live := [story for story in stories if not self._backlog.documents[story.span.file].layout.archive_of]:
            stories = live
        elif epic and epic.home:
            return self.into(epic.home, self.neighbour(epic))
        elif stories:
            return self._at_home_of(stories[-1].root, status)
        if not (stories := stories or self._backlog.stories.all):
            return self._in_empty_backlog()
        last = {story.section: story for story in in_commonest_form([story.root for story in stories])}
        anchor = max(reversed(last.values()), key=lambda story: self._fit(story.section, status, priority))
        if column := self.other_column(anchor.section, status):
            return self.into(column, anchor)
        is_open = status is not Status.DONE and status not in SET_ASIDE
        return (is_open and self._apart_from(anchor, epic, status)) or self.after(anchor)

    def _at_home_of(self, archived: ResolvedStory, status: Status | None) -> InsertionPoint:
        home = self._backlog.stories.home_of(archived)
        return self.into(self.other_column(home, status) or home, archived)

    def _apart_from(
        self, anchor: ResolvedStory, epic: ResolvedEpic | None, status: Status | None
    ) -> InsertionPoint | None:
        """Where only finished or started work is listed: under a heading such as "Backlog", or else above that work."""
        lexicon, within = self._backlog.lexicon, epic.sections if epic else ()
        above = takewhile(lambda section: section not in within, anchor.section.lineage())
        unfit = [each for each in above if each.is_closed(lexicon) or each.status not in (None, Status.TODO, status)]
        if not unfit or not (parent := unfit[-1].parent) or parent.is_closed(lexicon):
            return None
        waiting = (each for each in parent.children if each.role == "generic" or each.status is Status.TODO)
        if section := next((each for each in waiting if not each.is_closed(lexicon)), None):
            return self.into(section, anchor)
        level = unfit[-1].opener.level if unfit[-1].opener else 0
        return InsertionPoint(anchor.span.file, end_of_own_text(parent), anchor, parent, is_new=True, level=level)

    def _fit(self, section: Section, status: Status | None, priority: str | None) -> tuple[bool, ...]:
        implied = section.status_for(None, self._backlog.lexicon)
        ranked = section.nearest("priority")
        level = self._backlog.lexicon.priority
        return (
            implied in (None, status),
            implied is status,
            not section.is_closed(self._backlog.lexicon),
            bool(ranked and priority and level(ranked.priority or "") == level(priority)),
        )

    def _in_empty_backlog(self) -> InsertionPoint:
        document = next((each for each in self._backlog.documents.values() if each.layout.files.is_prose), None)
        if not document or document.layout.files.glob:
            hint = f"add the first one with {self._backlog.lexicon.tool.name}, or by hand"
            raise RefusedError("this plan has no story to model a new one on", hint=hint)
        points = (self.into(section, None) for section in document.root.walk() if section.role != "aside")
        fallback = InsertionPoint(document.source.name, end_of_text(document.source), None, is_new=True)
        return next((point for point in points if not point.is_new), fallback)


def _awaits_stories(columns: Columns) -> bool:
    return "title" in columns.of and not columns.lists_epics and len(columns.table.rows) < 2


def end_of_own_text(section: Section) -> int:
    """The last line of a section before its subsections, less a closing rule."""
    blocks = (block for block in (section.opener, *section.blocks) if block and block.kind != "rule")
    return max((block.end for block in blocks), default=0)
