"""Where a story goes: after which line, and like which neighbour."""

from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.forms.candidate import ResolvedStory, status_under
from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from grammar.model import Status


class InsertionPoint(NamedTuple):
    """With `is_new`, there is no table or list at the point yet. `level` is that of a story's heading there."""

    file: str
    after: int
    template: ResolvedStory | None
    columns: Columns | None = None
    section: Section | None = None
    is_new: bool = False
    level: int = 0

    @classmethod
    def fresh(
        cls, file: str, after: int, template: ResolvedStory | None, section: Section | None, level: int
    ) -> "InsertionPoint":
        return cls(file, after, template, template.columns if template else None, section, True, level)


class InsertionPoints:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog = backlog
        self.at_end = cache(self._at_end)

    def after(self, entry: ResolvedStory) -> InsertionPoint:
        template = entry
        if "strike" in entry.slots or not entry.title:
            siblings = reversed(entry.section.stories)
            template = next(
                (s for s in siblings if s.batch is entry.batch and "strike" not in s.slots and s.title), entry
            )
        return InsertionPoint(entry.span.file, entry.end, template, entry.columns, entry.section)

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
        if section.stories:
            return self.after(section.stories[-1])
        file, opener = section.source.name, section.opener
        tables = self._backlog.documents[file].columns
        for block in section.blocks:
            if block.table and _awaits_stories(columns := tables[block.table]):
                return InsertionPoint(
                    file, block.end, template if template and template.columns else None, columns, section
                )
        if opener and opener.table:
            return InsertionPoint(file, opener.end, template, tables[opener.table], section)
        level = opener.level + 1 if opener and opener.kind == "heading" else 0
        return InsertionPoint.fresh(file, end_of_own_text(section), template, section, level)

    def neighbour(self, group: ResolvedEpic | None) -> ResolvedStory | None:
        """The story whose style a story of this epic copies: its own last, or else the nearest above."""
        return self._last_at_or_above.get(group) or next(reversed(self._backlog.stories.all), None)

    @cached_property
    def _last_at_or_above(self) -> dict[ResolvedEpic | None, ResolvedStory | None]:
        nearest: dict[ResolvedEpic | None, ResolvedStory | None] = {}
        last = None
        for group in self._backlog.epics.all:
            nearest[group] = last = group.stories[-1] if group.stories else last
        return nearest

    def _at_end(self, group: ResolvedEpic | None, status: Status | None, priority: str | None) -> InsertionPoint:
        """After the epic's last story, among those whose headings fit the status and the priority."""
        stories = group.stories if group else [s for s in self._backlog.stories.all if not s.epic]
        if not stories and group and group.home:
            return self.into(group.home, self.neighbour(group))
        if not (stories := stories or self._backlog.stories.all):
            return self._in_empty_backlog()
        last = {story.section: story for story in in_commonest_form(stories)}
        anchor = max(reversed(last.values()), key=lambda story: self._fit(story.section, status, priority))
        column = self.other_column(anchor.section, status)
        return self.into(column, anchor) if column else self.after(anchor)

    def _fit(self, section: Section, status: Status | None, priority: str | None) -> tuple[bool, bool, bool]:
        implied = status_under(section, None, self._backlog.lexicon)
        ranked = section.nearest("priority")
        level = self._backlog.lexicon.priority
        return (
            implied in (None, status),
            implied is status,
            bool(ranked and priority and level(ranked.priority or "") == level(priority)),
        )

    def _in_empty_backlog(self) -> InsertionPoint:
        document = next(iter(self._backlog.documents.values()))
        points = (self.into(section, None) for section in document.root.walk() if section.role != "aside")
        fallback = InsertionPoint(document.source.name, len(document.source.lines), None, is_new=True)
        return next((point for point in points if not point.is_new), fallback)


def in_commonest_form(stories: list[ResolvedStory]) -> list[ResolvedStory]:
    """In a mixed file, the odd story out is a poor model for a new one."""
    forms = Counter(story.form for story in reversed(stories))
    commonest = max(forms, key=forms.__getitem__, default=None)
    return [story for story in stories if story.form == commonest]


def _awaits_stories(columns: Columns) -> bool:
    return "title" in columns.of and not columns.lists_epics and len(columns.table.rows) < 2


def end_of_own_text(section: Section) -> int:
    """The last line of a section before its subsections, less a closing rule."""
    blocks = (block for block in (section.opener, *section.blocks) if block and block.kind != "rule")
    return max((block.end for block in blocks), default=0)
