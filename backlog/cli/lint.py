"""`lint`. It runs on every keystroke and commit, so what an option needs is imported when it is used."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backlog.cli.options import Json
from backlog.project import Project, find_settings, shown, upwards
from backlog.views.diagnostics import show_counts, show_diagnostic
from backlog.views.terminal import remark, say, say_json
from compiler.compilation import Compilation, compile_files
from compiler.lint import lint as run_rules
from grammar import limits
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError
from grammar.text.wording import count
from writer import disk

if TYPE_CHECKING:
    from writer.write import Rewrite

BASELINE = "backlogc-baseline.json"
_STDIN = "<stdin>"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"


def lint(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Backlogs to check; `-` for standard input.", readable=False)
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Repair what is certain. With `-`, print the text.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show what --fix would change, and save nothing.")] = False,
    output: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="`github` annotates a pull request.")
    ] = Format.TEXT,
    stdin_filename: Annotated[
        Path | None, typer.Option(help="The file that standard input stands for.", readable=False)
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help=f"Accept today's faults, in {BASELINE}.")
    ] = False,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Report accepted faults too.")] = False,
    as_json: Json = False,
) -> None:
    """Say where a backlog disagrees with itself. Exits 1 on an error that is not in the baseline.

    Example: `backlogc lint docs/backlog.md --fix`
    """
    output, piped = Format.JSON if as_json else output, Path("-") in (files or ())
    prints_text = piped and fix and not diff
    _refuse_if(piped and len(files or ()) > 1, "`-` cannot be given with other files", "lint them apart")
    _refuse_if(bool(stdin_filename) and not piped, "--stdin-filename needs `-`", "backlogc lint - --stdin-filename F")
    _refuse_if(update_baseline and (piped or diff), "a baseline is made of saved files", "leave out `-` and --diff")
    _refuse_if(
        (diff or prints_text) and output in (Format.GITHUB, Format.SARIF),
        f"--format {output} and the fixed text cannot share standard output",
        "use --json, which holds both",
    )
    if piped:
        named = [shown(stdin_filename) if stdin_filename else _STDIN]
        backlog = _compile_piped(stdin_filename, named[0])
        rewrites = [_fixed(backlog)] if fix or diff else []
        backlogs = [rewrites[0].after if prints_text else backlog]
    else:
        named = [shown(file) for file in files or ()]
        backlogs, rewrites = _compile_saved(files or [], fix, diff)
    diagnostics = [
        diagnostic
        for backlog in backlogs
        for diagnostic in _faults(backlog, named, update_baseline, use_baseline=not no_baseline)
    ]
    if output is Format.JSON:
        changes = {"diff": "".join(rewrite.readable_diff for rewrite in rewrites)} if fix or diff else {}
        say_json({"diagnostics": diagnostics} | changes | (_text_of(backlogs[0], named[0]) if prints_text else {}))
    elif diff:
        _show_diffs(rewrites)
        remark(_counts(diagnostics, backlogs))
    elif prints_text:
        sys.stdout.buffer.write(backlogs[0].files[named[0]])
        remark(_as_text(diagnostics, backlogs))
    else:
        for rewrite in (rewrite for rewrite in rewrites if rewrite.outcomes):
            remark(f"Fixed {count(len(rewrite.outcomes), 'problem')} in {', '.join(rewrite.changed_files)}.")
        _report(diagnostics, backlogs, output)
    raise typer.Exit(any(diagnostic.severity == "error" for diagnostic in diagnostics))


def _refuse_if(is_wrong: bool, problem: str, hint: str) -> None:
    if is_wrong:
        raise BacklogError(problem, hint=hint)


def _compile_piped(path: Path | None, name: str) -> Compilation:
    """Standard input in place of the file at `path`, beside the other files of its backlog."""
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    if path is None:
        return compile_files({name: data}, find_settings(Path.cwd())[1])
    project = Project.find(path)
    files: dict[str, bytes] = {}
    for other, saved in project.files.items():
        files |= {name: data} if saved.resolve() == path.resolve() else {other: disk.read(saved, other)}
    return compile_files(files, project.settings)


def _compile_saved(files: list[Path], fix: bool, diff: bool) -> tuple[list[Compilation], list["Rewrite"]]:
    """The backlogs that are left to lint, and their fixes if those were asked for."""
    found = [Project.find(file) for file in files] or [Project.find()]
    projects = {tuple(project.files): project for project in found}.values()
    if not (fix or diff):
        return [project.compile() for project in projects], []
    from backlog.operations.editing import change

    rewrites = [change(project, _fixed, save=not diff) for project in projects]
    return [rewrite.before if diff else rewrite.after for rewrite in rewrites], rewrites


def _fixed(backlog: Compilation) -> "Rewrite":
    from writer.fix import fix

    return fix(backlog)


def _faults(backlog: Compilation, named: list[str], update_baseline: bool, use_baseline: bool) -> list[Diagnostic]:
    """What the rules find in the named files, less what the nearest baseline accepts."""
    files = [name for name in backlog.documents if not named or name in named]
    diagnostics = [diagnostic for diagnostic in run_rules(backlog) if diagnostic.file in files]
    folder = Path(next(iter(backlog.documents))).absolute().parent
    path = next((path for above in upwards(folder) if (path := above / BASELINE).exists()), None)
    if not (update_baseline or (path and use_baseline)):
        return diagnostics
    from backlog.operations import baseline

    path = path or find_settings(folder)[0] / BASELINE
    if update_baseline:
        remark(f"Accepted {count(baseline.update(path, backlog, files, diagnostics), 'fault')} in {shown(path)}.")
    new, mended = baseline.sift(path, backlog, files, diagnostics)
    if (hidden := len(diagnostics) - len(new)) and not update_baseline:
        remark(f"Not shown: {count(hidden, 'fault')} accepted in {shown(path)}. See them with --no-baseline.")
    if mended:
        remark(f"Mended: {count(mended, 'accepted fault')}. Keep it so with --update-baseline.")
    return new


def _text_of(backlog: Compilation, name: str) -> dict[str, str]:
    source = backlog.documents[name].source
    return {"text": "".join(line + end for line, end in zip(source.lines, source.ends, strict=True))}


def _show_diffs(rewrites: list["Rewrite"]) -> None:
    from backlog.views.change import print_diff

    for rewrite in rewrites:
        print_diff(rewrite)


def _report(diagnostics: list[Diagnostic], backlogs: list[Compilation], output: Format) -> None:
    if output is Format.SARIF:
        from backlog.views.sarif import sarif_log

        say_json(sarif_log(diagnostics))
    elif output is Format.GITHUB:
        from backlog.views.github import annotation

        say("\n".join([*map(annotation, diagnostics), _counts(diagnostics, backlogs)]))
    else:
        say(_as_text(diagnostics, backlogs))


def _as_text(diagnostics: list[Diagnostic], backlogs: list[Compilation]) -> str:
    lines = {name: document.source.lines for backlog in backlogs for name, document in backlog.documents.items()}
    return "\n".join(
        [*(show_diagnostic(each, lines[each.file]) for each in diagnostics), _counts(diagnostics, backlogs)]
    )


def _counts(diagnostics: list[Diagnostic], backlogs: list[Compilation]) -> str:
    return show_counts(diagnostics, sum(len(backlog.stories.all) for backlog in backlogs))
