"""Operations serve a process that has another current folder, holds unsaved text, and needs its output for itself."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from backlog.operations import comparing, deciding, editing, linting, progress, reading, sprints
from backlog.operations.examining import examine
from backlog.operations.formatting import format_backlog
from backlog.operations.importing import import_sheet
from backlog.operations.merging import register_driver
from backlog.operations.reporting import write_report
from backlog.operations.setting_up import set_up
from backlog.operations.verifying import verify_contract
from backlog.project import Project
from grammar.errors import RefusedError
from tests.runner.sprint.conftest import example  # noqa: F401

FILE = Path("docs/backlog.md")
SAVED = b"""\
# Plan

**Total: 5 pts.**

| ID | Story | Points | Status |
|---|---|---|---|
| S-1 | Log in | 2 | To do |
| S-2 | Log out | 3 | To do |
"""
UNSAVED = SAVED + b"| S-3 | Sign up | 8 | To do |\n"
TICK = [{"op": "set_status", "story": "S-1", "status": "done"}]


@pytest.fixture
def elsewhere(tmp_path_factory, monkeypatch, capfd):
    """Leaves for a folder with a backlog and settings of its own. Nothing may be printed, or written there."""
    folder = tmp_path_factory.mktemp("elsewhere")
    decoys = {folder / "backlog.md": "- [ ] X-1 A decoy\n", folder / "backlogc.yaml": "not: settings\n"}
    for path, text in decoys.items():
        path.write_text(text)

    def leave():
        project = Project(Path.cwd())
        monkeypatch.chdir(folder)
        capfd.readouterr()
        return project

    yield leave
    assert capfd.readouterr() == ("", "")
    assert {path: path.read_text() for path in folder.iterdir()} == decoys


@pytest.fixture
def project(elsewhere):
    FILE.parent.mkdir()
    FILE.write_bytes(SAVED)
    return elsewhere()


@pytest.fixture
def edited(project):
    return replace(project, unsaved={FILE: UNSAVED})


def on_disk(project):
    return project.path_of(FILE).read_bytes()


def test_reading_starts_from_the_projects_folder(project):
    assert [story.id for story in reading.list_stories(project)] == ["S-1", "S-2"]
    assert reading.find_story(project, "S-2").file == "docs/backlog.md"
    assert progress.standing(project).total.points == 5
    assert progress.outlook(project).next_work.stories == ("S-1", "S-2")
    assert {each.file for each in reading.explain_lines(project.with_backlog(FILE), 7)} == {"docs/backlog.md"}


def test_edits_are_saved_in_the_projects_folder(project):
    editing.edit(project, TICK, save=True)
    import_sheet(project, b"Title,Points\nSign up,8\n", "tickets.csv", {}, None, save=True)
    format_backlog(project, save=True)
    total = progress.standing(project).total
    assert (total.points, total.done_points) == (13, 2)
    assert b"Total: 13 pts" in on_disk(project)


def test_files_beside_the_backlog_are_written_in_the_projects_folder(project):
    assert set_up(project).created == ["backlogc.yaml"]
    linting.lint(project, use=linting.BaselineUse.UPDATE)
    write_report(project, Path("page.html"), None, lambda report: report.title.encode(), pytest.fail)
    assert {path.name for path in project.folder.iterdir()} == {"docs", "backlogc.yaml", linting.BASELINE, "page.html"}


def test_git_is_asked_in_the_projects_folder(example, elsewhere):  # noqa: F811
    example.skip_to("G1")
    (example.notes / "contract.yaml").write_text("criteria: [{says: It has a backlog, run: test -f agent.py}]\n")
    project, told = elsewhere(), []

    assert [check for check in examine(project) if check.status == "fault"] == []
    assert register_driver(project)[0] == ["backlog.md"]
    assert comparing.compare_versions(project, "HEAD").changes == []
    assert verify_contract(project, example.notes / "contract.yaml", "main", told.append).verdict == "pass"
    deciding.decide_gate(project, None, "G1", "approve", deciding.Words(), ())
    deciding.abandon_sprint(project, None, "No longer needed", told.append)
    assert [each["stage"] for each in sprints.list_sprints(project)] == ["ABANDONED"]


def test_unsaved_text_stands_in_for_its_file(edited):
    assert reading.find_story(edited, "S-3").points == 8
    (linted,) = linting.lint(edited)
    assert [(each.file, each.stated, each.actual) for each in linted.diagnostics] == [("docs/backlog.md", 5, 13)]


def test_unsaved_text_is_fixed_and_edited_without_touching_the_file(edited):
    (linted,) = linting.lint(edited, fixing=linting.Fixing.IN_MEMORY)
    assert linted.fixes.changed_files == {"docs/backlog.md": UNSAVED.replace(b"5 pts", b"13 pts")}
    assert b"S-3" in editing.edit(edited, TICK, save=False).changed_files["docs/backlog.md"]
    assert on_disk(edited) == SAVED


def test_an_edit_of_unsaved_text_never_overwrites_the_file(edited):
    with pytest.raises(RefusedError):
        editing.edit(edited, TICK, save=True)
    assert on_disk(edited) == SAVED


def test_unsaved_text_needs_no_file(project):
    shutil.rmtree(project.path_of("docs"))
    assert progress.standing(Project(project.folder, FILE, {FILE: UNSAVED})).total.points == 13


def test_unsaved_settings_stand_in_too(edited):
    edited.settings_file.write_text("version: 1\n")
    silenced = replace(edited, unsaved={**edited.unsaved, Path("backlogc.yaml"): b"rules: {wrong-total: off}\n"})
    assert linting.lint(edited)[0].diagnostics
    assert not linting.lint(silenced)[0].diagnostics
