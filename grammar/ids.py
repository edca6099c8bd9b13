"""Ids: what they look like, when two are the same, and which comes next."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

_LETTER = "[A-Za-zА-Яа-яÉ]"
HYPHENS = "\u2010\u2011-"  # For the end of a set. Word processors and models type the first two.
_DIGIT_SOON = rf"(?=[A-Za-zА-Яа-яÉ_.{HYPHENS}]{{0,40}}\d)"
_PART = "[0-9A-Za-zА-Яа-яÉ]{1,26}"
NUMBERED = r"#?\d{1,9}[A-Za-z]?(?:\.\d{1,9}[A-Za-z]?){0,5}"
PREFIXED = rf"{_DIGIT_SOON}{_LETTER}(?:{_PART})?(?:[_.{HYPHENS}]{_PART}){{0,6}}"
ID = rf"(?>{PREFIXED}|{NUMBERED})(?![0-9A-Za-z])"
ANY_ID = re.compile(rf"(?<![0-9A-Za-z#]){ID}")
SIGN = re.compile(r"(?<=\w)(?:\+\++|[+#%](?!\w))|[<>≤≥$€£¥](?= ?\d)")  # As in `C++`, `C#` and `<5`.
_RUNS = re.compile(rf"\d{{1,30}}|[^\W\d_]+|{SIGN.pattern}")
_LAST_NUMBER = re.compile(r"(.*?)(\d{1,30})[a-zA-Z]?")
_REMEMBERED = 1 << 18


def is_id(text: str) -> bool:
    return ANY_ID.fullmatch(text) is not None


def with_plain_hyphens(text: str) -> str:
    return text if text.isascii() else re.sub(f"[{HYPHENS}]", "-", text)


@lru_cache(maxsize=_REMEMBERED)
def id_key(name: str) -> str:
    """Equal for spellings of one id: `US-01`, `us1` and `#US 1`. Also serves for titles, which may differ by a sign."""
    runs = _RUNS.findall(name.casefold())
    return ".".join([run.lstrip("0") or "0" for run in runs]) or name


@lru_cache(maxsize=_REMEMBERED)
def id_family(identifier: str) -> str:
    """Equal for ids of one series: the leading letters, or else how deep the numbering goes."""
    runs = id_key(identifier).split(".")
    return runs[0] if runs[0].isalpha() else "#" * sum(run.isdigit() for run in runs)


def natural_key(identifier: str) -> list[str]:
    """Sorts `US-2` before `US-10`."""
    return [part.zfill(12) if part.isdigit() else part for part in id_key(identifier).split(".")]


def is_numbered_after(child: str | None, parent: str | None) -> bool:
    """As `2.1` is after `2`."""
    return bool(child and parent and id_key(child).startswith(id_key(parent) + "."))


class IdIssuer:
    """Hands out ids that continue a series and were never used."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken: set[str] = set()
        self._highest: dict[str, int] = {}
        self._letters = ascii_lowercase
        for identifier in taken:
            self.reserve(identifier)

    def is_taken(self, identifier: str) -> bool:
        return id_key(identifier) in self._taken

    def reserve(self, identifier: str) -> None:
        self._taken.add(id_key(identifier))
        if match := _LAST_NUMBER.fullmatch(identifier):
            series = id_key(match[1] + "0")
            self._highest[series] = max(self._highest.get(series, 0), int(match[2]))
            self._letters = ascii_uppercase if identifier[-1].isupper() else self._letters

    def after(self, sample: str) -> str:
        """The next id of the series of `sample`, with its prefix and padding."""
        match = _LAST_NUMBER.fullmatch(sample)
        stem, digits = (match[1], match[2]) if match else (f"{sample}-", "1")
        number = self._highest.get(id_key(stem + "0"), 0) + 1
        identifier = f"{stem}{number:0{len(digits) if digits.startswith('0') else 1}}"
        self.reserve(identifier)
        return identifier

    def part_of(self, whole: str) -> str:
        """An id for a part of a split story: `4.2a`, then `4.2b`. In capitals, if the backlog has such ids."""
        if whole[-1].isdigit():
            for letter in self._letters:
                if not self.is_taken(whole + letter):
                    self.reserve(whole + letter)
                    return whole + letter
        return self.after(whole)
