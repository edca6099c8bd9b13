"""The owners, labels and due dates in a sheet's cells."""

import re
from typing import NamedTuple

from compiler.resolve.team import names_in
from compiler.syntax.dates import read_date
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon
from grammar.model import Span

_JIRA_DATE = re.compile(r"^(\d\d?)[/-]([A-Za-z]{3})[/-](?:20)?(\d\d)\b")


class TeamCell(NamedTuple):
    """A row may have several for one role, as an export has the file's own column beside ours."""

    header: str
    role: str
    text: str
    value: tuple[str, ...] | str | None


def names_of(text: str, role: str, lexicon: Lexicon) -> tuple[str, ...]:
    """They are parted as in a backlog, so that they read back as they were written."""
    return names_in([Slot("cell", Span("", 0, 0, 0), line) for line in text.splitlines()], role, lexicon)


def readings_of(text: str, is_day_first: bool | None) -> list[str]:
    return [day.isoformat() for day in read_date(_JIRA_DATE.sub(r"\1 \2 20\3", text), is_day_first).readings]
