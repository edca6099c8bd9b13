"""Every check of `doctor`, in order. One that needs what an earlier one found broken is left out."""

import os
from collections.abc import Iterator
from pathlib import Path

from backlog.health.check import Check
from backlog.health.plugin import check_plugin
from backlog.health.programs import check_git, check_pull_requests, check_tools
from backlog.project import Project
from backlog.project.discovery import usual_files
from compiler.lint import lint
from grammar.errors import BacklogError, RefusedError
from grammar.settings import FILE_NAME, Settings
from grammar.text.wording import count
from runner.prompts import check_templates
from runner.sprint.stages.start import base_and_target, committed_names, misleading_errors
from runner.system.git import Git
from runner.system.store import store_path


def examine(project: Project) -> Iterator[Check]:
    yield check_git(project.folder)
    try:
        settings = project.settings
    except BacklogError as error:
        yield Check.of("config", error)
    else:
        yield from _check_project(project, settings)
    yield from check_plugin(project.folder)


def refuse_if_faulty(project: Project) -> None:
    faults = [check for check in examine(project) if check.status == "fault"]
    if faults:
        others = f" (`backlogc doctor` shows {count(len(faults) - 1, 'more fault')})" if faults[1:] else ""
        raise RefusedError(faults[0].message + others, hint=faults[0].mend or "")


def _check_project(project: Project, settings: Settings) -> Iterator[Check]:
    files = [project.settings_file] if project.settings_file.exists() else []
    if files:
        yield Check("config", "ok", project.name_of(files[0]))
    else:
        yield Check("config", "note", f"there is no {FILE_NAME}; only sprints need one", "backlogc init")
    if project.backlog or settings.backlog or usual_files(project.folder):
        try:
            yield from _check_backlog(project)
            files += project.files.values()
        except BacklogError as error:
            yield Check.of("backlog", error)
    else:
        yield Check("backlog", "note", "no backlog was found here", "backlogc init")
    try:
        git = Git.at(project.folder)
    except BacklogError as error:
        yield Check.of("repository", error, "note")
        yield from check_tools(settings, project.root)
    else:
        yield from _check_repository(project, git, files)
        yield from _check_store(project, git)
        yield from check_tools(settings, git.top)
        yield from check_pull_requests(settings, git)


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


def _check_store(project: Project, git: Git) -> Iterator[Check]:
    store = store_path(git)
    if store.exists() and not (store.is_dir() and os.access(store, os.W_OK)):
        name = project.name_of(store)
        problem = f"{name} is not a folder that can be written, and `verify` and `run` keep their records there"
        yield Check("repository", "fault", problem, f"make {name} a writable folder")


def _check_repository(project: Project, git: Git, files: list[Path]) -> Iterator[Check]:
    """Work in progress is no fault, so what only has to wait for a commit is a note."""
    try:
        base, target = base_and_target(git)
        with project.naming_as_given(project.backlog):
            committed_names(git, files, project.folder)
    except BacklogError as error:
        yield Check("repository", "note", f"no sprint can start yet: {error}", error.hint)
        return
    yield Check("repository", "ok", f"a sprint would start from {target}")
    try:
        check_templates(git, base, project.settings)
    except BacklogError as error:
        yield Check.of("prompts", error)
