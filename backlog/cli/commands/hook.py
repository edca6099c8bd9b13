import json
import os
import sys
from pathlib import Path

import typer

from backlog.cli.registry import Panel, command
from backlog.views.terminal import say_json
from grammar.errors import BacklogError, RefusedError

# The hook runs after every edit, so source files are told apart before the compiler is imported.
_TEXT_SUFFIXES = {".md", ".markdown", ".mdx", ".txt", ""}

# Hidden, since only the Claude Code plugin calls it.
app = typer.Typer(hidden=True, help="Answer Claude Code's hooks.\n\nExample: `backlogc hook after-edit < event.json`")
hook = command(Panel.SET_UP, 7)(app)


@app.command()
def after_edit() -> None:
    """Read a PostToolUse event on standard input. If it edited the backlog, tell the model what lint finds.

    Example: `echo '{"tool_input": {"file_path": "backlog.md"}}' | backlogc hook after-edit`
    """
    if "BACKLOGC_DISPATCH" in os.environ:
        return  # A stage may not edit the backlog at all, so advice on mending it would mislead.
    path = _edited_file(sys.stdin.buffer.read())
    if path.suffix.lower() in _TEXT_SUFFIXES and (advice := _advice(path)):
        say_json({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": advice}})


def _edited_file(data: bytes) -> Path:
    try:
        event = json.loads(data)
        return Path(event.get("cwd", ""), event["tool_input"]["file_path"])
    except (ValueError, TypeError, KeyError, AttributeError):
        # Status 1, because Claude Code hands the output of a hook that exits 2 to the model.
        raise RefusedError("standard input is not the event of an edit", hint="backlogc hook --help") from None


def _advice(path: Path) -> str | None:
    from backlog.operations.advising import lint_after_edit
    from backlog.shell import here
    from backlog.views.diagnostics import show_advice

    project = here()
    try:
        linted = lint_after_edit(project, path)
    except BacklogError as error:
        return f"The backlog could not be linted: {error} ({error.hint or 'backlogc doctor'})"
    return linted and show_advice(project.name_of(path), linted)
