import sys
from typing import Annotated

import typer

from backlog.cli.extras import needing_servers
from backlog.cli.options import File, Json, ShownSprint
from backlog.cli.registry import Panel, command
from backlog.shell import here
from backlog.views.terminal import remark, say, say_json_line


@command(Panel.TEAM, 3, is_long_running=True)
def serve(
    file: File = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port; any free one if left out.", show_default=False)
    ] = 0,
    name: ShownSprint = None,
    as_json: Json = False,
) -> None:
    """Serve a live board to this machine's browser: move and edit stories, watch a sprint and decide its gates.

    Example: `backlogc serve --port 8040`
    """
    with needing_servers("serve"):
        from backlog.web import server

    def tell(address: str) -> None:
        if as_json:
            say_json_line({"address": address})
        else:
            say(address)
        sys.stdout.flush()
        remark("Whoever has this address can edit the backlog and decide gates as you. Ctrl-C stops it.")

    server.serve(here(file), port, name, tell)
