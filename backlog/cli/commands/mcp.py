from typing import Annotated

import typer

from backlog.cli.extras import needing_servers
from backlog.cli.options import File
from backlog.cli.registry import Panel, command
from backlog.shell import here
from grammar.patch import Policy


@command(Panel.SET_UP, 6, is_long_running=True)
def mcp(
    file: File = None,
    policy: Annotated[Policy, typer.Option(case_sensitive=False, help="What a patch may do.")] = Policy.WRITEBACK,
) -> None:
    """Give an agent in a chat tools to read and change the backlog, by the Model Context Protocol.

    Example: `backlogc mcp --policy refine`
    """
    with needing_servers("mcp"):
        from backlog.mcp.server import build

    build(here(file), policy).run()
