"""Every call, signal and program that only POSIX systems have."""

import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
KILL = signal.SIGKILL


@contextmanager
def lock_folder(folder: Path, wait: bool = True) -> Iterator[None]:
    """Lock the folder itself, which leaves no lock file and survives the replacing of a file in it.

    Without `wait`, raises `BlockingIOError` if another process holds the lock.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def keep_owner(path: Path, like: os.stat_result) -> None:
    with suppress(OSError):
        os.chown(path, like.st_uid, like.st_gid)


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
