"""What each column of a table holds, judged by its header and then by its cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from compiler.markdown.inline import plain
from compiler.markdown.tables import Row, Table
from compiler.syntax.headline import read_name
from compiler.syntax.sampling import spread_sample
from compiler.words.lexicon import Lexicon, without_asides
from grammar.fields import Kind, roles_of
from grammar.ids import ANY_ID, is_id
from grammar.model import Status

# The header is enough to tell these. The id, the title and the points are also judged by the cells.
_PLAIN_ROLES = roles_of(Kind.STATUS, Kind.TEXT, Kind.REFERENCES, Kind.EPIC, Kind.LIST)
_SAMPLE = 10
_BEFORE_ID = ("id", "epic", "status", "tick", "priority", None)
_TITLE_ROLES = ("title", "story", "description")
_DOTTED_ID = re.compile(r"\d+\.\d+ ")


@dataclass(frozen=True, slots=True, eq=False)
class Columns:
    """`of` maps a role to its column. `names` are the headers, without markup."""

    table: Table
    names: list[str]
    roles: list[str | None]
    of: dict[str, int] = field(default_factory=dict)
    lists_epics: bool = False

    @property
    def says_story(self) -> bool:
        return any(self.roles[self.of[role]] == "story" for role in ("id", "title", "description") if role in self.of)

    @property
    def names_its_rows(self) -> bool:
        return "id" in self.of or "title" in self.of

    def mostly(self, column: int, test: Callable[[str], object]) -> bool:
        cells = spread_sample(self.table.column(column), _SAMPLE)
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def read_columns(table: Table, lexicon: Lexicon) -> Columns:
    names = [plain(cell) or cell for cell in table.header.cells]
    exact = [lexicon.role(name) for name in names]
    columns = Columns(
        table, names, [role or _partial_role(name, lexicon) for role, name in zip(exact, names, strict=True)]
    )
    # A header that is just the word outranks one that only contains it.
    order = sorted(range(table.width), key=lambda column: exact[column] is None)
    for column in order:
        if (role := columns.roles[column]) in _PLAIN_ROLES:
            columns.of.setdefault(role, column)
    _find_id(columns, lexicon)
    _find_title(columns, order, lexicon)
    _find_points(columns, order, lexicon)
    if "status" not in columns.of:
        _find_status(columns, lexicon)
    return replace(columns, lists_epics=_lists_epics(columns, lexicon))


def is_total_row(columns: Columns, row: Row, lexicon: Lexicon) -> bool:
    first = next((cell for cell in row.cells if cell), "")
    if len(first) > 60 or ("id" in columns.of and ANY_ID.fullmatch(first)) or not lexicon.has_term(first, "total"):
        return False
    if "id" in columns.of:
        return not ANY_ID.fullmatch(plain(first))
    return first.startswith("**") or lexicon.is_term(without_asides(first), "total")


def _partial_role(name: str, lexicon: Lexicon) -> str | None:
    found = lexicon.words.found_in(name)
    if "term.time" in found and "term.points" not in found:
        return None
    if "story" in map(lexicon.role, name.split("/")):  # As in "Stories / Changes / Risks".
        return "story"
    phrases = [phrase.name("field") for phrase in lexicon.words.split(name)]
    roles = [role for role in phrases[:1] + phrases[-1:] if role]
    preferred = ("points", "status", "priority", "criteria", "depends_on", "aside", "description", "story", "title")
    return next((role for role in preferred if role in roles), "estimate" if roles == ["estimate"] * 2 else None)


def _holds_id(cell: str) -> bool:
    text = plain(cell)
    return is_id(text) or bool(re.fullmatch(r"[^\W\d]{1,8} #?[\d.]+[A-Za-z]?", text))


def _holds_ids(columns: Columns, column: int, lexicon: Lexicon) -> bool:
    """Whether a column that is not called "ID" holds ids, and stands where ids do: before the title."""
    roles = columns.roles
    if roles[column] not in (None, "story", "title") or lexicon.has_term(columns.names[column], "phase"):
        return False
    if column and (roles[column - 1] not in _BEFORE_ID or columns.mostly(column, str.isdigit)):
        return False
    has_title_after = any(role in _TITLE_ROLES or (role is None and "id" not in roles) for role in roles[column + 1 :])
    is_rank = columns.mostly(column, str.isdigit) and columns.mostly(column + 1, _DOTTED_ID.match)
    return has_title_after and not is_rank and columns.mostly(column, _holds_id)


def _find_id(columns: Columns, lexicon: Lexicon) -> None:
    named = [column for column, role in enumerate(columns.roles) if role == "id"]
    unnamed = [column for column in range(min(3, len(columns.roles))) if _holds_ids(columns, column, lexicon)]
    # Beside a row number, the column with real ids is the id.
    candidates = sorted(named + unnamed, key=lambda column: columns.mostly(column, str.isdigit))
    forced = [column for column in named if lexicon.overridden(columns.names[column])]
    if chosen := forced or candidates:
        columns.of["id"] = chosen[0]


def _find_title(columns: Columns, order: list[int], lexicon: Lexicon) -> None:
    def is_text(column: int) -> bool:
        return not columns.mostly(column, lambda cell: not re.search(r"[^\W\d]", ANY_ID.sub("", plain(cell))))

    def repeats(column: int) -> bool:
        cells = columns.table.column(column)
        return not cells or len(set(cells)) < 0.7 * len(cells)

    free = [column for column in order if column not in columns.of.values()]
    named = [column for role in _TITLE_ROLES for column in free if columns.roles[column] == role]
    if len(named) > 1:
        named.sort(
            key=lambda column: (not lexicon.overridden(columns.names[column]), not is_text(column), repeats(column))
        )
    if named and _counts_stories(columns, named[0], lexicon) and not is_text(named[0]):
        named = []
    if not named and "id" in columns.of and "epic" not in columns.of:
        named = [column for column in free if columns.roles[column] is None and is_text(column)][:1]
        if named and lexicon.has_term(columns.names[named[0]], "phase"):
            named = []
    if named:
        columns.of["title"] = named[0]
    for column in named[1:]:
        if (columns.roles[column] != "title" and is_text(column)) or columns.roles[column] == "description":
            columns.of.setdefault("description", column)


def _counts_stories(columns: Columns, column: int, lexicon: Lexicon) -> bool:
    """A column "Stories" without words in it counts or lists the stories of a group."""
    name = columns.names[column]
    is_about_groups = "id" not in columns.of or ("epic" in columns.of and columns.mostly(column, str.isdigit))
    return is_about_groups and lexicon.is_term(name, "stories") and name.lower() != "story"


def _find_points(columns: Columns, order: list[int], lexicon: Lexicon) -> None:
    for role in ("points", "estimate"):
        for column in order:
            if columns.roles[column] != role:
                continue
            estimates = [lexicon.estimate(cell) for cell in columns.table.column(column)]
            numbers = sum(estimate.points is not None for estimate in estimates)
            others = sum(estimate.other_scale or (estimate.unreadable and role == "estimate") for estimate in estimates)
            if numbers >= others:
                columns.of["points"] = column
                return


def _find_status(columns: Columns, lexicon: Lexicon) -> None:
    """A column of ticks, or one whose header says nothing and whose cells are all statuses."""
    for column, name in enumerate(columns.names):
        if column in columns.of.values():
            continue
        cells = columns.table.column(column)
        known = [lexicon.status(cell) not in (None, Status.UNKNOWN) for cell in cells]
        marked = [
            lexicon.loose_mark(cell) or lexicon.is_term(cell, "yes") or lexicon.is_nothing(cell) for cell in cells
        ]
        if (columns.roles[column] == "tick" or lexicon.loose_mark(name) is Status.DONE) and all(marked):
            columns.of["tick"] = column
            return
        if (columns.roles[column] == "progress" or not re.search(r"\w", name)) and cells and all(known):
            columns.of["status"] = column
            return


def _names_epic(cell: str, lexicon: Lexicon) -> bool:
    return lexicon.is_epic_id(plain(cell)) or read_name(cell, lexicon).word == "epic"


def _names_work(header: str, lexicon: Lexicon) -> bool:
    return lexicon.is_term(header, "items") or (
        "term.generic" in (said := lexicon.words.found_in(header)) and "field.epic" not in said
    )


def as_work(columns: Columns) -> Columns:
    """A list of epics, read as one of stories."""
    of = dict(columns.of)
    if "epic" in of:
        of.setdefault("title", of.pop("epic"))
    return replace(columns, of=of, lists_epics=False)


def _lists_epics(columns: Columns, lexicon: Lexicon) -> bool:
    of = columns.of
    title = of.get("title")
    if title is not None and (columns.roles[title] == "story" or _names_work(columns.names[title], lexicon)):
        return False
    if "id" in of and columns.table.column(of["id"]):
        if columns.mostly(of["id"], lambda cell: _names_epic(cell, lexicon)):
            return True
        if "title" in of and not columns.mostly(of["id"], lambda cell: plain(cell).isdigit()):
            return False
    if "epic" not in of or of["epic"] > of.get("title", of["epic"]):
        return False
    epics = columns.table.column(of["epic"])
    return len(set(epics)) == len(epics)
