"""The rows of a sheet as tickets: stories that are still in the words and keys of their source."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from backlog.exchange.columns import Roles
from backlog.exchange.records import is_export
from backlog.exchange.sheet import Sheet, SheetRow
from backlog.exchange.team import TeamCell, names_of, readings_of
from compiler.syntax.dates import day_comes_first
from compiler.words.lexicon import Lexicon
from grammar.fields import TEAM_ROLES
from grammar.ids import is_id
from grammar.model import Number, Status
from grammar.patch import NewStory
from grammar.text.wording import count, shorten
from grammar.words.vocabulary import fold

_NO_PRIORITY = ("no", "priority")
_NOT_DELIVERED = {fold(words) for words in ("not planned", "cannot reproduce", "declined", "invalid", "incomplete")}
_JIRA_COMMENT = re.compile(r"^\d[^;\n]*\d:\d\d[^;\n]*;[^;\s]*;")  # When, and whose account.
# Negative, a spreadsheet's error, or with three digits after the mark, which may be a decimal or a thousands separator.
_DOUBTFUL_NUMBER = re.compile(r"^[-−(#]|[1-9]\d*[.,]\d{3}$|\d\s\d")


class Omission(NamedTuple):
    """Something in the source that does not reach the backlog."""

    line: int | None
    message: str


def above_the_header(sheet: Sheet) -> list[Omission]:
    return [Omission(row.line, "skipped, as it is above the header") for row in sheet.preamble]


def in_order(omissions: list[Omission]) -> list[Omission]:
    return sorted(omissions, key=lambda each: (not each.line, each.line))


class EpicName(NamedTuple):
    title: str
    id: str = ""


@dataclass(eq=False)
class Ticket:
    """`story` has no id and no dependencies yet; `needs` and `blocks` hold those as the source names them.

    `blanks` are the roles, and the other headers, whose cells are empty. `plan` and `parent` are those of an export.
    It `is_merely_open` if its tracker does not tell work that is begun from work that is not.
    """

    line: int | None
    key: str
    story: NewStory
    epic: EpicName | None
    needs: list[str]
    blocks: list[str]
    other_cells: dict[str, str]
    team: list[TeamCell]
    blanks: set[str]
    plan: str
    parent: str | None
    is_archived: bool
    is_merely_open: bool


class _Record:
    """A row's cells by role. Jira repeats a column for each value."""

    def __init__(self, row: SheetRow, header: list[str], roles: list[str | None]) -> None:
        self.line = row.line
        self.values: dict[str, list[str]] = defaultdict(list)
        self.others: dict[str, str] = {}
        self.team: dict[tuple[str, str], list[str]] = defaultdict(list)
        for at, (cell, name, role) in enumerate(zip(row.cells, header, roles, strict=False), 1):
            is_blank = not any(character.isprintable() and not character.isspace() for character in cell)
            if role and role in TEAM_ROLES:
                self.team[name, role] += [] if is_blank else [cell]
            if is_blank:
                continue
            if role:
                self.values[role].append(cell)
            else:
                name = name or f"column {at}"
                self.others[name] = f"{self.others[name]}, {cell}" if name in self.others else cell
        self.blanks = {role or name for name, role in zip(header, roles, strict=True)} - {*self.values, *self.others}

    def first(self, *roles: str) -> str:
        return next((" ".join(value.split()) for role in roles for value in self.values[role]), "")

    def lines(self, role: str) -> list[str]:
        return [line.strip() for value in self.values[role] for line in value.splitlines() if fold(line)]


