from typing import Annotated

import typer

from backlog.cli.extras import needing_servers
from backlog.cli.registry import Panel, command
from backlog.shell import here


@command(Panel.SET_UP, 5, is_long_running=True)
def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always add it.")] = True,
) -> None:
    """Lint, explain and fix the backlog as you type, in any editor that speaks the Language Server Protocol.

    Example: `backlogc lsp`
    """
    with needing_servers("lsp"):
        from backlog.lsp.server import serve

    serve(here().folder)
