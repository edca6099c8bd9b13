"""What the page can ask. Each request is one operation, run in a thread since it may wait for a lock."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from backlog.operations.deciding import Words, decide_gate, resolve_blocker
from backlog.operations.editing import bad_value
from backlog.operations.revising import Sitting, StaleError, Step
from backlog.operations.watching import Watch
from backlog.project import Project
from backlog.web.messages import Answer, Decision, Edit, Undo
from backlog.web.parts import Parts
from grammar import limits
from grammar.errors import BacklogError, RefusedError
from grammar.text.encoding import printable

Message = TypeVar("Message", bound=BaseModel)
_PRIVATE = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def app_for(project: Project, sprint_name: str | None) -> Starlette:
    """A backlog or a sprint that cannot be read is an error now, before anything listens."""
    watch, sitting = Watch(project), Sitting(project)
    parts = Parts(watch, sitting, sprint_name)
    watch.backlog()
    parts.shown_sprint()

    def part(request: Request) -> Response:
        if (name := request.path_params["name"]) not in parts:
            return Response(status_code=404)
        stamp, html = parts.part(name)
        return HTMLResponse(html, headers=_PRIVATE | {"Stamp": stamp})

    def receipt(step: Step, is_undoing: bool = False) -> dict[str, object]:
        story = step.change.outcomes[-1].id if step.change.outcomes else None
        return {"version": step.version, "story": story, "receipt": parts.receipt(step, is_undoing).decode()}

    def decide(said: Decision) -> None:
        words = Words(said.words, remember=said.remember)
        decide_gate(watch.repository, said.sprint, said.gate, said.ruling, words, said.waive, said.seen)

    def answer(said: Answer) -> None:
        words = Words(said.words, remember=said.remember)
        resolve_blocker(watch.repository, said.sprint, said.blocker, words, said.how == "skip", said.replans)

    routes = [
        Route("/", lambda _: HTMLResponse(parts.page(), headers=_PRIVATE)),
        Route("/stamps", lambda _: JSONResponse(parts.stamps(), headers=_PRIVATE)),
        Route("/parts/{name}", part),
        _post("/edit", Edit, lambda said: receipt(sitting.apply(said.ops, said.version))),
        _post("/undo", Undo, lambda said: receipt(sitting.undo(said.step), is_undoing=True)),
        _post("/gate", Decision, decide),
        _post("/resolve", Answer, answer),
    ]
    handlers = dict.fromkeys((BacklogError, OSError), _refusal)
    return Starlette(routes=routes, exception_handlers=handlers, max_body_size=limits.REQUEST_BYTES)


def _post(path: str, model: type[Message], act: Callable[[Message], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            message = model.model_validate_json(await request.body())
        except ValidationError as error:
            raise bad_value(error) from None
        return JSONResponse(await run_in_threadpool(act, message), headers=_PRIVATE)

    return Route(path, endpoint, methods=["POST"])


def _refusal(_: Request, error: Exception) -> Response:
    hint = error.hint if isinstance(error, BacklogError) else "mend that, then try again"
    said = {"message": printable(str(error)), "hint": printable(hint), "is_stale": isinstance(error, StaleError)}
    return JSONResponse(said, 409 if isinstance(error, RefusedError) else 422, _PRIVATE)
