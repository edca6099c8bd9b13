"""The process that runs one agent of a `Crew` at a time. It reads each call, and prints how that ended."""

import json
import pickle
import sys
from contextlib import suppress
from dataclasses import astuple

from runner.agents.calling import launch
from runner.system.processes import Exit


def exit_in(output: bytes) -> Exit:
    return Exit(*json.loads(output))


def main() -> None:
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            print(json.dumps(astuple(launch(*pickle.load(sys.stdin.buffer)))), flush=True)
