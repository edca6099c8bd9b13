"""Listening, on loopback only. The token lives in this process's memory, and in the address that it tells."""

import os
import secrets
import socket
from collections.abc import Callable

import uvicorn

from backlog.project import Project
from backlog.web.guard import LOOPBACK, Guard
from backlog.web.routes import app_for
from grammar.errors import BacklogError


def serve(project: Project, port: int, sprint: str | None, tell: Callable[[str], None]) -> None:
    """Until it is interrupted. Port 0 is any that is free."""
    app, token = app_for(project, sprint), secrets.token_urlsafe(32)
    with _listener(port) as listener:
        port = listener.getsockname()[1]
        # An access log would hold the token.
        config = uvicorn.Config(
            Guard(app, token, port), access_log=False, log_level="error", lifespan="off", ws="none", proxy_headers=False
        )
        tell(f"http://{LOOPBACK}:{port}/?token={token}")
        uvicorn.Server(config).run([listener])


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        problem = f"cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}"
        raise BacklogError(problem, hint="name another with --port, or leave that out to get a free one") from None
