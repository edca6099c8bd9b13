"""Reading a program's JSON events. Programs change often, so whatever is not understood is passed over."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from runner.system.processes import tail

JsonObject = dict[str, Any]
LAST_WORDS = 600
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def events_in(path: Path) -> Iterator[JsonObject]:
    """A program that was killed may have left half a line."""
    if path.is_file():
        with path.open("rb") as lines:
            yield from filter(None, map(json_object, lines))


def json_object(text: str | bytes) -> JsonObject:
    with suppress(ValueError, RecursionError):
        # A program that shortens a text may cut a character in half, which no record of ours could hold.
        whole = json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace")
        if isinstance(value := json.loads(whole), dict):
            return value
    return {}


def of_type(events: Iterable[JsonObject], *types: str) -> list[JsonObject]:
    return [event for event in events if event.get("type") in types]


def last_of(events: Iterable[JsonObject], *types: str) -> JsonObject:
    """The last event of these types, or an empty one."""
    found = of_type(events, *types)
    return found[-1] if found else {}


def part(event: JsonObject, *keys: str) -> JsonObject:
    """The object under these keys, or an empty one."""
    for key in keys:
        inner = event.get(key)
        event = inner if isinstance(inner, dict) else {}
    return event


def parts(value: object) -> list[JsonObject]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def total(records: Iterable[JsonObject], key: str) -> int:
    return sum(count for record in records if isinstance(count := record.get(key), int) and count > 0)


def total_cost(records: Iterable[JsonObject]) -> float | None:
    """A program gives no cost, or zero, for a model whose prices it does not know."""
    return sum(cost for record in records if isinstance(cost := record.get("cost"), int | float)) or None


def last_words(said: object, errors: Path) -> str:
    """The model's last message; without one, whatever the program complained of."""
    text = str(said or (tail(errors, LAST_WORDS) if errors.exists() else ""))
    return _COLOUR.sub("", text).strip()[-LAST_WORDS:]
