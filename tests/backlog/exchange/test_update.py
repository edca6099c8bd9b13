"""`import --update`, and the round trip through a spreadsheet."""

import csv
import io
from pathlib import Path

import pytest

from tests.backlog.cli.commands import run, stories

BACKLOG = """# Plan

## E1 — Cart

| ID | Story | Points | Status | Depends on | Owner | Risk level |
|---|---|---|---|---|---|---|
| 1.1 | Fill the cart | 3 | To do | | Ana | low |
| 1.2 | Empty the cart | 2 | In progress | 1.1 | Bo | |
| 1.10 | Share the cart | 1 | To do | | | |

## E2 — Mail

| ID | Story | Points | Status | Depends on | Owner | Risk level |
|---|---|---|---|---|---|---|
| 2.1 | Send a receipt | 5 | To do | | | high |
"""


@pytest.fixture
def backlog():
    Path("backlog.md").write_text(BACKLOG, encoding="utf-8")


def edited(changes, *new_rows):
    """The export, with cells changed by the row's title."""
    rows = list(csv.DictReader(io.StringIO(run("export").out, newline="")))
    writer = csv.DictWriter(text := io.StringIO(), rows[0].keys())
    writer.writeheader()
    writer.writerows([*(row | changes.get(row["title"], {}) for row in rows), *new_rows])
    return text.getvalue()


def update(sheet, *options):
    return run("import", "-", "--update", "--json", *options, stdin=sheet.encode()).json


@pytest.mark.usefixtures("backlog")
def test_a_round_trip_changes_what_the_sheet_changed():
    changes = {
        "Fill the cart": {"title": "Fill a basket", "points": "", "status": "done", "Owner": "Cy\nDi"},
        "Empty the cart": {"depends_on": "2.1", "Owner": "", "Risk level": "high"},
        "Send a receipt": {"epic": "E1"},
    }
    sheet = edited(changes, {"title": "Send a reminder", "epic": "E2", "Owner": "Ana"})
    assert update(sheet)["updated"] == ["1.1", "1.2", "2.1"]
    assert Path("backlog.md").read_text(encoding="utf-8") == BACKLOG
    assert update(sheet, "--write")["left_out"] == []
    names = ("title", "points", "status", "depends_on", "owners", "epic")
    assert [[story[name] for name in names] for story in stories().values()] == [
        ["Fill a basket", None, "done", [], ["Cy", "Di"], "E1"],
        ["Empty the cart", 2, "wip", ["2.1"], [], "E1"],
        ["Share the cart", 1, "todo", [], [], "E1"],
        ["Send a receipt", 5, "todo", [], [], "E1"],
        ["Send a reminder", None, "todo", [], ["Ana"], "E2"],
    ]
    assert stories()["1.2"]["fields"]["Risk level"] == "high"
    assert not update(sheet)["changed"]


@pytest.mark.usefixtures("backlog")
def test_an_id_that_the_spreadsheet_took_for_a_number_changes_no_other_story():
    update(edited({"Share the cart": {"id": "1.1", "points": "8"}}), "--write")
    assert Path("backlog.md").read_text(encoding="utf-8") == BACKLOG.replace("cart | 1 |", "cart | 8 |")


@pytest.mark.usefixtures("backlog")
def test_what_cannot_be_changed_is_said():
    changes = {
        "Fill the cart": {"Risk level": "", "priority": "High"},
        "Send a receipt": {"epic": "E9"},
        "Empty the cart": {"epic_title": "Mail"},
    }
    found = update(edited(changes))
    assert not found["changed"]
    expected = ["Risk level, which cannot", "`epic_title` disagrees", "no epic `E9`", "add-field priority"]
    for each, words in zip(found["left_out"], expected, strict=True):
        assert words in each["message"]


@pytest.mark.usefixtures("backlog")
def test_a_tracker_empties_nothing_and_open_is_not_to_do():
    sheet = "Key,Title,State,Points,Assignee\nA-1,Empty the cart,OPEN,,\nA-2,Fill the cart,CLOSED,,\n"
    update(sheet, "--write")
    assert [(each["status"], each["points"], each["owners"]) for each in stories().values()][:2] == [
        ("done", 3, ["Ana"]),
        ("wip", 2, ["Bo"]),
    ]


def test_what_a_spreadsheet_mangled_is_left_out():
    Path("backlog.md").write_text("| ID | Story | Points | Due |\n|---|---|---|---|\n| S-1 | Pay | 3 | 2027-03-04 |\n")
    found = update(edited({"Pay": {"points": "#DIV/0!", "Due": "46450"}}))
    assert (found["changed"], len(found["left_out"])) == (False, 2)


def test_marks_in_a_title_get_columns_of_their_own():
    Path("backlog.md").write_text("# Plan\n\n- [ ] S-1 Pay @ana #web\n- [ ] S-2 Send @bo\n")
    assert run("export").out.splitlines()[0].endswith(",criteria,notes,owners,labels")
    sheet = edited({"Pay @ana #web": {"owners": "cy"}, "Send @bo": {"title": "Send it @di"}})
    assert "S-2 keeps the marks" in str(update(sheet, "--write")["left_out"])
    assert Path("backlog.md").read_text() == "# Plan\n\n- [ ] S-1 Pay @cy #web\n- [ ] S-2 Send it @bo\n"
    assert not update(sheet)["changed"]


def test_each_row_goes_back_to_its_plan():
    for plan in ("search", "fax"):
        Path(f"openspec/changes/{plan}").mkdir(parents=True)
        tasks = f"## 1. Work\n\n- [ ] 1.1 Design the {plan}\n  - [ ] 1.1.1 Draw it\n- [ ] 1.2 Test it\n"
        Path(f"openspec/changes/{plan}/tasks.md").write_text(tasks)
    assert not update(edited({}))["changed"]
    sheet = edited({"Design the fax": {"title": "Drop it", "status": "done"}}, {"title": "Ship it", "epic": "search/1"})
    assert "3 rows skipped" in update(sheet, "--in", "search")["left_out"][0]["message"]
    found = update(sheet, "--write")
    assert (found["updated"], found["added"], found["left_out"]) == (["fax/1.1"], ["search/1.3"], [])
    assert "- [x] 1.1 Drop it\n" in Path("openspec/changes/fax/tasks.md").read_text()
    assert "- [ ] 1.1 Design the search\n" in Path("openspec/changes/search/tasks.md").read_text()


def test_an_untouched_export_of_a_real_backlog_changes_nothing(corpus):
    for file in sorted(corpus.glob("*--*.md"))[::6]:
        found = update(run("export", file).out, "-b", file)
        assert (file.name, found["diff"], found["added"]) == (file.name, "", [])
