"""`.backlogc/`: receipts, acceptances and journals. It ignores itself, so it never voids a seal."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from runner.git import Git
from writer import disk

FOLDER = ".backlogc"


def store_path(git: Git, *parts: str) -> Path:
    return git.main_top.joinpath(FOLDER, *parts)


def store_folder(git: Git, *parts: str) -> Path:
    """As `store_path`, and creates it."""
    return store_folder_in(git.main_top, *parts)


def store_folder_in(top: Path, *parts: str) -> Path:
    folder = top.joinpath(FOLDER, *parts)
    folder.mkdir(parents=True, exist_ok=True)
    if not (ignore := top / FOLDER / ".gitignore").exists():
        disk.save({ignore: b"*\n"})
    return folder


def save_json(path: Path, value: BaseModel) -> None:
    disk.save({path: value.model_dump_json(indent=2, by_alias=True).encode() + b"\n"})


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def printable(text: str) -> str:
    """Without the stand-ins for undecodable bytes, which JSON cannot hold."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
