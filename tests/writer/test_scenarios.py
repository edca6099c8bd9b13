"""Faults that users of other tools have met, tried in each form of backlog."""

import re
from difflib import ndiff

import pytest
from wcwidth import wcswidth

from compiler.compilation import Compilation, compile_files
from compiler.lint import lint
from grammar.errors import RefusedError
from grammar.patch import OPERATIONS, Patch, Policy
from tests.strategies import FORMS, sample
from tests.writer.helpers import compiled, op, patched, rewritten, story
from writer.write import write

every_form = pytest.mark.parametrize("form", FORMS)


def changes(before, after):
    return [line for line in ndiff(before.splitlines(True), after.splitlines(True)) if line[0] in "+-"]


@every_form
def test_a_status_changes_one_line_and_no_other_byte(form):
    before = sample(form).text + "\n```\n### US-09: Demo\n| US-02 | Log in | To do |\n```\n"
    old, new = changes(before, patched(before, op("set_status", "US-02", status="done")))
    assert new[2:] == old[2:].replace("To do", "Done").replace("[ ]", "[x]")


@every_form
@pytest.mark.parametrize("ends", [("\n",), ("\r\n",), ("\r",), ("\n", "\r\n")])
def test_line_ends_stay_and_new_lines_follow_their_neighbour(form, ends):
    before = sample(form, line_ends=ends).text
    old, new = changes(before, patched(before, op("set_status", "US-02", status="done")))
    assert re.search("[\r\n]+", old)[0] == re.search("[\r\n]+", new)[0]

    lines = patched(before, op("add_story", title="Log out", epic="E1")).splitlines(True)
    at = next(n for n, line in enumerate(lines) if "Log out" in line)
    assert re.search("[\r\n]+", lines[at])[0] == re.search("[\r\n]+", lines[at - 1])[0]


@every_form
def test_a_pipe_in_a_title_is_escaped_once_also_where_it_is_mentioned(form):
    before = sample(form).text + "\n## Sprint 1\n\n| ID | Title |\n|---|---|\n| US-02 | Log in |\n"
    once = patched(before, op("set_title", "US-02", title="Export csv | tsv"))
    later = patched(once, op("set_points", "US-02", points=1), op("set_title", "US-02", title="Export csv | tsv"))

    assert story(later, "US-02").title == "Export csv | tsv"
    assert later.endswith("| US-02 | Export csv \\| tsv |\n")
    assert not lint(compiled(later))


@pytest.mark.parametrize("title", ["支付", "🚀 Go", "Pay"])
def test_padding_goes_by_display_width(title):
    before = "| ID  | Title  | Pts |\n|-----|--------|----:|\n| A-1 | 支付🚀 |   3 |\n| A-2 | Log in |  13 |\n"
    ops = op("set_title", "A-2", title=title), op("add_story", title=f"{title}!", points=5)
    after = patched(before, *ops)

    assert {wcswidth(line) for line in after.splitlines()} == {22}
    assert after.endswith("|   5 |\n")
    assert rewritten(after, *ops).diff == b""


def test_a_wide_value_overflows_its_own_row_only():
    before = sample("table", fancy=True).text
    assert len(changes(before, patched(before, op("set_title", "US-02", title="Long " * 20)))) == 2


@every_form
def test_an_id_resolves_to_one_story_or_is_refused(form):
    before = sample(form).text
    assert story(patched(before, op("set_status", "us-2", status="wip")), "US-02").status == "wip"
    assert not rewritten(before, op("set_status", "US-001", status="done")).outcomes[0].changed
    with pytest.raises(RefusedError, match="there is no story US-40") as refusal:
        patched(before, op("set_status", "US-40", status="done"))
    assert refusal.value.hint.startswith("did you mean `US-0")


@every_form
def test_a_duplicate_id_is_ambiguous_until_one_story_is_renumbered(form):
    merged = sample(form).text.replace("US-04", "US-03")
    with pytest.raises(RefusedError, match=r'ambiguous: it is "Fill a cart" .* and "Pay by card"') as refusal:
        patched(merged, op("set_status", "US-03", status="done"))

    after = patched(merged, op("renumber", "US-03", line=int(refusal.value.hint.split()[-1])))
    assert (story(after, "US-03").title, story(after, "US-04").title) == ("Fill a cart", "Pay by card")
    assert not lint(compiled(after))


