"""`lint`."""

from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.project import Project, shown
from backlog.views.diagnostics import show_diagnostic, show_tally
from backlog.views.terminal import count, remark, say, say_json
from compiler.compilation import Compilation
from compiler.lint import lint as run_rules
from grammar.diagnostics import Diagnostic


def lint(
    files: Annotated[list[Path] | None, typer.Argument(help="Backlogs to check.", readable=False)] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Repair what is certain.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show what --fix would change, and save nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Say where a backlog disagrees with itself. Exits 1 on an error.

    Example: `backlogc lint docs/backlog.md --fix`
    """
    found = [Project.find(file) for file in files] if files else [Project.find()]
    projects = {tuple(project.files): project for project in found}.values()
    diffs: list[str] = []
    if fix or diff:
        backlogs = [_fixed(project, diffs if as_json else None, show_only=diff) for project in projects]
    else:
        backlogs = [project.compile() for project in projects]
    named = {shown(file) for file in files or ()}
    diagnostics = [each for backlog in backlogs for each in run_rules(backlog) if not named or each.file in named]
    if as_json:
        say_json({"diagnostics": diagnostics} | ({"diff": "".join(diffs)} if fix or diff else {}))
    else:
        _show(diagnostics, backlogs, only_tally=diff)
    raise typer.Exit(any(diagnostic.severity == "error" for diagnostic in diagnostics))


def _fixed(project: Project, diffs: list[str] | None, show_only: bool) -> Compilation:
    """The backlog that is left to lint. With `diffs`, the diff goes there and is not printed."""
    from backlog.changes import change
    from backlog.views.change import print_diff
    from writer.fix import fix

    rewrite = change(project, fix, save=not show_only)
    if diffs is not None:
        diffs.append(rewrite.readable_diff)
    elif show_only:
        print_diff(rewrite)
    elif rewrite.outcomes:
        remark(f"Fixed {count(len(rewrite.outcomes), 'problem')} in {', '.join(rewrite.changed_files)}.")
    return rewrite.before if show_only else rewrite.after


def _show(diagnostics: list[Diagnostic], backlogs: list[Compilation], only_tally: bool) -> None:
    lines = {name: document.source.lines for backlog in backlogs for name, document in backlog.documents.items()}
    for diagnostic in () if only_tally else diagnostics:
        say(show_diagnostic(diagnostic, lines[diagnostic.file]))
    (remark if only_tally else say)(show_tally(diagnostics, sum(len(backlog.stories.all) for backlog in backlogs)))
