import json
from pathlib import Path

import pytest

from tests.backlog.cli.commands import run, stories

JIRA = (Path(__file__).parent / "jira.csv").read_text(encoding="utf-8")
SHEET = "Title;Points;Status\nPay the café;2,5;Done\nSend mail;3;\n"
FORMS = {
    "table": "## E1 — Start\n\n| ID | Story | Points | Status |\n|---|---|---|---|\n| S-1 | Log in | 1 | To do |\n",
    "table without ids": "## Start\n\n| Story | Points | Status |\n|---|---|---|\n| Log in | 1 | To do |\n",
    "table with a source": "| ID | Story | Status | Source |\n|---|---|---|---|\n| S-1 | Log in | To do | |\n",
    "headings": "## Epic 1: Start\n\n### Story 1.1: Log in\n\n**Points:** 1\n**Status:** To do\n",
    "checklist": "## Start\n\n- [ ] Log in\n- [x] Log out\n",
    "empty": "",
}


@pytest.fixture(autouse=True)
def starter():
    run("init")


def imported(source, *args):
    Path("source.csv").write_bytes(source.encode() if isinstance(source, str) else source)
    return run("import", "source.csv", "--write", "--json", *args).json


def new(source, *fields):
    added = imported(source)["added"]
    return [tuple(story[field] for field in fields) for name, story in stories().items() if name in added]


def left_out(source):
    return [(each["line"], each["message"]) for each in imported(source)["left_out"]]


def test_only_write_saves():
    before = Path("backlog.md").read_bytes()
    assert "| Pay by card | 5 |" in run("import", "-", stdin=JIRA.encode()).out
    assert Path("backlog.md").read_bytes() == before


def test_jira():
    assert new(JIRA, "title", "epic", "points", "status", "depends_on") == [
        ("Pay by card", "E3", 5, "wip", ["S-005", "S-006"]),
        ("Keep the café's basket", "E3", 2, "done", []),
        ("Store a token", "E3", 0.5, "wip", []),
        ("Fax a receipt", "E4", None, "dropped", []),
    ]
    run("lint")


def test_an_empty_backlog_gets_a_column_for_descriptions():
    Path("backlog.md").write_text("# Plan\n")
    assert new(JIRA, "description")[0] == ('Visa first.\nThen "the rest".',)


def test_linear():
    source = (
        '"ID","Team","Title","Status","Estimate","Priority","Project ID","Project","Parent issue","UUID","Blocked by"\n'
        '"ENG-1","Eng","Sync","Canceled","3","No priority","9b","First steps","","a1",""\n'
        '"ENG-2","Eng","Retry","Todo","","Urgent","","","ENG-1","a2","ENG-1, ENG-3"\n'
        '"ENG-3","Eng","Queue","Backlog","1","Low","9b","First steps","","a3",""\n'
    )
    assert new(source, "epic", "priority", "status", "depends_on") == [
        ("E1", None, "dropped", []),
        ("E1", "Urgent", "todo", ["S-004", "S-006"]),
        ("E1", "Low", "todo", []),
    ]


def test_github():
    issues = [
        {
            "number": 9,
            "title": "Crash",
            "state": "CLOSED",
            "stateReason": "COMPLETED",
            "milestone": {"title": "First steps"},
        },
        {"number": 8, "title": "Crash", "state": "OPEN", "stateReason": "", "milestone": {"title": "First steps"}},
        {"number": 7, "title": "Themes", "state": "CLOSED", "stateReason": "NOT_PLANNED", "milestone": None},
    ]
    assert new(json.dumps(issues), "title", "status", "epic", "notes") == [
        ("Crash", "done", "E1", ["Imported from #9"]),
        ("Crash (from #8)", "todo", "E1", ["Imported from #8"]),
        ("Themes", "dropped", "E3", ["Imported from #7"]),
    ]
    assert not imported(json.dumps(issues))["changed"]
    assert not imported("[]\n")["changed"]


def test_githubs_parents_links_and_comments():
    def issue(number, repository="own"):
        return {"number": number, "title": f"Job {number}", "url": f"https://example.com/{repository}/issues/{number}"}

    blocked = {"nodes": [issue(2), issue(3, "other")], "totalCount": 3}
    issues = [
        issue(1) | {"parent": issue(7) | {"title": "Billing"}, "blockedBy": blocked, "comments": [{"body": "Soon"}]},
        issue(2) | {"parent": None, "blockedBy": {"nodes": [], "totalCount": 0}},
        issue(3),
    ]
    said = str(imported(json.dumps(issues))["left_out"])
    assert ("other/issues/3" in said, "gh left out 1 link" in said) == (True, True)
    assert (stories()["S-004"]["depends_on"], stories()["S-004"]["notes"][0]) == (["S-005"], "Soon")
    assert "| Billing |" in Path("backlog.md").read_text(encoding="utf-8")


def test_jiras_comments_and_linears_guards_and_archive():
    jira = (
        "Summary,Issue key,Status,Resolution,Comment\nFax,P-1,Closed,Incomplete,02/Mar/26 9:15 AM;5b10:ab-1;No; never\n"
    )
    assert new(jira, "status", "notes") == [("dropped", ["No; never", "Imported from P-1"])]
    linear = "ID,Title,Status,Archived\nL-1,'>5 tabs,Todo,\nL-2,Old,Todo,2026-01-05T10:00:00.000Z\n"
    assert new(linear, "title") == [(">5 tabs",)]


