"""Settings under which a recording stands in for its program."""

import sys
from pathlib import Path

from tests.runner.agents.scenes import RECORDINGS

_PLAYER = [sys.executable, "-S", str(Path(__file__).with_name("recording.py"))]


def replaying(kind, scene, then="true"):
    """`then` is a shell command, for what the program did beside writing its stream."""
    script = f'case "$*" in *--version) echo recorded ;; *) "$@"; {then} ;; esac'
    return {"kind": kind, "command": ["sh", "-c", script, "sh", *_PLAYER, str(recording_of(kind, scene))]}


def recording_of(kind, scene):
    return RECORDINGS / kind / f"{scene}.jsonl"
