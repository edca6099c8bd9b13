"""Who is let in: whoever has the token, and neither comes from another site nor calls us by another name."""

from hmac import compare_digest

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HTTP_PORT = 80


class Guard:
    """The token is in no cookie, since a browser would send that to every other port of this machine too."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {name if port == _HTTP_PORT else f"{name}:{port}" for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = PlainTextResponse("Refused. Open the address that `backlogc serve` printed.\n", 403)
        await (self._app if self._admits(HTTPConnection(scope)) else refusal)(scope, receive, send)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "")
        is_own = host in self._hosts and all(each == f"http://{host}" for each in request.headers.getlist("origin"))
        return is_own and compare_digest(request.query_params.get("token", "").encode(), self._token)
