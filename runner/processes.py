"""Running a program under a deadline. When the call returns, the program's whole tree has ended."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from grammar import limits
from writer.posix import adopt_orphans, session_of

_GRACE = 2.0
_CLOCK_SLACK = 2.0
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(frozen=True)
class Ended:
    status: int
    seconds: float
    cut_off: Literal["deadline", "output"] | None = None


def run_process(
    command: Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    deadline: float,
    output: Path,
    errors: Path | None = None,
    stdin: Path | None = None,
    pid_file: Path | None = None,
) -> Ended:
    """Streams go to files, not pipes, so that nothing blocks and nothing is lost if backlogc is killed."""
    adopt_orphans()
    if pid_file:
        # The process notes its own id, so that there is no moment at which it runs unrecorded.
        command = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(pid_file), *command]
    bystanders = {child.pid for child in psutil.Process().children()}
    logs, began = [output, *filter(None, [errors])], time.monotonic()
    with ExitStack() as files, _signals(_interrupt):
        out, *err = [files.enter_context(path.open("wb")) for path in logs]
        source = files.enter_context(Path(stdin or os.devnull).open("rb"))
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=source, stdout=out, stderr=(err or [out])[0], start_new_session=True
        )
        try:
            cut_off = _wait(process, began + deadline, logs)
        finally:
            with _signals(signal.SIG_IGN):
                _end(
                    lambda: (
                        _with_descendants(c for c in psutil.Process().children() if c.pid not in bystanders)
                        | _in_session(process.pid)
                    )
                )
    status = process.returncode if process.returncode is not None else -signal.SIGKILL
    process.poll()
    # The orphans that were adopted are ours to reap.
    psutil.wait_procs([child for child in psutil.Process().children() if child.pid not in bystanders], timeout=0)
    return Ended(status, round(time.monotonic() - began, 3), cut_off)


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


def tail(path: Path, size: int = limits.KEPT_OUTPUT_BYTES) -> str:
    with path.open("rb") as file:
        skipped = file.seek(max(path.stat().st_size - size, 0))
        return f"[{skipped:,} earlier bytes left out]\n" * bool(skipped) + file.read().decode(errors="replace")


def _wait(process: "subprocess.Popen[bytes]", until: float, logs: list[Path]) -> Literal["deadline", "output"] | None:
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=0.1)
        if sum(log.stat().st_size for log in logs if log.exists()) > limits.COMMAND_OUTPUT_BYTES:
            return "output"
        if process.returncode is not None:
            return None
        if time.monotonic() > until:
            return "deadline"


def _end(find: Callable[[], set[psutil.Process]]) -> None:
    """Interrupt, so that programs can clean up; then kill, until none is left to start another."""
    tree = _living(find())
    for sent in (signal.SIGINT, signal.SIGTERM, *[signal.SIGKILL] * 20):
        for process in tree:
            with suppress(psutil.Error):
                process.send_signal(sent)
        until = time.monotonic() + (_GRACE / 2 if sent != signal.SIGKILL else 0.1)
        while _living(tree) and time.monotonic() < until:
            time.sleep(0.02)
        if not tree or not (tree := _living(tree | find())):
            break


def _living(processes: set[psutil.Process]) -> set[psutil.Process]:
    living = set()
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.add(process)
    return living


def _in_session(session: int) -> set[psutil.Process]:
    members = set()
    for pid in (pid for pid in psutil.pids() if session_of(pid) == session):
        with suppress(psutil.Error):
            members.add(psutil.Process(pid))
    return members


def _with_descendants(roots: Iterable[psutil.Process]) -> set[psutil.Process]:
    tree = set()
    for root in roots:
        with suppress(psutil.Error):
            tree |= {root, *root.children(recursive=True)}
    return tree


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt


@contextmanager
def _signals(handler: Callable[[int, object], None] | signal.Handlers) -> Iterator[None]:
    """A signal that was ignored, as under nohup, stays so."""
    can_handle = threading.current_thread() is threading.main_thread()
    wanted = [number for number in _ENDING_SIGNALS if can_handle and signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in wanted}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)
