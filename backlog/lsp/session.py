"""The connection to one editor. One thread compiles, so that edits are heard while it does."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from backlog.lsp.reading import Reading, read
from backlog.lsp.view import View
from backlog.project import Project
from grammar.errors import BacklogError
from grammar.text.encoding import printable

T = TypeVar("T")


class Session(LanguageServer):
    def __init__(self, folder: Path) -> None:
        # Whole texts, since pygls would apply a partial change to lines that it splits otherwise than the protocol.
        super().__init__("backlogc", version("backlog-compiler"), types.TextDocumentSyncKind.Full)
        self._folder = folder
        self._compiler = ThreadPoolExecutor(max_workers=1)
        self._reading = Reading()
        self._is_stale = False
        self._catching_up: asyncio.Task[None] | None = None

    def refresh(self) -> None:
        self._is_stale = True
        if not self._catching_up or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._catch_up())

    async def ask(self, uri: str, question: Callable[[View], T], to_edit: bool = False) -> T | None:
        """`None` for a file that is no backlog. An edit is worked out from what the files hold right now."""
        if self._catching_up:
            await asyncio.shield(self._catching_up)
        if not (view := self._reading.views.get(uri)):
            return None
        try:
            return await self._in_turn(lambda: question(_as_on_disk(view) if to_edit else view))
        except BacklogError as error:
            message = "; ".join(filter(None, (str(error), error.hint)))
            raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed) from None

    async def _catch_up(self) -> None:
        """A reading that is out of date when it is done is never shown, so a burst of edits is answered once."""
        while self._is_stale:
            self._is_stale = False
            try:
                reading, versions = await self._read()
            except Exception:
                logging.exception("the backlog could not be read")
                reading, versions = Reading(), {}
            if not self._is_stale:
                self._publish(reading, versions)

    async def _read(self) -> tuple[Reading, dict[str, int | None]]:
        documents = {
            Path(path).resolve(): document
            for uri, document in self.workspace.text_documents.items()
            if (path := to_fs_path(uri))
        }
        # The mark outranks the `encoding` of the settings, which is about the files on disk.
        unsaved = {path: printable(each.source).encode("utf-8-sig") for path, each in documents.items()}
        project = Project(Path(self.workspace.root_path or self._folder).resolve(), unsaved=unsaved)
        uris = {path: each.uri for path, each in documents.items()}
        versions = {each.uri: each.version for each in documents.values()}
        return await self._in_turn(lambda: read(project, uris, self.workspace.position_codec)), versions

    def _publish(self, reading: Reading, versions: dict[str, int | None]) -> None:
        """For what has diagnostics or had some, and for each open file of a backlog."""
        earlier, self._reading = self._reading, reading
        for uri in sorted({*earlier.diagnostics, *reading.diagnostics, *(versions.keys() & reading.views)}):
            found = types.PublishDiagnosticsParams(uri, reading.diagnostics.get(uri, []), versions.get(uri))
            self.text_document_publish_diagnostics(found)

    async def _in_turn(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._compiler.submit(work))


def _as_on_disk(view: View) -> View:
    """Not every editor says when a file that is not open has changed."""
    project = view.project.anew()
    if {name: project.read(path, name) for name, path in project.files.items()} == view.backlog.files:
        return view
    return View(project, project.compile(), view.codec, view.uris)
