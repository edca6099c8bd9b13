"""The `backlogc` command. Each subcommand is a function, and only the one that runs is imported."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from backlog.views.terminal import paint, remark, say, say_json
from grammar.errors import BacklogError

# Help panel, then command, then `module.function`.
COMMANDS = {
    "Check and plan": {
        "lint": "lint.lint",
        "status": "read.status",
        "next": "read.next_",
        "list": "read.list_",
        "show": "read.show",
        "explain": "read.explain",
        "compile": "read.compile_",
    },
    "Edit": {
        "add": "edit.add",
        "set": "edit.set_",
        "done": "edit.done",
        "move": "edit.move",
        "split": "edit.split",
        "remove": "edit.remove",
        "renumber": "edit.renumber",
        "add-epic": "edit.add_epic",
        "add-field": "edit.add_field",
        "assign-ids": "edit.assign_ids",
        "patch": "patch.patch",
        "fmt": "patch.fmt",
        "draft": "draft.draft",
    },
    "Verify and run sprints": {
        "verify": "verify.verify",
        "run": "run.run",
        "gate": "decide.gate",
        "resolve": "decide.resolve",
        "submit": "decide.submit",
        "sprint": "sprint.app",
        "probe": "probe.probe",
    },
    "Work in a team": {
        "diff": "diff.diff",
        "report": "report.report",
        "export": "exchange.export",
        "import": "exchange.import_",
        "git-setup": "merge.git_setup",
        "merge-driver": "merge.merge_driver",
    },
    "Set up and look up": {
        "init": "init.init",
        "doctor": "doctor.doctor",
        "hook": "hook.app",
        "rules": "reference.rules",
        "schema": "reference.schema",
    },
}
# These compile many versions or wait on other programs, so they need the garbage collector that `__main__` stops.
_LONG_RUNNING = ("draft", "init", "probe", "report", "run", "verify")
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_INTERRUPTED = 130


def build_app(only: str | None = None) -> typer.Typer:
    """The application with every command, or with just the one named."""
    is_known = any(only in commands for commands in COMMANDS.values())
    app = typer.Typer(
        no_args_is_help=True, add_completion=not is_known, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    app.callback()(_root)
    for panel, commands in COMMANDS.items():
        for name, target in commands.items():
            if name == only or not is_known:
                module, _, attribute = target.rpartition(".")
                command = getattr(import_module(f"backlog.cli.{module}"), attribute)
                if isinstance(command, typer.Typer):
                    app.add_typer(command, name=name, rich_help_panel=panel)
                else:
                    app.command(name, rich_help_panel=panel)(command)
    return app


def _version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        say(f"backlogc {version('backlog-compiler')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Compile, lint and patch the Markdown backlog that you already have.

    Exit status: 0 fine; 1 findings, or refused; 2 could not run; 3 waiting for a person.

    Example: `backlogc lint docs/backlog.md`
    """


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else None
    if command in _LONG_RUNNING:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
    else:
        # Spares a search of every installed package. Not for those above, whose children would inherit it.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            build_app(command)(prog_name="backlogc")
        finally:
            sys.stdout.flush()
    except BacklogError as error:
        _fail(error)
    except BrokenPipeError:
        _drop_output()
        sys.exit(1)
    except OSError as error:
        _drop_output()
        cause = (error.strerror or str(error)).lower()
        _fail(BacklogError(cause, file=error.filename, hint="mend that, then run the command again"))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _fail(error: BacklogError) -> None:
    if "--json" in sys.argv:
        say_json({"error": {"message": error.message, "file": error.file, "line": error.line, "hint": error.hint}})
    remark(f"{paint('refused:' if error.exit_status == 1 else 'error:', 'red', 'bold')} {error}")
    if error.hint:
        remark(f"  {paint('help:', 'cyan')} {error.hint}")
    sys.exit(error.exit_status)


def _drop_output() -> None:
    """So that Python does not fail again as it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
