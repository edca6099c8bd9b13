"""Naming a story's file as its neighbour is named."""

import re
from datetime import date
from pathlib import PurePosixPath

from grammar.ids import id_key

_LONGEST_SLUG = 60
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def slug(title: str, joint: str = "-") -> str:
    return joint.join(re.findall(r"[^\W_]+", re.sub("['’]", "", title)))[:_LONGEST_SLUG].strip(joint)


def with_id(file: str, old: str | None, new: str) -> str:
    """The same path, unless the name starts with the old id."""
    path = PurePosixPath(file)
    spelt = _spelling_of(old, path.stem)
    return str(path.with_stem(_like(spelt, old or "", new) + path.stem[len(spelt) :])) if spelt else file


def name_like(file: str, old: str | None, new: str | None, title: str) -> str:
    """The name alone: an id or a date, what follows it, and the title in the same case."""
    stem = PurePosixPath(file).stem
    spelt, dated = _spelling_of(old, stem), _DATE.match(stem)
    rest = stem[len(spelt or (dated[0] if dated else "")) :]
    words = rest.lstrip(" ._-")
    start = _like(spelt, old or "", new) if spelt and new else date.today().isoformat() if dated else ""
    joint = max("-_ ", key=words.count)
    text = slug(title, joint) if words != words.lower() or rest.startswith(" - ") else slug(title, joint).lower()
    parts = (start, text if words or not start else "")
    return (rest[: len(rest) - len(words)].join(filter(None, parts)) or "story") + ".md"


def _spelling_of(identifier: str | None, stem: str) -> str:
    """How the name spells the id, or only its number, if it starts so."""
    keys = {id_key(identifier), id_key(re.sub(r"^\D+", "", identifier))} if identifier else set()
    starts = (stem[: end.end()] for end in re.finditer(r"[^\W_]+", stem))
    return next((start for start in starts if id_key(start) in keys), "")


def _like(spelt: str, old: str, new: str) -> str:
    if spelt[0].isdigit():
        new = re.sub(r"^\D+", "", new)
        new = new.replace(".", "-") if "." in old and "." not in spelt else new.zfill(len(spelt) * spelt.isdigit())
    return new.lower() if spelt.islower() else new
