"""Shells, sessions and signals, which only POSIX systems have."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
KILL = signal.SIGKILL


def in_shell(command: str) -> list[str]:
    return ["sh", "-c", command]


def noting_its_pid(command: Sequence[str], pid_file: Path) -> list[str]:
    """The process writes the file itself, so that there is no moment at which it runs unrecorded."""
    return [*in_shell('echo $$ >"$0" && exec "$@"'), str(pid_file), *command]


def start_session(
    command: Sequence[bytes], folder: Path, env: Mapping[str, str], source: IO[bytes], out: IO[bytes], err: IO[bytes]
) -> "subprocess.Popen[bytes]":
    """The process leads a session of its own, by which its descendants are known."""
    return subprocess.Popen(command, cwd=folder, env=env, stdin=source, stdout=out, stderr=err, start_new_session=True)


def session_of(pid: int) -> int | None:
    try:
        return os.getsid(pid)
    except OSError:
        return None


def adopt_orphans() -> None:
    """On Linux, become the parent of any descendant whose parent ends, so that a daemon can still be found."""
    if sys.platform == "linux":
        import ctypes

        set_child_subreaper = 36
        ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)
