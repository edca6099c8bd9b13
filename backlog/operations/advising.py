"""What to tell an agent that has just edited a file, if that file is the backlog."""

import shlex
from pathlib import Path

from backlog.project import Project, configured_paths, find_settings, shown, usual_files
from backlog.views.diagnostics import show_counts, show_diagnostic
from backlog.views.terminal import uncoloured
from compiler.lint import lint
from grammar.errors import BacklogError

_MOST_SHOWN = 10


def advice_after_edit(path: Path) -> str | None:
    try:
        root, settings = find_settings(path.parent)
    except BacklogError as error:
        return _unchecked(error) if _is_among(path, usual_files(path.parent)) else None
    if not _is_among(path, configured_paths(root, settings) if settings.backlog else usual_files(path.parent)):
        return None
    try:
        backlog = Project.find(path).compile()
    except BacklogError as error:
        return _unchecked(error)
    diagnostics = sorted(lint(backlog), key=lambda each: each.severity != "error")
    # A `plan.md` without stories, which no config names, is some other document.
    if not diagnostics or not (backlog.stories.all or settings.backlog):
        return None
    lines = [
        f"After this edit, `backlogc lint {shlex.quote(shown(path))}` says:\n",
        *(show_diagnostic(each, backlog.documents[each.file].source.lines) for each in diagnostics[:_MOST_SHOWN]),
        show_counts(diagnostics, len(backlog.stories.all)),
        "Mend what your edit caused, and tell the user of the rest.",
    ]
    return uncoloured("\n".join(lines))


def _is_among(path: Path, files: list[Path]) -> bool:
    return path.resolve() in {file.resolve() for file in files}


def _unchecked(error: BacklogError) -> str:
    return f"The backlog could not be linted: {error} ({error.hint or 'backlogc doctor'})"
