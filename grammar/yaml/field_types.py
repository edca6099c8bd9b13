"""Kinds of value that patches, settings and contracts share, each forgiving in how it is spelt."""

import re
from datetime import date
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator

from grammar.ids import is_id
from grammar.model import Number, Status, tidy_number
from grammar.text.code_blocks import code_lines
from grammar.text.encoding import GUESSED, decode, is_codec
from grammar.words.vocabulary import Vocabulary
from grammar.yaml.loading import MisspeltError
from grammar.yaml.nodes import snake_case

# Control characters, a byte-order mark, and half a character, which cannot be stored.
UNFIT = re.compile("[\0-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufeff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_RAW_BYTES = re.compile("[ -~\udc80-\udcff]+")
_ODD_SPACE = re.compile(r"[^\S \t]")
SETTABLE = [status.value for status in Status if status is not Status.UNKNOWN]


def _printable(text: str) -> str:
    """Without control characters. Bytes of an argument that the locale could not decode are read as a file's are."""
    if _UNDECODED.search(text):
        text = _RAW_BYTES.sub(lambda run: decode(run[0].encode(errors="surrogateescape"), "an argument")[0], text)
    return UNFIT.sub("", text)


def one_line(text: str) -> str:
    if not (line := " ".join(_printable(text).split())):
        raise ValueError("must not be empty")
    return line


def _lines(text: str) -> str:
    """Blank lines and indents stay. Outside code, a line has plain spaces and none at its end."""
    lines = _printable(text).splitlines()
    code = code_lines(lines)
    kept = (
        line if at in code and line.strip() else _ODD_SPACE.sub(" ", line).rstrip() for at, line in enumerate(lines)
    )
    return "\n".join(kept).strip("\n") if len(lines) > 1 else " ".join("".join(lines).split())


def _identifier(text: str) -> str:
    if not is_id(text):
        raise ValueError(f"`{text}` does not look like an id, such as US-12, E3 or 4.2")
    return text


def _points(value: object) -> Number | None:
    text = str(value).strip().replace(",", ".")
    if value is None or text.lower() in ("?", "-", "–", "—", "none"):
        return None
    if not re.fullmatch(r"\d{1,6}(\.\d{1,3})?", text):
        raise ValueError(f"`{value}` is not a number of points, such as 3 or 0.5; `?` means no estimate")
    return tidy_number(float(text))


def _status(value: object) -> object:
    if value is None or value in SETTABLE:
        return value
    words = Vocabulary()
    word = str(value).strip().removesuffix("\ufe0f")
    if status := words.exact(word, "status") or words.marks.get(word):
        return status
    raise MisspeltError(f"unknown status `{value}`", word, SETTABLE)


def _name(text: str) -> str:
    if re.search("[,;]", text) or not (name := text.lstrip("@#")):
        raise ValueError(f"`{text}` is not one name; give each by itself")
    return name


def _day(value: object) -> str | None:
    if value is None or str(value).strip().lower() in ("", "-", "none"):
        return None
    try:
        return date.fromisoformat(str(value).strip()).isoformat()
    except ValueError:
        raise ValueError(f"`{value}` is not a date such as 2026-03-31; `none` means no date") from None


def _codec(name: str) -> str:
    if not is_codec(name):
        raise MisspeltError(f"unknown encoding `{name}`", name, ("utf-8", *GUESSED))
    return name


def _version(value: object) -> object:
    if str(value) != "1":
        raise ValueError(f"this backlogc reads format version 1, not {value}; upgrade backlogc")
    return 1


def one_of(*choices: str) -> BeforeValidator:
    """Accepts a choice in any letter case, and suggests the nearest for anything else."""
    by_spelling = {snake_case(choice): choice for choice in choices}

    def choose(value: object) -> str:
        if snake_case(value) not in by_spelling:
            raise MisspeltError(f"`{value}` is not allowed here", str(value), choices)
        return by_spelling[snake_case(value)]

    literal: Any = Literal
    return BeforeValidator(choose, json_schema_input_type=literal[choices])


T = TypeVar("T")
Line = Annotated[str, AfterValidator(one_line)]
Text = Annotated[str, AfterValidator(_lines)]
NewId = Annotated[Line, AfterValidator(_identifier)]
Name = Annotated[Line, AfterValidator(_name)]
Day = Annotated[str | None, BeforeValidator(_day)]
Points = Annotated[Number | None, BeforeValidator(_points)]
NewStatus = Annotated[Status, BeforeValidator(_status)]
Codec = Annotated[Line, AfterValidator(_codec)]
Version = Annotated[Literal[1], BeforeValidator(_version)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