@every_form
@pytest.mark.parametrize("retiring", [op("remove", "US-04"), op("renumber", "US-04", id="X-1")])
def test_an_id_is_never_handed_out_twice(form, retiring):
    after = patched(sample(form).text, retiring)
    assert rewritten(after, op("add_story", title="Log out", epic="E1")).outcomes[0].id == "US-05"
    with pytest.raises(RefusedError, match="US-04 was used before"):
        patched(after, op("add_story", title="Log out", id="US-04"))


EXAMPLES = {
    "writeback": [
        op("set_status", "US-02", status="done"),
        op("add_epic", title="Billing"),
        op("add_story", title="Log out"),
        op("add_note", "US-02", text="Mind the lockout"),
    ],
    "refine": [
        op("set_points", "US-02", points=1),
        op("add_criterion", "US-02", text="It is quick"),
        op("add_dependency", "US-03", on="US-02"),
        op("split", "US-02", into=[{"title": "One half"}, {"title": "Other half"}]),
    ],
    "operator": [
        op("set_priority", "US-02", priority="low"),
        op("set_title", "US-02", title="Sign in"),
        op("set_description", "US-02", description="With a password."),
        op("remove_dependency", "US-02", on="US-01"),
        op("move", "US-02", epic="E2"),
        op("renumber", "US-02"),
        op("remove", "US-02"),
        op("reorder_epics", order=["E2"]),
        op("add_field", field="status"),
        op("assign_ids"),
        op("set_owners", "US-02", owners="ana"),
        op("set_labels", "US-02", labels=[]),
        op("add_label", "US-02", label="ui"),
        op("remove_label", "US-02", label="ui"),
        op("set_due", "US-02", due=None),
        op("set_field", "US-02", name="Owner", value="sales"),
        op("archive"),
    ],
}


def test_each_policy_allows_its_own_operations_and_names_the_one_that_allows_more():
    before, policies = patched(sample("table").text, op("add_field", field="labels")), list(Policy)
    assert {each["op"] for ops in EXAMPLES.values() for each in ops} == set(OPERATIONS)
    for rank, needed in enumerate(policies):
        for each in EXAMPLES[needed]:
            assert rewritten(before, each, policy=needed).outcomes
            for lesser in policies[:rank]:
                with pytest.raises(RefusedError, match=f"{lesser} policy does not allow {each['op']}; {needed} does"):
                    rewritten(before, each, policy=lesser)


@every_form
def test_a_story_moves_between_files_and_the_total_follows(form):
    first, second = sample(form).text.split("## E2")
    backlog = compile_files({"a.md": first.encode(), "b.md": b"## E2" + second.encode()})
    patch = Patch.model_validate({"ops": [op("move", "US-02", epic="E2"), op("set_points", "US-03", points=1)]})
    after = write(backlog, patch, Policy.OPERATOR).after

    assert [each.file for each in after.model.stories if each.id == "US-02"] == ["b.md"]
    assert b"**Total: 11 pts.**" in after.files["a.md"]
    assert after.files["b.md"].startswith("## E2 — Shop (8 pts)".encode())


def test_a_file_with_conflict_markers_is_left_alone():
    with pytest.raises(RefusedError, match="conflict"):
        patched(
            sample("table").text + "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", op("set_status", "US-02", status="done")
        )


@every_form
def test_many_operations_share_their_compilations(form, monkeypatch):
    calls, recompiled = [], Compilation.recompiled
    monkeypatch.setattr(Compilation, "recompiled", lambda *args: calls.append(args) or recompiled(*args))
    ops = [op("add_story", title=f"Report number {n}", epic="E1", points=1) for n in range(50)]
    assert len(rewritten(sample(form).text, *ops).after.stories.all) == 54
    assert len(calls) == 2  # The edits, and then the figures.


def test_a_repeated_title_does_not_turn_an_empty_column_into_the_titles():
    before = "| ID | Title | Description | Pts |\n|---|---|---|---|\n| A-1 | Go | | 1 |\n| A-2 | Stop | | 2 |\n"
    assert patched(before, op("set_title", "A-2", title="Go")) == before.replace("Stop", "Go")


def test_a_new_column_in_a_parked_list_does_not_hide_an_index_of_epics():
    index = "| ID | Epic | Status |\n|---|---|---|\n| E01 | Shop | done |\n| E02 | Accounts | todo |\n"
    before = f"# Plan\n\n{index}\n## Parked\n\n| Item | Why |\n|---|---|\n| Games | No time |\n"
    after = patched(before, op("add_field", field="points"), op("set_points", "E02", points=3))
    assert story(after, "E02").points == 3
