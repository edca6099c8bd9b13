"""Saving what a real program left behind, and playing it back in the program's place.

As a script: `recording.py FILE [the program's own arguments]`.
"""

import json
import os
import sys
from pathlib import Path

_SESSION_RECORDS = ("token_count", "function_call", "item_completed")


def record(call, bill, path):
    """Keeps the stream, and of the program's own log only what is read."""
    recording = {"bill": bill, "stream": _lines(call.output), "log": []}
    if call.settings.kind == "codex":
        session = _lines(next(Path.home().glob(".codex/sessions/**/*.jsonl")))
        recording["log"] = [each for each in session if each["payload"].get("type") in _SESSION_RECORDS]
    if call.settings.kind == "gptme":
        recording["log"] = _lines(call.folder / "gptme/conversation.jsonl")[-1:]
    text = "".join(
        json.dumps({key: each}) + "\n"
        for key, value in recording.items()
        for each in ([value] if key == "bill" else value)
    )
    for real, stand_in in ((call.worktree, "/project"), (call.folder, "/dispatch"), (Path.home(), "/home/user")):
        # Claude Code also names folders after the path, with hyphens.
        hyphenated = "".join(c if c.isalnum() else "-" for c in str(real))
        text = text.replace(str(real), stand_in).replace(hyphenated, stand_in.replace("/", "-"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def recorded(path, key):
    return [line[key] for line in _lines(path) if key in line]


def replay(path):
    stream, log = recorded(path, "stream"), recorded(path, "log")
    sys.stdout.write(_text(stream))
    if log:
        file = Path(os.environ["BACKLOGC_REPORT"]).parent / "gptme/conversation.jsonl"
        if thread := stream[0].get("thread_id"):
            file = Path.home() / f".codex/sessions/2031/01/01/rollout-0-{thread}.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_text(log))


def _lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def _text(events):
    return "".join(json.dumps(event) + "\n" for event in events)


if __name__ == "__main__":
    replay(Path(sys.argv[1]))
