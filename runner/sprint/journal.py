"""A sprint's append-only journal: one JSON record a line, each holding the hash of the one before."""

import json
import os
import re
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from grammar.errors import BacklogError, RefusedError
from grammar.model import Frozen
from runner.sprint import machine
from runner.sprint.events import Event, Started
from runner.sprint.state import State
from runner.store import now
from writer import disk
from writer.posix import lock_folder

FORMAT = 1
_HASH = re.compile(rb',"hash":"([0-9a-f]{64})"\}')
_HASH_LENGTH = len(',"hash":""}') + 64


class Record(Frozen):
    version: int
    tool: str
    number: int
    at: str
    previous: str
    event: Event

    def sealed(self) -> tuple[bytes, str]:
        """The record as a line that ends in its own hash, and that hash."""
        body = self.model_dump_json(by_alias=True).encode()
        digest = sha256(body).hexdigest()
        return body[:-1] + b',"hash":"%s"}\n' % digest.encode(), digest


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal.jsonl"
        self.records: list[Record] = []
        self._count_file = folder / "journal.count"
        self._state: State | None = None
        self._last_hash, self._size = "", 0
        self._read()

    @property
    def state(self) -> State:
        assert self._state, "the journal is empty"
        return self._state

    def append(self, event: Event) -> None:
        """The one way in. A refused event appends nothing."""
        with lock_folder(self.path.parent):
            if self._state:
                machine.check(self._state, event)
            record = Record(
                version=FORMAT,
                tool=_tool(),
                number=len(self.records) + 1,
                at=now(),
                previous=self._last_hash,
                event=event,
            )
            line, _ = record.sealed()
            self._write(line)
            self._take(line[:-1])
            disk.save({self._count_file: b"%d\n" % len(self.records)})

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

    def _read(self) -> None:
        # The count is written after its record, so it must be read before.
        counted = self._count_file.read_text().strip() if self._count_file.exists() else ""
        *lines, torn = (self.path.read_bytes() if self.path.exists() else b"").split(b"\n")
        for line in lines:
            self._take(line)
        if counted.isdigit() and len(lines) + bool(torn) < int(counted):
            raise self._damaged("records were removed from its end")

    def _take(self, line: bytes) -> None:
        stated = _HASH.fullmatch(line, len(line) - _HASH_LENGTH)
        if not stated or sha256(line[:-_HASH_LENGTH] + b"}").hexdigest() != stated[1].decode():
            raise self._damaged("this record does not match its hash")
        try:
            record = Record.model_validate_json(line)
        except ValidationError:
            record = None
        if not record or record.version > FORMAT:
            problem = (
                f"this record was written by backlogc {json.loads(line).get('tool')}, "
                f"in a format that {_tool()} cannot read"
            )
            raise BacklogError(problem, file=str(self.path), line=len(self.records) + 1, hint="upgrade backlogc")
        if record.previous != self._last_hash:
            raise self._damaged("a record before this one was removed or replaced")
        if self._state and type(record.event) in machine.TRANSITIONS[self._state.stage]:
            machine.advance(self._state, record.event)
        elif not self._state and isinstance(record.event, Started):
            self._state = State(record.event)
        else:
            raise self._damaged("this event cannot happen here")
        self.records.append(record)
        self._last_hash, self._size = stated[1].decode(), self._size + len(line) + 1

    def _damaged(self, cause: str) -> BacklogError:
        hint = f"restore it, or delete {self.path.parent} to give the sprint up; its branch keeps the work"
        return BacklogError(
            f"the journal was edited: {cause}", file=str(self.path), line=len(self.records) + 1, hint=hint
        )


@cache
def _tool() -> str:
    return version("backlog-compiler")
