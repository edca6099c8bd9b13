"""The one module that reads and saves a user's files. A saved file is whole: old or new."""

import errno
import fcntl
import os
import shlex
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from grammar import limits
from grammar.errors import BacklogError, RefusedError

_ADVICE = {
    errno.ENOSPC: "free some disk space, then run the command again",
    errno.EDQUOT: "free some disk space, then run the command again",
    errno.EISDIR: "name a file in it",
    errno.ENOENT: "check the path",
}


def read(path: Path, name: str | None = None) -> bytes:
    """At most one byte past the size limit, which is enough to refuse the file."""
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise failure("read", name or str(path), error) from None


@contextmanager
def locked(paths: Iterable[Path]) -> Iterator[None]:
    """Keep other backlogc processes from changing these files, from the read to the save."""
    with ExitStack() as locks:
        for folder in sorted({path.resolve().parent for path in paths}):
            if folder.is_dir():
                locks.enter_context(lock_folder(folder))
        yield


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


def save(new: Mapping[Path, bytes | None], expected: Mapping[Path, bytes | None] | None = None) -> None:
    """Replace, create or delete each file, unless one is no longer as `expected`. `None` is a file that is not there.

    All are staged before the first swap, and deleting comes last. A file keeps its mode and any symlink to it.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, data in new.items():
            _refuse_unwritable(path)
            if data is not None:
                _stage(path, data, staged)
        for path, data in (expected or {}).items():
            if (read(path) if path.exists() else None) != data:
                problem = "something else saved this file meanwhile"
                raise RefusedError(problem, file=str(path), hint="run the command again")
        for path, temporary in staged.items():
            temporary.replace(path.resolve())
        for path in new.keys() - staged.keys():
            path.unlink(missing_ok=True)
    except OSError as error:
        raise failure("save", str(path), error) from None
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _refuse_unwritable(path: Path) -> None:
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        hint = f"chmod u+w {shlex.quote(str(path))}"
        raise BacklogError("cannot save: the file is read-only", file=str(path), hint=hint)
    if path.exists() and not path.is_file():
        raise BacklogError("cannot save: this is not an ordinary file", file=str(path), hint="name a file")


def _stage(path: Path, data: bytes, staged: dict[Path, Path]) -> None:
    target = path.resolve()
    old = target.stat() if target.exists() else None
    temporary = target.with_name(f".backlogc-{os.urandom(8).hex()}.tmp")
    # Unlike with `mkstemp`, a new file gets the mode that the umask gives any other.
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666)
    staged[path] = temporary
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)
    if old:
        with suppress(OSError):
            os.chown(temporary, old.st_uid, old.st_gid)
        temporary.chmod(stat.S_IMODE(old.st_mode))


def failure(verb: str, name: str, error: OSError) -> BacklogError:
    cause = "this is a folder" if error.errno == errno.EISDIR else (error.strerror or str(error)).lower()
    hint = _ADVICE.get(error.errno or 0, "check its permissions")
    return BacklogError(f"cannot {verb}: {cause}", file=name, hint=hint)
