"""The command, run in this process: a real one costs almost half a second."""

import gc
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from backlog.cli import main


class Ran(NamedTuple):
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


def run(*args, status=0, encoding="utf-8", stdin=b""):
    """`encoding` is that of the terminal."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, newline="", write_through=True) for _ in range(2))
    code, thresholds = 0, gc.get_threshold()
    given = patch.multiple(sys, argv=["backlogc", *map(str, args)], stdin=io.TextIOWrapper(io.BytesIO(stdin)))
    with given, redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    gc.set_threshold(*thresholds)
    ran = Ran(out.buffer.getvalue(), err.buffer.getvalue().decode(encoding))
    assert code == status, ran
    return ran


def stories(file="backlog.md"):
    return {story["id"] or story["title"]: story for story in run("compile", file).json["stories"]}
