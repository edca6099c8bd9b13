import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from backlog.cli.options import InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations import linting
from backlog.operations.linting import BASELINE, BaselineUse, Fixing, Linted
from backlog.project import Project
from backlog.shell import PIPED, PIPED_NAME, here, read_input
from backlog.views.diagnostics import show_counts, show_diagnostic
from backlog.views.terminal import remark, say, say_json
from grammar import limits
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError
from grammar.text.encoding import decode
from grammar.text.wording import count

Format = Literal["text", "json", "github", "sarif"]


@command(Panel.CHECK, 1)
def lint(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Backlogs to check; `-` for standard input.", readable=False)
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Repair what is proven. With `-`, print the text.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show the diff of --fix, and save nothing.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="Also repair figures whose scope is only likely.")
    ] = False,
    output: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print; `github` for a pull request.")
    ] = "text",
    stdin_filename: Annotated[
        Path | None, typer.Option(help="The file that standard input stands for.", readable=False)
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help=f"Accept today's faults, in {BASELINE}.")
    ] = False,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Report accepted faults too.")] = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Say where a backlog disagrees with itself. Exits 1 on an error that is not in the baseline.

    Example: `backlogc lint docs/backlog.md --fix`
    """
    output, piped = "json" if as_json else output, PIPED in (files or ())
    prints_text = piped and fix and not diff
    _refuse_if(piped and len(files or ()) > 1, "`-` cannot be given with other files", "lint them apart")
    _refuse_if(bool(stdin_filename) and not piped, "--stdin-filename needs `-`", "backlogc lint - --stdin-filename F")
    _refuse_if(
        unsafe_fixes and not (fix or diff),
        "--unsafe-fixes needs --fix or --diff",
        "see them first: backlogc lint --diff --unsafe-fixes",
    )
    _refuse_if(update_baseline and (piped or diff), "a baseline is made of saved files", "leave out `-` and --diff")
    _refuse_if(
        (diff or prints_text) and output in ("github", "sarif"),
        f"--format {output} and the fixed text cannot share standard output",
        "use --json, which holds both",
    )
    project, edited = here(plan=plan), stdin_filename or Path(PIPED_NAME)
    if piped:
        project, files = replace(project, unsaved={edited: read_input(project, PIPED, limits.FILE_BYTES)[0]}), [edited]
    fixing = Fixing.PREVIEW if diff else Fixing.IN_MEMORY if prints_text else Fixing.SAVE if fix else None
    use = BaselineUse.UPDATE if update_baseline else BaselineUse.IGNORE if no_baseline else BaselineUse.APPLY
    results = linting.lint(project, files or (), fixing, use, unsafe_fixes)
    _remark_on_baselines(results, use)
    source = results[0].backlog.documents[project.name_of(edited)].source if prints_text else None
    if output == "json":
        fixes = {"diff": "".join(each.fixes.readable_diff for each in results if each.fixes)} if fixing else {}
        text = {"text": decode(source.data, source.name, source.encoding.codec)[0]} if source else {}
        say_json({"diagnostics": _diagnostics(results)} | fixes | text)
    elif diff:
        _show_diffs(results)
    elif source:
        sys.stdout.buffer.write(source.data)
        remark(_as_text(results))
    else:
        _report(project, results, output)
    raise typer.Exit(any(diagnostic.severity == "error" for diagnostic in _diagnostics(results)))


def _refuse_if(is_wrong: bool, problem: str, hint: str) -> None:
    if is_wrong:
        raise BacklogError(problem, hint=hint)


def _remark_on_baselines(results: list[Linted], use: BaselineUse) -> None:
    for baseline in (each.baseline for each in results if each.baseline):
        faults = count(baseline.accepted, "fault")
        if use is BaselineUse.UPDATE:
            remark(f"Accepted {faults} in {baseline.file}.")
        elif baseline.accepted:
            remark(f"Not shown: {faults} accepted in {baseline.file}. See them with --no-baseline.")
        if baseline.mended:
            remark(f"Mended: {count(baseline.mended, 'accepted fault')}. Keep it so with --update-baseline.")


def _show_diffs(results: list[Linted]) -> None:
    from backlog.views.change import print_diff  # It imports the writer, which a plain lint does without.

    for fixes in (each.fixes for each in results if each.fixes):
        print_diff(fixes)
    remark(_counts(results))


def _report(project: Project, results: list[Linted], output: Format) -> None:
    for fixes in (each.fixes for each in results if each.fixes and each.fixes.outcomes):
        remark(f"Fixed {count(len(fixes.outcomes), 'problem')} in {', '.join(fixes.changed_files)}.")
    if output == "sarif":
        from backlog.views.sarif import sarif_log

        say_json(sarif_log(_for_a_code_host(project, results)))
    elif output == "github":
        from backlog.views.github import annotation

        say("\n".join([*map(annotation, _for_a_code_host(project, results)), _counts(results)]))
    else:
        say(_as_text(results))


def _diagnostics(results: list[Linted]) -> list[Diagnostic]:
    return [diagnostic for each in results for diagnostic in each.diagnostics]


def _for_a_code_host(project: Project, results: list[Linted]) -> list[Diagnostic]:
    return [each.model_copy(update={"file": project.name_in_repository(each.file)}) for each in _diagnostics(results)]


def _as_text(results: list[Linted]) -> str:
    shown = (show_diagnostic(diagnostic, each.backlog) for each in results for diagnostic in each.diagnostics)
    return "\n".join([*shown, _counts(results)])


def _counts(results: list[Linted]) -> str:
    return show_counts(_diagnostics(results), sum(len(each.backlog.stories.all) for each in results))
