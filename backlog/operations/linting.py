"""Linting. It runs on every keystroke and commit, so the writer and the baseline are imported only when needed."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from backlog.project import Project
from backlog.project.discovery import nearest
from compiler.compilation import Compilation
from compiler.lint import lint as run_rules
from grammar.diagnostics import Diagnostic

if TYPE_CHECKING:
    from backlog.operations.baseline import Sifted
    from writer.write import Rewrite

BASELINE = "backlogc-baseline.json"


class Fixing(Enum):
    """`PREVIEW` lints the text as it is. The others lint it as it is fixed, and only `SAVE` touches a file."""

    PREVIEW = auto()
    IN_MEMORY = auto()
    SAVE = auto()


class BaselineUse(Enum):
    APPLY = auto()
    IGNORE = auto()
    UPDATE = auto()


class Linted(NamedTuple):
    """`diagnostics` leave out what the baseline accepts."""

    backlog: Compilation
    diagnostics: list[Diagnostic]
    fixes: "Rewrite | None"
    baseline: "Sifted | None"

    @property
    def errors_first(self) -> list[Diagnostic]:
        return sorted(self.diagnostics, key=lambda each: each.severity != "error")


def lint(
    project: Project,
    files: Sequence[Path] = (),
    fixing: Fixing | None = None,
    use: BaselineUse = BaselineUse.APPLY,
    unsafe: bool = False,
) -> list[Linted]:
    """One result for each backlog that these files are part of, or else for the project's."""
    asked = list(map(project.with_backlog, files)) or [project]
    projects = {tuple(each.files): each for each in asked}.values()
    # All are compiled first, so that no baseline is written if one cannot be read.
    compiled = [_fixed(each, fixing, unsafe) if fixing else (each.compile(), None) for each in projects]
    names = set(map(project.name_of, files))
    return [_checked(project, backlog, fixes, names, use) for backlog, fixes in compiled]


def lint_compiled(project: Project, backlog: Compilation) -> Linted:
    return _checked(project, backlog, None, set(), BaselineUse.APPLY)


def _fixed(project: Project, fixing: Fixing, unsafe: bool) -> tuple[Compilation, "Rewrite"]:
    from backlog.operations.editing import change
    from writer.fix import fix

    rewrite = change(project, lambda backlog: fix(backlog, unsafe), save=fixing is Fixing.SAVE)
    return rewrite.before if fixing is Fixing.PREVIEW else rewrite.after, rewrite


def _checked(
    project: Project, backlog: Compilation, fixes: "Rewrite | None", names: set[str], use: BaselineUse
) -> Linted:
    files = [name for name in backlog.documents if not names or name in names]
    diagnostics = [diagnostic for diagnostic in run_rules(backlog) if diagnostic.file in files]
    first = project.path_of(next(iter(backlog.documents)))
    path = nearest(BASELINE, first.parent)
    if use is BaselineUse.IGNORE or (use is BaselineUse.APPLY and not path):
        return Linted(backlog, diagnostics, fixes, None)
    from backlog.operations.baseline import Baseline

    baseline = Baseline(project, path or project.with_backlog(first).root / BASELINE, backlog, files)
    if use is BaselineUse.UPDATE:
        baseline.accept(diagnostics)
    sifted = baseline.sift(diagnostics)
    return Linted(backlog, sifted.new, fixes, sifted)
