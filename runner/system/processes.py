"""Running a program under a deadline. When the call returns, the program's whole tree has ended."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grammar import limits
from runner.system.process_trees import adopt_orphans, end_tree, own_children

CutOff = Literal["deadline", "output", "lingering"]
TOO_MUCH_OUTPUT = f"was ended after {limits.COMMAND_OUTPUT_BYTES // limits.MEGABYTE} MB of output"
_SECONDS_BETWEEN_LOOKS = 0.1
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(frozen=True)
class Exit:
    status: int
    seconds: float
    cut_off: CutOff | None = None


def noting_its_pid(command: Sequence[str], pid_file: Path) -> list[str]:
    """The process writes the file itself, so that there is no moment at which it runs unrecorded."""
    return ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(pid_file), *command]


def run_process(
    command: Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    deadline: float,
    output: Path,
    errors: Path | None = None,
    stdin: Path | None = None,
    is_lingering: Callable[[], bool] = lambda: False,
) -> Exit:
    """Streams go to files, not pipes, so that nothing blocks and nothing is lost if backlogc is killed."""
    adopt_orphans()
    bystanders, began = own_children(), time.monotonic()
    with ExitStack() as files, interruptible():
        source = files.enter_context(Path(stdin or os.devnull).open("rb"))
        out = files.enter_context(output.open("wb"))
        err = files.enter_context(errors.open("wb")) if errors else out
        # It leads a session of its own, by which its descendants are known.
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=source, stdout=out, stderr=err, start_new_session=True
        )
        try:
            cut_off = _wait(process, began + deadline, {output, errors or output}, is_lingering)
            # A program that has to be ended has not succeeded, whatever status it gives then.
            status = -signal.SIGKILL if process.returncode is None else process.returncode
        finally:
            with _ending_signals(signal.SIG_IGN):
                end_tree(process.pid, bystanders)
    return Exit(status, round(time.monotonic() - began, 3), cut_off)


def interruptible() -> AbstractContextManager[None]:
    """Meanwhile, each signal that would end this process does as Ctrl-C does."""
    return _ending_signals(_interrupt)


def tail(path: Path, size: int = limits.KEPT_OUTPUT_BYTES) -> str:
    with path.open("rb") as file:
        skipped = file.seek(max(path.stat().st_size - size, 0))
        text = file.read().decode(errors="replace")
    return f"[{skipped:,} earlier bytes left out]\n{text}" if skipped else text


def _wait(
    process: subprocess.Popen[bytes], until: float, logs: set[Path], is_lingering: Callable[[], bool]
) -> CutOff | None:
    # With a timeout, `wait` sleeps between polls. A thread learns of the end at once.
    waiter = threading.Thread(target=process.wait, daemon=True)
    waiter.start()
    while True:
        waiter.join(_SECONDS_BETWEEN_LOOKS)
        has_ended = not waiter.is_alive()
        if sum(log.stat().st_size for log in logs if log.exists()) > limits.COMMAND_OUTPUT_BYTES:
            return "output"
        if has_ended:
            return None
        if time.monotonic() > until:
            return "deadline"
        if is_lingering():
            return "lingering"


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt


@contextmanager
def _ending_signals(handler: Callable[[int, object], None] | signal.Handlers) -> Iterator[None]:
    """A signal that was ignored, as under nohup, stays so."""
    can_handle = threading.current_thread() is threading.main_thread()
    wanted = [each for each in _ENDING_SIGNALS if can_handle and signal.getsignal(each) is not signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in wanted}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)
