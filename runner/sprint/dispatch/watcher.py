"""The process that runs one agent of a `Crew`. It is given the call on standard input, and prints how that ended."""

import json
import pickle
import sys
from dataclasses import astuple

from runner.agents.calling import launch
from runner.system.processes import Exit


def exit_in(output: bytes) -> Exit:
    return Exit(*json.loads(output))


def main() -> None:
    try:
        json.dump(astuple(launch(*pickle.load(sys.stdin.buffer))), sys.stdout)
    except KeyboardInterrupt:
        sys.exit(130)
