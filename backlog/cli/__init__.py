"""The `backlogc` command. The subcommands are in `commands`, and only the one that runs is loaded."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from backlog.cli.plain_help import PlainCommand, PlainGroup
from backlog.cli.registry import load_commands
from backlog.views.terminal import paint, remark, say, say_json
from grammar.errors import BacklogError

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_INTERRUPTED = 130


def build_app(only: str | None = None) -> typer.Typer:
    """The application with every command, or with just the one named."""
    commands = load_commands(only)
    app = typer.Typer(
        cls=PlainGroup,
        no_args_is_help=True,
        add_completion=only not in commands,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    app.callback()(_root)
    for name, command in commands.items():
        if isinstance(command.run, typer.Typer):
            for subcommand in command.run.registered_commands:
                subcommand.cls = PlainCommand
            app.add_typer(command.run, name=name, cls=PlainGroup, rich_help_panel=command.panel)
        else:
            app.command(name, cls=PlainCommand, rich_help_panel=command.panel)(command.run)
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _run(sys.argv[1] if len(sys.argv) > 1 else None)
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
    except UnicodeEncodeError as error:
        problem = f"{error.encoding} cannot spell {error.object[error.start : error.end]!a}"
        _fail(BacklogError(problem, hint="use UTF-8: set PYTHONUTF8=1, and check names and arguments"))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _run(name: str | None) -> None:
    if (command := load_commands(name).get(name or "")) and command.is_long_running:
        # It compiles many versions or waits on other programs, so it needs the collector that `__main__` stops.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
    else:
        # Spares a search of every installed package. Not for a long-running one, whose children would inherit it.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")
    build_app(name)(prog_name="backlogc")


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
