"""Run by Claude Code as a hook, with the file that `claude_grants.py` wrote; backlogc never imports it.

It grants what no permission rule can. To all else it says nothing, which leaves the decision to the rules.
It starts before every command, so it needs only the standard library.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

_FURTHER_ARGUMENTS = r"(?: +[\w./=:,@+-]+)*(?: 2>&1)?"


def _is_granted_command(command: str, grants: dict[str, Any]) -> bool:
    return any(re.fullmatch(re.escape(each) + _FURTHER_ARGUMENTS, command.strip()) for each in grants["commands"])


def _is_granted_path(path: Path, grants: dict[str, Any]) -> bool:
    if not path.is_relative_to(grants["top"]):
        return False
    name = path.relative_to(grants["top"]).as_posix()
    is_withheld = any(re.fullmatch(each, name, re.IGNORECASE) for each in grants["withheld"])
    return not is_withheld and any(re.fullmatch(each, name) for each in grants["paths"])


def _decision(event: dict[str, Any], grants: dict[str, Any]) -> dict[str, Any] | None:
    match event["tool_input"]:
        case {"command": command} if _is_granted_command(command, grants):
            return {"permissionDecision": "allow"}
        case {"file_path": path} if _is_granted_path(Path(event["cwd"], path).resolve(), grants):
            return {"decision": {"behavior": "allow"}}
    return None


if __name__ == "__main__":
    asked = json.loads(sys.stdin.buffer.read())
    if decision := _decision(asked, json.loads(Path(sys.argv[1]).read_bytes())):
        json.dump({"hookSpecificOutput": {"hookEventName": asked["hook_event_name"], **decision}}, sys.stdout)
