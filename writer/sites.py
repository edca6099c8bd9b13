"""Where a story goes: after which line, and like which neighbour."""

from dataclasses import dataclass
from functools import cache

from compiler.compilation import Compilation
from compiler.entries import Entry, status_under
from compiler.epics import Group
from compiler.outline import Section
from compiler.readers.columns import Columns
from grammar.model import Status


@dataclass(frozen=True)
class Site:
    """With `is_new`, there is no table or list at the site yet. `level` is that of a story's heading there."""

    file: str
    after: int
    template: Entry | None
    columns: Columns | None = None
    section: Section | None = None
    is_new: bool = False
    level: int = 0

    @classmethod
    def fresh(cls, file: str, after: int, template: Entry | None, section: Section | None, level: int) -> "Site":
        return cls(file, after, template, template.columns if template else None, section, True, level)


class Sites:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog = backlog
        self.at_end = cache(self._at_end)

    def after(self, entry: Entry) -> Site:
        template = entry
        if "strike" in entry.slots or not entry.title:
            siblings = reversed(entry.section.stories)
            template = next(
                (s for s in siblings if s.batch is entry.batch and "strike" not in s.slots and s.title), entry
            )
        return Site(entry.span.file, entry.end, template, entry.columns, entry.section)

    def other_column(self, section: Section, status: Status | None) -> Section | None:
        """On a board, the column for this status, if that is not the one that `section` is in."""
        column = section.nearest("status")
        if not column or not column.parent or column.status is status:
            return None
        return next(
            (other for other in column.parent.children if other.role == "status" and other.status is status), None
        )

    def into(self, section: Section, template: Entry | None) -> Site:
        if section.stories:
            return self.after(section.stories[-1])
        document = self._backlog.documents[section.source.name]
        for block in section.blocks:
            if (
                block.table
                and "title" in (columns := document.columns[block.table]).of
                and not columns.lists_epics
                and len(block.table.rows) < 2
            ):
                return Site(
                    section.source.name,
                    block.end,
                    template if template and template.columns else None,
                    columns,
                    section,
                )
        if section.opener and section.opener.table:
            return Site(section.source.name, section.end, template, document.columns[section.opener.table], section)
        level = section.opener.level + 1 if section.opener and section.opener.kind == "heading" else 0
        return Site.fresh(section.source.name, end_of_own_text(section), template, section, level)

    def neighbour(self, group: Group | None) -> Entry | None:
        """The story whose style a story of this epic copies: its own last, or else the nearest above."""
        if group and group.stories:
            return group.stories[-1]
        stories = self._backlog.stories.all
        grouped = [story for story in stories if story.epic]
        above = [story for story in grouped if group and story.span[:2] < group.span[:2]]
        return next(reversed(above or grouped or stories), None)

    def _at_end(self, group: Group | None, status: Status | None, priority: str | None) -> Site:
        """After the epic's last story, among those whose headings fit the status and the priority."""
        stories = group.stories if group else [s for s in self._backlog.stories.all if not s.epic]
        if not stories and group and group.home:
            return self.into(group.home, self.neighbour(group))
        if not (stories := stories or self._backlog.stories.all):
            return self._in_empty_backlog()
        last = {story.section: story for story in stories}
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

    def _in_empty_backlog(self) -> Site:
        document = next(iter(self._backlog.documents.values()))
        sites = (self.into(section, None) for section in document.root.walk() if section.role != "aside")
        fallback = Site(document.source.name, len(document.source.lines), None, is_new=True)
        return next((site for site in sites if not site.is_new), fallback)


def end_of_own_text(section: Section) -> int:
    """The last line of a section before its subsections, less a closing rule."""
    return max(
        [section.opener.end if section.opener else 0, *(block.end for block in section.blocks if block.kind != "rule")]
    )
