"""What a person tells a sprint while it may be running. Only the holder of the lock writes the journal."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from grammar.model import Frozen
from runner.evidence.receipts import Printable
from runner.system.store import make_folder, save_json
from writer.disk import lock_folder


class Note(Frozen):
    """`words` for the next dispatch; or, with stories to `drop`, the reason."""

    version: Literal[1] = 1
    by: Printable
    words: Printable
    drop: tuple[str, ...] = ()


class Inbox:
    def __init__(self, sprint_folder: Path) -> None:
        self._folder = sprint_folder / "inbox"

    def post(self, note: Note) -> None:
        save_json(make_folder(self._folder) / f"{time.time_ns()}-{os.getpid()}.json", note)

    def notes(self) -> dict[Path, Note]:
        """The oldest first."""
        return {path: Note.model_validate_json(path.read_bytes()) for path in sorted(self._folder.glob("*.json"))}

    @contextmanager
    def attended(self) -> Iterator[None]:
        """For as long as a run is going on."""
        with lock_folder(make_folder(self._folder)):
            yield

    @property
    def is_attended(self) -> bool:
        try:
            with lock_folder(self._folder, wait=False):
                return False
        except OSError as error:
            return isinstance(error, BlockingIOError)
