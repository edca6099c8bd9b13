"""Which message of the protocol is answered by what."""

import gc
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from backlog.lsp import completion, edits, navigation
from backlog.lsp.session import Session
from backlog.lsp.view import View
from grammar.model import Span

T = TypeVar("T")

_CHANGES = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION,
)
_WATCHED = ("**/*.md", "**/*.yaml", "**/*.yml", "**/backlogc-baseline.json")
# Each edit leaves a whole compilation behind, in cycles.
_OBJECTS_BETWEEN_COLLECTIONS = (50_000, 2, 2)


def serve(folder: Path) -> None:
    session = Session(folder)
    for method in _CHANGES:
        session.feature(method)(lambda params: session.refresh())
    session.feature(types.INITIALIZED)(_watch_files)
    session.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    session.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    session.feature(types.TEXT_DOCUMENT_REFERENCES)(_references)
    session.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    session.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["@"]))(_complete)
    session.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)(_prepare_rename)
    session.feature(types.TEXT_DOCUMENT_RENAME)(_rename)
    actions = types.CodeActionOptions(sorted({*edits.KINDS.values()}), resolve_provider=True)
    session.feature(types.TEXT_DOCUMENT_CODE_ACTION, actions)(_actions)
    session.feature(types.CODE_ACTION_RESOLVE)(_resolve)
    gc.freeze()
    gc.set_threshold(*_OBJECTS_BETWEEN_COLLECTIONS)
    wire = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        session.start_io(sys.stdin.buffer, wire)


def _watch_files(ls: Session, params: types.InitializedParams) -> None:
    can = ls.client_capabilities.workspace
    if can and can.did_change_watched_files and can.did_change_watched_files.dynamic_registration:
        watchers = types.DidChangeWatchedFilesRegistrationOptions(list(map(types.FileSystemWatcher, _WATCHED)))
        wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
        ls.client_register_capability(types.RegistrationParams([wish]))


async def _at(ls: Session, params: Any, question: Callable[[View, Span], T], to_edit: bool = False) -> T | None:
    uri = params.text_document.uri
    return await ls.ask(uri, lambda view: question(view, view.point_at(uri, params.position)), to_edit)


async def _hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    return await _at(ls, params, navigation.hover)


async def _definition(ls: Session, params: types.DefinitionParams) -> types.Location | None:
    return await _at(ls, params, navigation.definition)


async def _references(ls: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    return await _at(ls, params, lambda view, at: navigation.references(view, at, params.context.include_declaration))


async def _outline(ls: Session, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | None:
    uri = params.text_document.uri
    return await ls.ask(uri, lambda view: navigation.outline(view, view.files[uri]))


async def _complete(ls: Session, params: types.CompletionParams) -> types.CompletionList | None:
    return await _at(ls, params, completion.complete)


async def _prepare_rename(ls: Session, params: types.PrepareRenameParams) -> types.Range | None:
    return await _at(ls, params, lambda view, at: view.range_of(edits.renameable(view, at)[0]))


async def _rename(ls: Session, params: types.RenameParams) -> types.WorkspaceEdit | None:
    renamed = await _at(ls, params, lambda view, at: edits.rename(view, at, params.new_name), to_edit=True)
    edit, notices = renamed or (None, [])
    for notice in notices:
        ls.window_show_message(types.ShowMessageParams(types.MessageType.Warning, notice))
    return edit


async def _actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    can = ls.client_capabilities.text_document
    later = bool(can and can.code_action and (it := can.code_action.resolve_support) and "edit" in it.properties)
    return await ls.ask(params.text_document.uri, lambda view: [*edits.code_actions(view, params, later)], not later)


async def _resolve(ls: Session, action: types.CodeAction) -> types.CodeAction:
    offered = action.data or {}
    return await ls.ask(offered.get("uri", ""), lambda view: edits.resolved(view, action, **offered), True) or action