class Tickets:
    """`is_export` says that backlogc wrote the sheet, so that its keys are the ids of a backlog."""

    def __init__(self, sheet: Sheet, roles: Roles, lexicon: Lexicon) -> None:
        self.source = sheet.name
        self.is_export = is_export(sheet.header)
        self.omissions = above_the_header(sheet)
        if sheet.unlisted_links:
            self.omissions.append(Omission(None, f"gh left out {count(sheet.unlisted_links, 'link')} between issues"))
        self.all: list[Ticket] = []
        self._lexicon = lexicon
        columns = roles.of(sheet.header)
        records = [_Record(row, sheet.header, columns) for row in sheet.rows]
        self._columns = set(columns)
        self._is_day_first = day_comes_first(cell for record in records for cell in record.values["due"])
        self._by_key = {key: each for each in records for key in each.values["internal_id"] + each.values["id"]}
        epic_rows = [record for record in records if self._is_epic(record)]
        # Without a column that links them, stories belong to the epic row above them.
        by_position, above = not {"epic", "parent", "parent_title"} & set(columns), None
        for record in records:
            if self._is_epic(record):
                above = EpicName(record.first("title")) if by_position else None
            elif self._is_story(record):
                self.all.append(self._ticket(record, above))
        used = {ticket.epic.title for ticket in self.all if ticket.epic}
        for record in epic_rows:
            if (title := record.first("title")) not in used:
                self._omit(record, f'the epic "{title}" has no stories, and is skipped')
            elif record.first("description", "points"):
                self._omit(record, f'of the epic "{title}", only the title is taken')

    def _omit(self, record: _Record, message: str) -> None:
        self.omissions.append(Omission(record.line, message))

    def _is_epic(self, record: _Record) -> bool:
        return bool(record.first("title")) and self._lexicon.is_term(record.first("type"), "epic")

    def _is_story(self, record: _Record) -> bool:
        title = record.first("title")
        if not title:
            self._omit(record, f"skipped, as {record.first('id') or 'it'} has no title")
            return False
        if self._lexicon.is_term(title, "total") and not record.first("id", "status"):
            self._omit(record, "skipped, as it is a total")
            return False
        return True

    def _ticket(self, record: _Record, above: EpicName | None) -> Ticket:
        priority, team = record.first("priority"), [self._team_cell(record, *column) for column in record.team]
        if not self.is_export:
            record.values["notes"] = [_JIRA_COMMENT.sub("", text) for text in record.values["notes"]]
        story = NewStory(
            title=record.first("title"),
            points=self._points(record),
            priority=None if self._lexicon.is_nothing(priority) or fold(priority) == _NO_PRIORITY else priority,
            status=self._status(record),
            description="\n".join(record.values["description"]) or None,
            criteria=tuple(record.lines("criteria")),
            notes=tuple(record.lines("notes")),
        ).model_copy(update={cell.role: cell.value for cell in team if cell.value})
        needs, blocks = (
            [self._key_of(name) for name in record.lines(role) if not self._lexicon.is_nothing(name)]
            for role in ("depends_on", "blocks")
        )
        key = record.first("id") if fold(record.first("id")) else ""
        archived = record.first("archived")
        return Ticket(
            line=record.line,
            key=key,
            story=story,
            epic=above or self._epic(record),
            needs=needs,
            blocks=blocks,
            other_cells=record.others,
            team=team,
            blanks=record.blanks,
            plan=record.first("exported_plan"),
            parent=record.first("exported_parent") if "exported_parent" in self._columns else None,
            is_archived=bool(re.search(r"\d{4}", archived)) or self._lexicon.is_term(archived, "yes"),
            is_merely_open=story.status is Status.TODO and fold(record.first("status")) == ("open",),
        )

    def _team_cell(self, record: _Record, header: str, role: str) -> TeamCell:
        text = "\n".join(record.team[header, role])
        if role != "due":
            is_one_person = fold(header) == ("assignee",) and "internal_id" in self._columns  # As in "Doe, Jo".
            names = names_of(text.replace(", ", " ") if is_one_person else text, role, self._lexicon)
            return TeamCell(header, role, text, names)
        days = readings_of(text, self._is_day_first)
        if len(days) > 1:
            self._omit(record, f"`{shorten(text, 40)}` may be {' or '.join(days)}, and is left out; write it that way")
        elif not days and re.fullmatch(r"\d[\d ./:-]{4,}|#.*", text):
            self._omit(record, f"`{shorten(text, 40)}` is not a date such as 2027-03-31, and is left out")
        elif not days and not self._lexicon.is_nothing(text):
            record.others[header] = text  # Such as `Q3`, which a column of that name can still take.
        return TeamCell(header, role, text, days[0] if len(days) == 1 else None)

    def _key_of(self, name: str) -> str:
        return self._by_key[name].first("id") if name in self._by_key else name

    def _points(self, record: _Record) -> Number | None:
        text = unicodedata.normalize("NFKC", record.first("points"))
        if self._lexicon.is_nothing(text):
            return None
        points = self._lexicon.estimate(re.sub(r"^(?=[.,]\d)", "0", text)).points
        if points is None or points >= 1_000_000 or _DOUBTFUL_NUMBER.search(text):
            self._omit(record, f"`{shorten(text, 40)}` is not a plain number of points, and is left out")
            return None
        return points

    def _status(self, record: _Record) -> Status | None:
        resolution, tick = record.first("resolution"), record.first("tick")
        if fold(resolution) in _NOT_DELIVERED or self._lexicon.named_status(resolution) is Status.DROPPED:
            return Status.DROPPED
        words = [record.first(role) for role in ("status", "status_category", "tick")]
        statuses = [self._lexicon.status(word) for word in words]
        if known := next((status for status in statuses if status not in (None, Status.UNKNOWN)), None):
            return known
        if tick == "1" or self._lexicon.is_term(tick, "yes"):
            return Status.DONE
        if words[0]:
            self._omit(record, f"the status `{shorten(words[0], 40)}` is not known, and is left out")
        return None

    def _epic(self, record: _Record) -> EpicName | None:
        """That of a sub-task is its parent's."""
        if self.is_export:
            identifier = record.first("epic").removeprefix(f"{record.first('exported_plan')}/")
            title = record.first("epic_title") or identifier
            return EpicName(title, identifier) if title else None
        lineage = [record]
        while parent := self._by_key.get(lineage[-1].first("parent", "epic")):
            if self._is_epic(parent):
                return EpicName(parent.first("title"))
            if parent in lineage or not lineage[-1].first("parent"):
                break
            lineage.append(parent)
        for each in lineage:
            if title := each.first("epic_title"):
                return EpicName(title)
            if not self._lexicon.is_nothing(title := each.first("epic", "group")):
                return EpicName(title)
        top = lineage[-1]
        if (title := top.first("parent_title", "parent")) and (top.first("parent_title") or not is_id(title)):
            return EpicName(title)
        if title:
            self._omit(record, f"its parent {title} is not in the file")
        return None
