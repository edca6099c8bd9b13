"""Finding all that a program has started, and ending it."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

Processes = set[psutil.Process]
# Each signal, and the seconds that it is given to work. First ask, so that programs can clean up.
_ESCALATION = [(signal.SIGINT, 1.0), (signal.SIGTERM, 1.0), *[(signal.SIGKILL, 0.1)] * 20]
_CLOCK_SLACK = 2.0


def adopt_orphans() -> None:
    """On Linux, become the parent of any descendant whose parent ends, so that a daemon can still be found."""
    if sys.platform == "linux":
        import ctypes

        set_child_subreaper = 36
        ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)


def own_children() -> Processes:
    return set(psutil.Process().children())


def end_tree(leader: int, bystanders: Processes) -> None:
    """End the session of our child `leader`, and every other child but the `bystanders`: those are its orphans."""
    found = _end(lambda: _with_descendants(own_children() - bystanders) | _in_session(leader))
    psutil.wait_procs(found, timeout=0)  # Reaps those that were adopted.


def end_leftovers(pid_file: Path) -> bool:
    """End what a killed run left behind. True if the program itself was still running."""
    noted = pid_file.read_text().strip() if pid_file.exists() else ""
    if not noted.isdigit() or pid_file.stat().st_mtime < psutil.boot_time():
        return False
    was_running = False
    with suppress(psutil.Error):
        leader = psutil.Process(int(noted))
        if leader.create_time() > pid_file.stat().st_mtime + _CLOCK_SLACK:
            return False  # The id has since gone to another process.
        was_running = bool(_living({leader}))
    _end(lambda: _with_descendants(_in_session(int(noted))))
    return was_running


def _end(find: Callable[[], Processes]) -> Processes:
    """Look again after each signal, until none is left to start another. Returns all that were found."""
    found = find()
    for sent, grace in _ESCALATION:
        if not (living := _living(found)):
            break
        for process in living:
            with suppress(psutil.Error):
                process.send_signal(sent)
        until = time.monotonic() + grace
        while _living(living) and time.monotonic() < until:
            time.sleep(0.02)
        found |= find()
    return found


def _living(processes: Processes) -> Processes:
    living = set()
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.add(process)
    return living


def _in_session(session: int) -> Processes:
    members = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == session:
                members.add(psutil.Process(pid))
    return members


def _with_descendants(roots: Iterable[psutil.Process]) -> Processes:
    tree = set()
    for root in roots:
        with suppress(psutil.Error):
            tree |= {root, *root.children(recursive=True)}
    return tree
