"""Temporary folders that not even a kill leaves behind: the next process that needs one clears them away."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from runner.system.process_trees import end_leftovers
from writer.disk import lock_folder

_PREFIX = "backlogc-scratch-"


def pid_file_in(folder: Path) -> Path:
    """Where a command that runs in a scratch folder notes its process."""
    return folder / "pid"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It is locked while in use, and a lock ends with its process."""
    clear_abandoned()
    while True:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        with ExitStack() as stack:
            with suppress(FileNotFoundError):
                stack.enter_context(lock_folder(folder))
            if folder.exists():  # Before it was locked, another process may have taken it for abandoned.
                stack.callback(remove_folder, folder)
                yield folder
                return


def clear_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError), lock_folder(folder, wait=False):
            clear_away(folder)


def clear_away(folder: Path) -> None:
    """Remove the folder of a process that was killed, and end the command that it left running there."""
    end_leftovers(pid_file_in(folder))
    remove_folder(folder)


def remove_folder(folder: Path) -> None:
    """Some tools, such as Go, make their folders read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    for inner in folder.rglob("*"):
        if inner.is_dir() and not inner.is_symlink():
            with suppress(OSError):
                inner.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)
