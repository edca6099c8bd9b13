"""A sprint's append-only journal: one JSON record a line, each holding the hash of the one before."""

import json
import os
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from grammar.errors import BacklogError, RefusedError
from grammar.model import Frozen
from runner.sprint.machine import transitions
from runner.sprint.machine.events import Event, Started
from runner.sprint.machine.state import State
from runner.system.store import now
from writer import disk

FORMAT = 1
# The hash is of the record's JSON without this last key.
_ENDING = b',"hash":"%s"}'
_ENDING_LENGTH = len(_ENDING % sha256().hexdigest().encode())


class Record(Frozen):
    version: int
    tool: str
    number: int
    at: str
    previous: str
    event: Event

    def as_line(self) -> tuple[bytes, str]:
        """The record as a line that ends in its own hash, and that hash."""
        body = self.model_dump_json(by_alias=True).encode()
        digest = sha256(body).hexdigest()
        return body.removesuffix(b"}") + _ENDING % digest.encode() + b"\n", digest


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal.jsonl"
        self.records: list[Record] = []
        self._count_file = folder / "journal.count"
        self._state: State | None = None
        self._last_hash, self._size = "", 0
        self.catch_up()

    @property
    def state(self) -> State:
        assert self._state, "the journal is empty"
        return self._state

    @property
    def events(self) -> list[Event]:
        return [record.event for record in self.records]

    def append(self, event: Event) -> None:
        """The one way in. A refused event appends nothing."""
        with disk.lock_folder(self.path.parent):
            if self._state:
                transitions.check(self._state, event)
            record = Record(
                version=FORMAT,
                tool=_own_version(),
                number=len(self.records) + 1,
                at=now(),
                previous=self._last_hash,
                event=event,
            )
            line, _ = record.as_line()
            self._write(line)
            self._take(line[:-1])
            disk.save({self._count_file: b"%d\n" % len(self.records)})

    def catch_up(self) -> None:
        """Read what has been written since this journal last looked."""
        # The count is written after its record, so it must be read before.
        counted = self._count_file.read_text().strip() if self._count_file.exists() else ""
        *lines, torn = self._unread().split(b"\n")
        for line in lines:
            self._take(line)
        if counted.isdigit() and len(self.records) + bool(torn) < int(counted):
            raise self._damaged("records were removed from its end")

    def _unread(self) -> bytes:
        if not self.path.exists():
            return b""
        with self.path.open("rb") as file:
            file.seek(self._size)
            return file.read()

    def _write(self, line: bytes) -> None:
        try:
            with self.path.open("a+b") as file:
                file.seek(self._size)
                if b"\n" in file.read():
                    raise RefusedError("another backlogc wrote to this sprint meanwhile", hint="run the command again")
                file.truncate(self._size)  # Drops a line that a crash tore.
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise disk.failure("append to", str(self.path), error) from None

    def _take(self, line: bytes) -> None:
        digest = self._checked_hash(line)
        record = self._record_in(line)
        if record.previous != self._last_hash:
            raise self._damaged("a record before this one was removed or replaced")
        if self._state and type(record.event) in transitions.TRANSITIONS[self._state.stage]:
            transitions.advance(self._state, record.event)
        elif not self._state and isinstance(record.event, Started):
            self._state = State(record.event)
        else:
            raise self._damaged("this event cannot happen here")
        self.records.append(record)
        self._last_hash = digest
        self._size += len(line) + 1

    def _checked_hash(self, line: bytes) -> str:
        digest = sha256(line[:-_ENDING_LENGTH] + b"}").hexdigest()
        if not line.endswith(_ENDING % digest.encode()):
            raise self._damaged("this record does not match its hash")
        return digest

    def _record_in(self, line: bytes) -> Record:
        with suppress(ValidationError):
            if (record := Record.model_validate_json(line)).version <= FORMAT:
                return record
        writer = json.loads(line).get("tool")
        problem = f"this record was written by backlogc {writer}, in a format that {_own_version()} cannot read"
        raise self._error(problem, "upgrade backlogc")

    def _damaged(self, cause: str) -> BacklogError:
        hint = f"restore it, or delete {self.path.parent} to give the sprint up; its branch keeps the work"
        return self._error(f"the journal was edited: {cause}", hint)

    def _error(self, problem: str, hint: str) -> BacklogError:
        return BacklogError(problem, file=str(self.path), line=len(self.records) + 1, hint=hint)


@cache
def _own_version() -> str:
    return version("backlog-compiler")
