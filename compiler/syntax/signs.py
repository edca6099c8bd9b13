"""The signs by which Obsidian's Tasks gives values at the end of a task's line."""

import re
from collections.abc import Iterator

from compiler.syntax.slots import Slot

PRIORITIES = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
ROLES = {"🆔": "id", "⛔": "depends_on", "📅": "due", "⏳": "scheduled", "🛫": "start"}
_SIGN = re.compile(rf" +(?:([{''.join(ROLES)}])\ufe0f? ?([\w-]+(?:, ?[\w-]+)*)|([{''.join(PRIORITIES)}]\ufe0f?))")


def read_signs(tail: Slot) -> Iterator[tuple[str, Slot]]:
    """Each value with its role or name. A list of ids gives a slot for each."""
    for sign in _SIGN.finditer(tail.text):
        outer = tail.span.part(*sign.span())
        if sign[3]:
            yield "priority", Slot("sign", tail.span.part(*sign.span(3)), PRIORITIES[sign[3][0]], outer)
        for value in re.finditer(r"[\w-]+", sign[2] or ""):
            span = tail.span.part(sign.start(2) + value.start(), sign.start(2) + value.end())
            yield ROLES[sign[1]], Slot("sign", span, value[0], outer)


def sign_of_priority(priority: str) -> str | None:
    return next((sign for sign, name in PRIORITIES.items() if name == priority), None)


def signed(role: str, value: str) -> str | None:
    """The value as it ends a line, if a sign can say it."""
    if role == "priority":
        return (sign := sign_of_priority(value)) and f" {sign}"
    sign = next((sign for sign, own in ROLES.items() if own == role), None)
    return f" {sign} {value}" if sign and re.fullmatch(r"[\w,-]+", value) else None
