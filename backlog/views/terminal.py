"""Printing: colour on a terminal only, and no text from a file can drive the terminal."""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import TextIO, TypeVar

from pydantic_core import to_jsonable_python

from grammar.text.width import display_width

Value = TypeVar("Value")

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Styles travel under a mark that no file can guess, so that only ours become escape codes.
_MARK = f"\ufdd0{os.urandom(4).hex()}"
_STYLE = re.compile(f"{_MARK}([\\d;]*)\ufdd1")
STATUS_COLOURS = {
    "done": "green",
    "wip": "yellow",
    "blocked": "red",
    "unknown": "red",
    "parked": "dim",
    "dropped": "dim",
}


def paint(text: object, *styles: str) -> str:
    codes = ";".join(str(_CODES[style]) for style in styles if style)
    return f"{_MARK}{codes}\ufdd1{text}{_MARK}\ufdd1" if codes else str(text)


def unpainted(text: str) -> str:
    return _STYLE.sub("", text)


def say(text: str = "", stream: TextIO | None = None) -> None:
    """A result, to standard output."""
    stream = stream or sys.stdout
    text = _CONTROL.sub("\ufffd", text)
    stream.write(_STYLE.sub("\x1b[\\1m" if _has_colour(stream) else "", text) + "\n")


def remark(text: str = "") -> None:
    """Progress or an error, to standard error."""
    sys.stdout.flush()
    say(text, sys.stderr)


def say_json(value: object) -> None:
    sys.stdout.write(json.dumps(to_jsonable_python(value), indent=2) + "\n")


def say_json_line(value: object) -> None:
    """For output that goes on for a while."""
    sys.stdout.write(json.dumps(to_jsonable_python(value)) + "\n")


def answer(value: Value, show: Callable[[Value], str], as_json: bool) -> None:
    if as_json:
        say_json(value)
    else:
        say(show(value))


def note(where: str, message: str) -> None:
    remark(f"{paint('note:', 'yellow')} {where}: {message}")


def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def can_show(symbols: str) -> bool:
    return symbols.encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) == symbols


def width(text: str) -> int:
    return display_width(unpainted(text))


def table(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    """Rows in columns. A column that is empty in every row takes no room."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True) if room)
        for row in rows
    )
    return "\n".join(indent + line.rstrip() for line in lines)


def coloured_diff(diff: str) -> str:
    styles = (("+++", "bold"), ("---", "bold"), ("@@", "cyan"), ("+", "green"), ("-", "red"), ("", ""))
    return "\n".join(
        paint(line, next(s for start, s in styles if line.startswith(start)))
        for line in re.split(r"\r?\n", diff.rstrip("\r\n"))
    )
