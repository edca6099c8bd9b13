"""What the columns of another tool's table mean."""

import re
from collections.abc import Mapping

from backlog.exchange.records import COLUMNS, is_export
from compiler.words.lexicon import Lexicon
from grammar.fields import FIELDS
from grammar.words.vocabulary import fold

# The names that Jira, Linear and GitHub use. Any other is looked up as a backlog's own column is.
_TRACKER_NAMES = {
    "id": ("issue key", "work item key"),
    "internal_id": ("issue id", "work item id", "uuid"),
    "title": ("summary", "title"),
    "description": ("body",),
    "type": ("issue type", "work type", "type", "issuetype"),
    "points": ("story point estimate",),
    "status_category": ("status category",),
    "resolution": ("resolution", "statereason"),
    "epic_title": ("epic title", "epic link summary"),
    "parent": ("parent", "parent id", "parent key", "parent issue"),
    "parent_title": ("parent summary",),
    "group": ("project", "milestone"),
    "depends_on": ("inward issue link blocks", "blockedby"),
    "archived": ("archived",),
    "blocks": ("outward issue link blocks", "blocks", "blocking"),
}
_TRACKER_ROLES = {fold(name): role for role, names in _TRACKER_NAMES.items() for name in names}
_BACKLOG_ROLES = {"estimate": "points", "note": "notes"}
CHOOSABLE = tuple(field.name for field in FIELDS)
_WRAPPED = re.compile(r"(?i)custom field \((.*)\)")


class Roles:
    def __init__(self, lexicon: Lexicon, chosen: Mapping[str, str]) -> None:
        """`chosen` gives roles to columns by their headers, and outranks every guess."""
        self._lexicon = lexicon
        self._chosen = {fold(name): role for name, role in chosen.items()}

    def of(self, header: list[str]) -> list[str | None]:
        """The role of each column. One column alone has the id, and one the title; if none does, another stands in."""
        fixed = len(COLUMNS) if is_export(header) else len(header)
        roles = [*map(self._role, header[:fixed]), *map(self._role_in_export, header[fixed:])]
        for role, stand_ins in {"id": ("internal_id",), "title": ("story", "description")}.items():
            own = [at for at, each in enumerate(roles) if each == role]
            rivals = own or [at for wanted in stand_ins for at, each in enumerate(roles) if each == wanted]
            for at in own:
                roles[at] = None
            if rivals:
                roles[min(rivals, key=lambda at: self._doubt(header[at]))] = role
        return [None if role == "story" else role for role in roles]

    def _role(self, name: str) -> str | None:
        if chosen := self._chosen.get(fold(name)):
            return None if chosen == "ignore" else chosen
        name = wrapped[1] if (wrapped := _WRAPPED.fullmatch(name)) else name
        if role := _TRACKER_ROLES.get(fold(name)):
            return role
        own = self._lexicon.team_role(name) or self._lexicon.role(name) or ""
        own = _BACKLOG_ROLES.get(own, own)
        return own if own in (*CHOOSABLE, "story", "tick") else None

    def _role_in_export(self, name: str) -> str | None:
        """After the fixed columns come the backlog's other fields, whatever a tracker means by their names."""
        if fold(name) in self._chosen:
            return self._role(name)
        return f"exported_{name}" if name in ("plan", "parent") else self._lexicon.team_role(name)

    def _doubt(self, name: str) -> int:
        if fold(name) in self._chosen:
            return 0
        return 1 if fold(name) in _TRACKER_ROLES else 2