@pytest.mark.parametrize("form", ["headings", "checklist", "empty"])
@pytest.mark.parametrize(
    "source",
    [
        "Summary,Issue key,Assignee,Labels,Labels,Due date\nPay,P-1,ana,web,money,04/Mar/27 12:00 AM\n",
        'ID,Title,Assignee,Labels,Due Date\nL-1,Pay,ana,"web, money",Thu Mar 04 2027 00:00:00 GMT+0000 (GMT)\n',
        '[{"number": 1, "title": "Pay", "assignees": [{"login": "ana"}], '
        '"labels": [{"name": "web"}, {"name": "money"}]}]',
    ],
)
def test_owners_labels_and_due_dates(source, form):
    Path("backlog.md").write_text(f"# Plan\n\n{FORMS[form]}", encoding="utf-8")
    due = None if "login" in source else "2027-03-04"
    assert new(source, "owners", "labels", "due") == [(["ana"], ["web", "money"], due)]
    assert not imported(source, "--update")["changed"]


def test_a_date_is_read_as_the_others_of_its_sheet_or_not_at_all():
    Path("backlog.md").write_text("# Plan\n")
    assert new("Title,Due\nPay,3/4/2027\nSend,25/4/2027\n", "due") == [("2027-04-03",), ("2027-04-25",)]
    assert "2027-04-03 or 2027-03-04" in left_out("Title,Due\nRead,3/4/2027\n")[0][1]
    assert [story["due"] for story in stories().values() if story["title"] == "Read"] == [None]


@pytest.mark.parametrize(
    "source",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.encode("cp1252"),
        SHEET.replace("é", "e\u0301"),
        SHEET.replace("Send mail", "\x1b[32mSend mail\x1b[0m"),
        SHEET.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
        SHEET.replace("2,5", '"2,5"').replace(";", ","),
        SHEET.replace("\n", "\r"),
        "sep=;\n" + SHEET,
        "Tasks;;\n;;\n" + SHEET + ";;\nTotal;5,5;\n",
        SHEET.replace("Title;Points;Status", "Titel;Punkte;Status"),
    ],
)
def test_what_spreadsheets_save(source):
    assert new(source, "title", "points", "status") == [("Pay the café", 2.5, "done"), ("Send mail", 3, "todo")]
    assert not imported(source)["changed"]


def test_stories_belong_to_the_epic_row_above_them():
    source = "Type,Title\nEpic,Mail\nStory,Send\nEpic,First steps\nStory,Plan\n"
    assert new(source, "title", "epic") == [("Plan", "E1"), ("Send", "E3")]


@pytest.mark.parametrize("form", FORMS)
def test_nothing_is_added_twice_whichever_side_changes_a_title(form):
    backlog = Path("backlog.md")
    backlog.write_text(f"# Plan\n\n{FORMS[form]}", encoding="utf-8")
    assert len(imported(JIRA)["added"]) == 4
    backlog.write_text(backlog.read_text(encoding="utf-8").replace("Fax a receipt", "Print it"), encoding="utf-8")
    again = imported(JIRA.replace("Store a token", "Remember the card"))
    assert (again["changed"], len(again["known"])) == (False, 4)
    assert "Remember the card" in str(again["left_out"])


def test_a_story_found_by_title_learns_its_key():
    assert imported("Key,Title\nA-1,A newcomer can install it.\n")["known"] == ["S-003"]
    assert imported("Key,Title\nA-1,Ship a package\n")["known"] == ["S-003"]


def test_another_backlogs_ids_are_not_taken_for_ours():
    assert new("ID,Title,Depends on\nS-001,Bake,\nS-002,Eat,S-001\n", "id", "depends_on") == [
        ("S-004", []),
        ("S-005", ["S-004"]),
    ]


def test_the_same_row_number_in_another_sheet_is_another_story():
    assert len(imported("ID,Title\n1,Bake the bread\n")["added"]) == 1
    assert new("ID,Title\n1,Mend a fence\n", "title") == [("Mend a fence",)]
    assert not imported("ID,Title\n1,Mend a fence\n")["changed"]


def test_one_shared_title_of_two_does_not_make_the_ids_ours():
    assert new("ID,Title\nS-003,A newcomer can install it.\nS-001,Bake\n", "title") == [("Bake",)]


def test_a_new_story_follows_its_renamed_epic():
    imported("Key,Title,Epic\nA-1,Send,Mail\n")
    assert new("Key,Title,Epic\nA-1,Send,Post\nA-2,Read,Post\n", "epic") == [("E3",)]


def test_all_that_is_left_out_is_said():
    source = (
        "Our plan\nKey,Title,Points,Status,Depends on,Owner,Description,Mood\n"
        "A-1,Send,XL,Limbo,A-9,Kim,Soon,Calm\nA-2,,1,,,,\nA-1,Again,,,,,\nA-3,Read,1.000,,,,\n"
    )
    expected = [(1, "header"), (3, "XL"), (3, "Limbo"), (3, "A-9"), (4, "no title"), (5, "A-1"), (6, "1.000")]
    expected += [(None, "add-field description"), (None, "add-field owners"), (None, "Mood")]
    for (line, message), (place, word) in zip(left_out(source), expected, strict=True):
        assert (line, word in message) == (place, True)


def test_a_column_can_be_given_its_role():
    assert imported("Wish,Cost\nFly,8\n", "--column", "Wish=title", "--column", "Cost=points")["added"] == ["S-004"]
    assert stories()["S-004"]["points"] == 8


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (b"", "--column"),
        (b"a,b\n1,2\n", "--column"),
        (b'Title,Points\n"Send,1\nRead,2\n', "<stdin>:2: a quoted cell"),
        (b"Title,Points\nSend,2,5\n", "<stdin>:2: this row has 3 cells"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (b'[{"number": 1}]', "`title`"),
        (b'[{"title": ', "<stdin>:1: not valid JSON"),
    ],
)
def test_a_source_that_cannot_be_read(source, says):
    assert says in run("import", "-", stdin=source, status=2).err
