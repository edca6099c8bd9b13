"""Every check, in order. One that needs what an earlier one found broken is left out."""

import os
from collections.abc import Iterator
from pathlib import Path

from backlog.health.check import Check
from backlog.health.plugin import check_plugin
from backlog.health.programs import check_git, check_tools
from backlog.project import Project, find_settings, shown, usual_files
from compiler.lint import lint
from grammar.errors import BacklogError, RefusedError
from grammar.settings import FILE_NAME, Settings
from grammar.text.wording import count
from runner.prompts import check_templates
from runner.sprint.stages.start import base_and_target, committed_name, misleading_errors
from runner.system.git import Git
from runner.system.store import store_path


def examine(backlog: Path | None = None) -> Iterator[Check]:
    yield check_git()
    try:
        root, settings = find_settings(backlog.absolute().parent if backlog else Path.cwd())
    except BacklogError as error:
        yield Check.of("config", error)
    else:
        yield from _check_project(root, settings, backlog)
    yield from check_plugin()


def refuse_if_faulty(backlog: Path | None) -> None:
    faults = [check for check in examine(backlog) if check.status == "fault"]
    if faults:
        others = f" (`backlogc doctor` shows {count(len(faults) - 1, 'more fault')})" if faults[1:] else ""
        raise RefusedError(faults[0].message + others, hint=faults[0].mend or "")


def _check_project(root: Path, settings: Settings, backlog: Path | None) -> Iterator[Check]:
    files = [root / FILE_NAME] if (root / FILE_NAME).exists() else []
    if files:
        yield Check("config", "ok", shown(files[0]))
    else:
        yield Check("config", "note", f"there is no {FILE_NAME}; only sprints need one", "backlogc init")
    if backlog or settings.backlog or usual_files(Path.cwd()):
        try:
            project = Project.find(backlog)
            yield from _check_backlog(project)
            files += project.files.values()
        except BacklogError as error:
            yield Check.of("backlog", error)
    else:
        yield Check("backlog", "note", "no backlog was found here", "backlogc init")
    try:
        git = Git.at(Path.cwd())
    except BacklogError as error:
        yield Check.of("repository", error, "note")
    else:
        yield from _check_repository(git, settings, files)
        yield from _check_store(git)
        root = git.top
    yield from check_tools(settings, root)


def _check_backlog(project: Project) -> Iterator[Check]:
    backlog = project.compile()
    diagnostics = lint(backlog)
    summary = f"{', '.join(project.files)}: {count(len(backlog.stories.all), 'story', 'stories')}"
    if misleading := misleading_errors(diagnostics):
        yield from (Check.of("backlog", error) for error in misleading)
    elif errors := [each for each in diagnostics if each.severity == "error"]:
        mend = "backlogc lint --fix" if all(each.fixable for each in errors) else "backlogc lint"
        yield Check("backlog", "note", f"{summary}, and {count(len(errors), 'error')} that no plan depends on", mend)
    else:
        yield Check("backlog", "ok", summary)


def _check_store(git: Git) -> Iterator[Check]:
    store = store_path(git)
    if store.exists() and not (store.is_dir() and os.access(store, os.W_OK)):
        problem = f"{shown(store)} is not a folder that can be written, and `verify` and `run` keep their records there"
        yield Check("repository", "fault", problem, f"make {shown(store)} a writable folder")


def _check_repository(git: Git, settings: Settings, files: list[Path]) -> Iterator[Check]:
    """Work in progress is no fault, so what only has to wait for a commit is a note."""
    try:
        base, target = base_and_target(git)
        for path in files:
            committed_name(git, path)
    except BacklogError as error:
        yield Check("repository", "note", f"no sprint can start yet: {error}", error.hint)
        return
    yield Check("repository", "ok", f"a sprint would start from {target}")
    try:
        check_templates(git, base, settings)
    except BacklogError as error:
        yield Check.of("prompts", error)
