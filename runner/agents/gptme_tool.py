"""Loaded by gptme, in its own process; backlogc never imports it.

gptme has no structured output, and its stream shows tool calls only as chat. This gives it a `report`
tool that needs no right to write, passes the prompt, and adds events for that report and for each use of a tool.
"""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gptme.message import Message
from gptme.tools.base import Parameter, ToolSpec
from gptme.tools.complete import SessionCompleteException

_reports: list[object] = []


def _emit(kind: str, **fields: object) -> None:
    sys.stdout.write(json.dumps({"type": f"backlogc.{kind}", **fields}) + "\n")
    sys.stdout.flush()


def _give_prompt(**context: object) -> Iterator[Any]:
    """gptme decodes standard input in blocks, which spoils each character that lies across two."""
    yield Message("user", Path(os.environ["BACKLOGC_PROMPT"]).read_bytes().decode(), quiet=True)


def _receive(code: str | None, args: list[str] | None, kwargs: dict[str, str] | None) -> Any:
    given = code or (kwargs or {}).get("json", "")
    try:
        _reports.append(json.loads(given) if isinstance(given, str) else given)
    except ValueError as error:
        return Message("system", f"The report is not JSON: {error}. Hand it in again.")
    return Message("system", "The report is handed in.")


def _finish(messages: object, **context: object) -> Iterator[Any]:
    """Ends the run before the model is called again."""
    if _reports:
        _emit("report", report=_reports[-1])
        raise SessionCompleteException("The report is handed in")
    yield from ()


def _before_tool(data: Any) -> Iterator[Any]:
    use = data.tool_use
    named = use.kwargs or {}
    if use.tool == "shell":
        subject = use.content or named.get("command", "")
    else:
        subject = named.get("path") or " ".join(use.args or ()).removeprefix(f"{use.tool} ")
    _emit("tool_started", tool=use.tool, subject=subject.strip())
    yield from ()


def _after_tool(data: Any) -> Iterator[Any]:
    # Each result starts with gptme's own words, before any output of the command.
    _emit("tool_ended", denied=any(each.content.startswith("Command denied") for each in data.result_msgs or ()))
    yield from ()


tool = ToolSpec(
    name="report",
    desc="Hand in the report, which ends the session",
    instructions="Call this last, in place of `complete`. Its content is the report: one JSON object, on one line.",
    execute=_receive,
    block_types=["report"],
    parameters=[Parameter(name="json", type="string", description="The report, as JSON.", required=True)],
    hooks={
        "prompt": ("session.start", _give_prompt, 0),
        "finish": ("generation.pre", _finish, 2000),  # Ahead of the hook of `complete`, which also ends the run.
        "before": ("tool.execute.pre", _before_tool, 2000),
        "after": ("tool.execute.post", _after_tool, 2000),
    },
)
