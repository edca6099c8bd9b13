"""Owners, labels and due dates: read from what people write, and written in the same manner."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.compilation import compile_files
from compiler.lint import lint
from grammar.errors import RefusedError
from grammar.patch import Patch, Policy
from tests.writer.helpers import compiled, op, patched, story
from writer.compare.versions import compare
from writer.merge.three_way import merge
from writer.write import write

TABLE = "| ID | Story | Assignee | Tags | Due |\n|-|-|-|-|-|\n"
TABLE += "| S-1 | Dig | @ana, @bo | `ui` | 2026-03-01 |\n| S-2 | Sow | - | | |\n"
HEADINGS = "### S-1: Dig\n\n**Owner:** ana & bo\n**Labels:** ui\n**Due:** 1 March 2026\n\n### S-2: Sow\n\nSeeds.\n"
HANDLES = "- [ ] S-1: Dig @ana @bo #ui (due: 2026-03-01)\n- [ ] S-2: Sow\n"
AFTER_POINTS = "- [ ] S-1: Dig (3 pts) @ana @bo #ui\n  - Due: 01.03.2026\n- [ ] S-2: Sow (2 pts)\n"
SIGNS = "- [ ] S-1: Dig (@ana, @bo) 📅 2026-03-01 #ui\n- [ ] S-2: Sow\n"
PARAGRAPHS = "**S-1: Dig.** Deep.\n\n**Owners:** ana, bo\n**Tags:** ui\n**Due:** 2026-03-01\n\n**S-2: Sow.** Seeds.\n"
FILES = {
    "1.md": "---\nid: S-1\ntitle: Dig\nstatus: open\n"
    "assignee:\n  - '@ana'\n  - '@bo'\nlabels: [ui]\ndue_date: 2026-03-01\n---\n",
    "2.md": "---\nid: S-2\ntitle: Sow\nstatus: open\n---\n",
}
FORMS = [*({"backlog.md": text} for text in (TABLE, HEADINGS, HANDLES, AFTER_POINTS, SIGNS, PARAGRAPHS)), FILES]
IDS = ["table", "headings", "handles", "after points", "signs", "paragraphs", "files"]


def backlog_of(files):
    return compile_files({name: text.encode() for name, text in files.items()})


def teams(backlog):
    return [(each.owners, each.labels, each.due) for each in backlog.model.stories]


def applied(backlog, *ops):
    return write(backlog, Patch.of(ops), Policy.OPERATOR).after


@pytest.mark.parametrize("files", FORMS, ids=IDS)
def test_each_form_gives_the_same_values(files):
    assert teams(backlog_of(files)) == [(("ana", "bo"), ("ui",), "2026-03-01"), ((), (), None)]


def test_they_stay_in_the_title_and_among_the_fields():
    assert story(TABLE, "S-1").fields == {"Assignee": "@ana, @bo", "Tags": "`ui`", "Due": "2026-03-01"}
    assert story(HANDLES, "S-1").title == "Dig @ana @bo #ui (due: 2026-03-01)"


@pytest.mark.parametrize(
    "title", ["Style @media rules", "Mail a@b.org", "Use @scope/name", "Fix #12", "Paint it #ffaa00", "Port to C#"]
)
def test_other_signs_are_words(title):
    assert teams(compiled(f"- [ ] S-1: {title}\n")) == [((), (), None)]


NAMES = st.lists(st.sampled_from(["ana", "bo", "Mary Ann", "a|b", "x_y_", "é", "a: b", "2"]), max_size=3, unique=True)
DAYS = st.sampled_from([None, "2026-03-01", "2027-04-05"])


@pytest.mark.parametrize("files", FORMS, ids=IDS)
@settings(max_examples=15)
@given(st.sampled_from(["S-1", "S-2"]), NAMES, NAMES, DAYS)
def test_what_is_set_reads_back_and_nothing_else_changes(files, name, owners, labels, due):
    before = backlog_of(files)
    ops = [
        op("set_owners", name, owners=owners),
        op("set_labels", name, labels=labels),
        op("set_due", name, due=due or "none"),
    ]
    ops += [op("set_title", name, title="Weed"), op("add_story", title="Reap", owners=owners, labels=labels, due=due)]
    after = applied(before, *ops)
    wanted = {each.id: (set(each.owners), set(each.labels), each.due) for each in before.model.stories}
    wanted |= dict.fromkeys((name, "S-3"), (set(owners), set(labels), due))
    assert {each.id: (set(each.owners), set(each.labels), each.due) for each in after.model.stories} == wanted
    assert applied(after, *ops).files == after.files


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (TABLE, "| S-2 | Sow | @cy | `api` | 2026-05-06 |"),
        (HEADINGS, "**Owner:** cy"),
        (HANDLES, "- [ ] S-2: Sow @cy #api (due: 2026-05-06)"),
        (AFTER_POINTS, "  - **Due:** 06.05.2026"),
        (SIGNS, "- [ ] S-2: Sow @cy #api 📅 2026-05-06"),
    ],
)
def test_a_first_value_is_written_as_the_others_are(text, line):
    ops = (
        op("set_owners", "S-2", owners="cy"),
        op("add_label", "S-2", label="api"),
        op("set_due", "S-2", due="2026-05-06"),
    )
    assert line in patched(text, *ops).splitlines()


def test_a_new_title_or_a_split_keeps_the_marks():
    assert patched(HANDLES, op("set_title", "S-1", title="Hoe")).startswith(
        "- [ ] S-1: Hoe @ana @bo #ui (due: 2026-03-01)\n"
    )
    for text in (HANDLES, TABLE):
        split = applied(compiled(text), op("split", "S-1", into=[{"title": "Top"}, {"title": "Deep"}]))
        assert teams(split)[:2] == teams(compiled(text))[:1] * 2


@pytest.mark.parametrize(("other", "due"), [("", None), ("25/12/2026", "2026-04-03"), ("12/25/2026", "2026-03-04")])
def test_a_date_of_two_readings_is_settled_by_the_file_or_reported(other, due):
    text = f"| ID | Story | Due |\n|-|-|-|\n| S-1 | Dig | 03/04/2026 |\n| S-2 | Sow | {other} |\n"
    assert (story(text, "S-1").due, [each.rule for each in lint(compiled(text))]) == (
        due,
        ["ambiguous-date"] * (not due),
    )


def test_any_other_column_can_be_set_but_none_is_made_up():
    text = "| ID | Story | Risk level |\n|-|-|-|\n| S-1 | Dig | low |\n"
    assert patched(text, op("set_field", "S-1", name="risk level", value="a|b")).endswith("| S-1 | Dig | a\\|b |\n")
    with pytest.raises(RefusedError, match="no place"):
        patched(text, op("set_field", "S-1", name="Team", value="Red"))


def test_they_are_compared_and_merged_by_field():
    ours, theirs = (
        patched(TABLE, each) for each in (op("set_owners", "S-1", owners="cy"), op("add_label", "S-1", label="api"))
    )
    assert [(each.kind, each.detail) for each in compare(compiled(TABLE), compiled(ours))] == [
        ("reassigned", "ana, bo → cy")
    ]
    merged = merge(*map(compiled, (TABLE, ours, theirs)))
    assert (teams(compiled(merged.data))[0], merged.conflicts) == ((("cy",), ("ui", "api"), "2026-03-01"), [])
