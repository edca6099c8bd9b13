"""Values that describe running something: commands, durations and paths in a repository."""

import posixpath
import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


def _command(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and (not value.strip() or "\0" in value):
        raise ValueError("must be a shell command")
    return value.strip() if isinstance(value, str) else value


def _seconds(value: object) -> float:
    if not (found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smh]?)", str(value).strip().lower())):
        raise ValueError(f"`{value}` is not a duration, such as 90, 90s, 15m or 2h")
    return float(found[1]) * _UNITS[found[2]]


def _inside_repository(path: str) -> str:
    normal = posixpath.normpath(path.strip())
    if "\0" in path or normal.startswith("/") or normal == "." or {"..", ".git"} & set(normal.split("/")):
        raise ValueError(f"`{path}` is not a path inside the repository, from its top folder")
    return f"{normal}/" if path.strip().endswith("/") else normal


Command = Annotated[str, BeforeValidator(_command)]
Seconds = Annotated[float, Field(gt=0), BeforeValidator(_seconds)]
RepositoryPath = Annotated[str, AfterValidator(_inside_repository)]
