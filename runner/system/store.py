"""`.backlogc/`: receipts, acceptances and journals. It ignores itself, so it never voids a seal."""

import os
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from grammar.errors import BacklogError
from runner.system.git import Git
from writer import disk

FOLDER = ".backlogc"


def store_path(git: Git, *parts: str) -> Path:
    return git.main_top.joinpath(FOLDER, *parts)


def store_folder(top: Path, *parts: str) -> Path:
    """A folder of the store under `top`, created if need be. One that cannot be written is an error at once."""
    store = top / FOLDER
    folder = make_folder(store.joinpath(*parts))
    if not os.access(folder, os.W_OK):
        raise BacklogError("this folder is read-only", file=str(folder), hint=f"make {store} writable")
    if not (ignore := store / ".gitignore").exists():
        disk.save({ignore: b"*\n"})
    return folder


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise BacklogError("cannot create: a file is in the way", file=str(folder), hint="move that file") from None
    except OSError as error:
        raise disk.failure("create", str(folder), error) from None
    return folder


def fresh_folder(parent: Path, prefix: str) -> Path:
    """With a name that no other process is given."""
    try:
        return Path(tempfile.mkdtemp(prefix=f"{prefix}-", dir=parent))
    except OSError as error:
        raise disk.failure("create a folder in", str(parent), error) from None


def save_json(path: Path, value: BaseModel) -> None:
    disk.save({path: value.model_dump_json(indent=2, by_alias=True).encode() + b"\n"})


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
