"""Running a short command of the user's, such as `gh`, for what it prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from runner.system.git import plain_environment
from runner.system.processes import noting_its_pid, run_process, tail
from runner.system.scratch import pid_file_in, scratch_folder

_LONGEST_COMPLAINT = 600


class Errand(NamedTuple):
    """`problem` is empty if the command succeeded."""

    output: str
    problem: str


def run_errand(
    command: Sequence[str], folder: Path, deadline: float, stdin: str = "", env: Mapping[str, str] | None = None
) -> Errand:
    """It has no terminal, so it cannot wait for an answer."""
    with scratch_folder() as scratch:
        given, output, errors = (scratch / name for name in ("stdin", "stdout", "stderr"))
        given.write_bytes(stdin.encode(errors="replace"))
        noted, variables = noting_its_pid(command, pid_file_in(scratch)), {**plain_environment(), **(env or {})}
        ended = run_process(noted, folder, variables, deadline, output, errors, given)
        complaint = " ".join(tail(errors, _LONGEST_COMPLAINT).split()) or f"it exited with status {ended.status}"
        problem = f"it timed out after {deadline:g} s" if ended.cut_off else complaint if ended.status else ""
        return Errand(output.read_text("utf-8", "replace"), problem)
