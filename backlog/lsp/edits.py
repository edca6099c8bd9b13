"""Code actions and renaming: rewrites, as edits for the editor to apply."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from backlog.lsp.view import View
from backlog.operations.assisting import Offer, offers, renamed
from compiler.markdown.source import Source
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.model import Span
from writer.text.unified_diff import LineMatcher
from writer.write import Rewrite

KINDS = {
    "fix": types.CodeActionKind.QuickFix,
    "unsafe fix": types.CodeActionKind.QuickFix,
    "fix all": types.CodeActionKind.SourceFixAll,
    "edit": types.CodeActionKind.RefactorRewrite,
}


def code_actions(view: View, asked: types.CodeActionParams, resolves_later: bool) -> Iterator[types.CodeAction]:
    """An editor asks at each move of the cursor, so an edit is worked out only when chosen, if it can wait."""
    uri, lines = asked.text_document.uri, [asked.range.start.line + 1, asked.range.end.line + 2]
    for offer in offers(view.backlog, view.files[uri], range(*lines)):
        if asked.context.only and not KINDS[offer.kind].startswith(tuple(asked.context.only)):
            continue
        mended = [
            each for each in asked.context.diagnostics if offer.mends and each.range == view.range_of(offer.mends)
        ]
        action = types.CodeAction(offer.title, KINDS[offer.kind], mended or None, is_preferred=offer.kind == "fix")
        action.data = {"uri": uri, "lines": lines, "mends": str(offer.mends)}
        with suppress(RefusedError):
            yield action if resolves_later else _with_edit(action, offer, view)


def resolved(view: View, action: types.CodeAction, uri: str, lines: list[int], mends: str) -> types.CodeAction:
    for offer in offers(view.backlog, view.files[uri], range(*lines)):
        if (offer.title, str(offer.mends)) == (action.title, mends):
            return _with_edit(action, offer, view)
    raise RefusedError("the text has changed since this was offered", hint="ask for the actions again")


def renameable(view: View, point: Span) -> tuple[Span, ResolvedStory]:
    span, named = view.name_at(point) or (point, None)
    if not isinstance(named, ResolvedStory):
        raise RefusedError("only the id of a story can be renamed")
    return span, named


def rename(view: View, point: Span, new_id: str) -> tuple[types.WorkspaceEdit, list[str]]:
    """With what the person should know about it."""
    rewrite = renamed(view.backlog, renameable(view, point)[1], new_id)
    return _workspace_edit(view, rewrite), list(rewrite.notices)


def _workspace_edit(view: View, rewrite: Rewrite) -> types.WorkspaceEdit:
    before, after = rewrite.before.documents, rewrite.after.documents
    gone, new = before.keys() - after.keys(), after.keys() - before.keys()
    if len(gone) != len(new) or len(gone) > 1:
        raise RefusedError("this would create or delete a file", hint="do it with the backlogc command")
    moves = dict(zip(gone, new, strict=True))
    changes = {
        view.uri_of(file): list(_text_edits(view, before[file].source, after[moves.get(file, file)].source))
        for file in rewrite.changed_files.keys() - new
    }
    if not moves:
        return types.WorkspaceEdit(changes)
    identifier = types.OptionalVersionedTextDocumentIdentifier
    texts = [types.TextDocumentEdit(identifier(uri), edits) for uri, edits in changes.items()]
    names = [types.RenameFile(view.uri_of(old), view.uri_of(name)) for old, name in moves.items()]
    return types.WorkspaceEdit(document_changes=[*texts, *names])


def _with_edit(action: types.CodeAction, offer: Offer, view: View) -> types.CodeAction:
    action.edit = _workspace_edit(view, offer.rewrite())
    return action


def _text_edits(view: View, before: Source, after: Source) -> Iterator[types.TextEdit]:
    old, new = (list(map(str.__add__, each.written_lines(), each.ends)) for each in (before, after))

    def start_of(line: int) -> types.Position:
        if line == len(old) and not before.ends[-1]:  # Without a last newline, there is no line after the last.
            return types.Position(line - 1, view.codec.client_num_units(old[-1]))
        return types.Position(line, 0)

    for kind, start, end, new_start, new_end in LineMatcher(old, new).get_opcodes():
        if kind != "equal":
            yield types.TextEdit(types.Range(start_of(start), start_of(end)), "".join(new[new_start:new_end]))
