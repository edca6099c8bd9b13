"""Every call that only POSIX systems have."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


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
