"""A saved table, CSV or JSON, as a header and rows of text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from backlog.exchange import github
from backlog.exchange.columns import Roles
from backlog.exchange.formulas import unguarded
from backlog.exchange.records import cell_of, is_export
from grammar import limits
from grammar.errors import BacklogError
from grammar.text.encoding import decode

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'(?i)"?sep=([^"\r\n])"?[^\w\r\n]*(?=[\r\n])')
_START_OF_JSON = re.compile(r'\s*(\[\s*([]{]|$)|\{\s*")')
_MOST_ROWS_ABOVE_HEADER = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class SheetRow(NamedTuple):
    """`line` is where the row starts; the items of a JSON list have none."""

    line: int | None
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """`preamble` is what stands above the header, such as a title. `unlisted_links` are some that gh only counted."""

    name: str
    header: list[str]
    rows: list[SheetRow]
    preamble: tuple[SheetRow, ...] = ()
    unlisted_links: int = 0


def read_sheet(data: bytes, name: str, roles: Roles) -> Sheet:
    if data.startswith(_WORKBOOKS):
        raise BacklogError("this is a workbook or an archive", file=name, hint="save the sheet as CSV")
    if len(data) > limits.FILE_BYTES:
        raise BacklogError(f"larger than {limits.FILE_BYTES // limits.MEGABYTE} MB", file=name, hint="export less")
    text = decode(data, name)[0].lstrip("\ufeff").rstrip("\x1a")
    text = unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text))
    return _from_json(text, name) if _START_OF_JSON.match(text) else _from_csv(text, name, roles)


def _from_csv(text: str, name: str, roles: Roles) -> Sheet:
    csv.field_size_limit(limits.FILE_BYTES)
    declared = _DECLARED_DELIMITER.match(text)
    text = text[declared.end() :] if declared else text
    delimiter, rows_above = _find_header(text, name, roles, declared[1] if declared else _DELIMITERS)
    rows = list(_rows(text, name, delimiter, strict=True))
    is_own = is_export(rows[rows_above].cells)
    header, *body = (SheetRow(line, [unguarded(cell, is_own) for cell in cells]) for line, cells in rows[rows_above:])
    for row in body:
        if any(row.cells[len(header.cells) :]):
            problem = f"this row has {len(row.cells)} cells, but the header has {len(header.cells)}"
            raise BacklogError(problem, file=name, line=row.line, hint=f"put quotes around a cell with `{delimiter}`")
    return Sheet(name, header.cells, [row for row in body if row.cells != header.cells], tuple(rows[:rows_above]))


def _find_header(text: str, name: str, roles: Roles, delimiters: str) -> tuple[str, int]:
    """The delimiter and the number of the row that give the most roles, of which the title must be one."""
    scores = {}
    for delimiter in delimiters:
        for at, row in enumerate(islice(_rows(text, name, delimiter, strict=False), _MOST_ROWS_ABOVE_HEADER)):
            if "title" in (found := roles.of(row.cells)):
                has_columns = sum(map(bool, row.cells)) > 1
                scores[delimiter, at] = (len(set(found) - {None}), has_columns, -at, delimiter == ",", delimiter)
    if not scores:
        hint = "name the column that holds the titles, as in: --column 'Its header=title'"
        raise BacklogError("no header with a column of titles was found", file=name, hint=hint)
    return max(scores, key=scores.__getitem__)


def _rows(text: str, name: str, delimiter: str, strict: bool) -> Iterator[SheetRow]:
    """Those that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield SheetRow(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        hint = 'close the quote at the end of its cell; a quote within a cell is written ""'
        raise BacklogError("a quoted cell does not end properly", file=name, line=line, hint=hint) from None


def _from_json(text: str, name: str) -> Sheet:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise BacklogError(f"not valid JSON: {error.msg}", file=name, line=error.lineno, hint=github.COMMAND) from None
    except RecursionError:
        raise BacklogError("this JSON is nested too deeply", file=name, hint=github.COMMAND) from None
    items = value.get("stories", [value]) if isinstance(value, dict) else value
    if not isinstance(items, list) or not all(isinstance(item, dict) and "title" in item for item in items):
        raise BacklogError("expected a list of issues, each with a `title`", file=name, hint=github.COMMAND)
    records = [_flat(item) for item in items]
    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [SheetRow(None, [record.get(key, "") for key in header]) for record in records]
    return Sheet(name, header, rows, unlisted_links=sum(map(github.unlisted_links, items)))


def _flat(item: dict[str, Any]) -> dict[str, str]:
    own = item.pop("fields") if isinstance(item.get("fields"), dict) else {}
    return {key: cell_of(value).strip() for key, value in (github.flat_issue(item) | own).items()}
