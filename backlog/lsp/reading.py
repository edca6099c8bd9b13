"""All that is read from one state of the editor's text."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from backlog.lsp.view import View
from backlog.operations.advising import lint_if_backlog
from backlog.project import Project
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError
from grammar.model import Span
from grammar.settings import FILE_NAME

_SOURCE = "backlogc"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


@dataclass
class Reading:
    """Both go by URI. A file of a backlog has its `diagnostics` even if it is not open."""

    views: dict[str, View] = field(default_factory=dict)
    diagnostics: dict[str, list[types.Diagnostic]] = field(default_factory=lambda: defaultdict(list))


def read(workspace: Project, uris: dict[Path, str], codec: PositionCodec) -> Reading:
    reading = Reading()
    for path, uri in uris.items():
        if uri in reading.views:
            continue
        project = workspace.with_backlog(path)
        try:
            if path.name == FILE_NAME:
                _ = project.settings
            elif linted := lint_if_backlog(project, path):
                view = View(project, linted.backlog, codec, uris)
                reading.views |= dict.fromkeys(view.files, view)
                uri_of = {file: each for each, file in view.files.items()}
                for each in linted.diagnostics:
                    reading.diagnostics[uri_of[each.file]].append(_for_the_editor(each, view))
        except BacklogError as error:
            at = project.path_of(error.file).resolve() if error.file else path
            reading.diagnostics[uris.get(at) or at.as_uri()] = [_failure(error)]
    return reading


def _for_the_editor(found: Diagnostic, view: View) -> types.Diagnostic:
    """Where there is a fix, the editor offers it, and the command for it would only be noise."""
    span = Span(found.file, found.line, found.column - 1, found.end_column - 1)
    message = found.message if found.fixable else _with_hint(found.message, found.hint)
    return types.Diagnostic(view.range_of(span), message, _SEVERITIES[found.severity], found.rule, source=_SOURCE)


def _failure(error: BacklogError) -> types.Diagnostic:
    line = (error.line or 1) - 1
    whole_line = types.Range(types.Position(line, 0), types.Position(line + 1, 0))
    return types.Diagnostic(whole_line, _with_hint(error.message, error.hint), _SEVERITIES["error"], source=_SOURCE)


def _with_hint(message: str, hint: str) -> str:
    return f"{message}\nhelp: {hint}" if hint else message
