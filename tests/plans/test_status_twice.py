"""BMAD, GSD and Obsidian say things in places of their own, and an edit keeps those in step."""

from pathlib import Path

import pytest

KEYS = Path("_bmad-output/implementation-artifacts/sprint-status.yaml")
OWN_FILE = KEYS.with_name("1-2-lend-a-book.md")


@pytest.fixture
def bmad(folder):
    report = "# Story 1.2: Validation Report\n\nStatus: pass\n"
    own = "# Story 1.2: Lend books\n\nStatus: ready-for-dev\n\n## Tasks\n\n- [ ] Task 1\n"
    return folder.of_case(5).write({OWN_FILE: own, OWN_FILE.with_suffix(".report.md"): report})


def test_the_key_and_the_storys_file_change_together(bmad):
    changed = bmad.edit("set_status", "1.2", status="wip")
    assert [line for line in changed if line[0] == "+"] == ["+  1-2-lend-a-book: in-progress", "+Status: in-progress"]


def test_lint_reports_a_file_that_has_drifted(bmad):
    assert bmad.findings() == []
    OWN_FILE.write_text(OWN_FILE.read_text().replace("ready-for-dev", "done"))
    assert (bmad.findings(), bmad.values("status")["1.2"]) == ([("mention-disagrees", OWN_FILE.name, 3)], "todo")


def test_keys_come_move_and_go_with_their_stories(bmad):
    assert bmad.edit("add_story", title="Fine a reader", status="wip")[-1] == "+  1-3-fine-a-reader: in-progress"
    bmad.edit("renumber", "1.2", id="1.4")
    assert OWN_FILE.with_name("1-4-lend-a-book.md").read_text().startswith("# Story 1.4: ")
    bmad.edit("remove", "1.3")
    assert KEYS.read_text().splitlines()[2:] == ["  1-1-shelve-a-book: done", "  1-4-lend-a-book: ready-for-dev"]


def test_a_story_that_has_only_a_heading_or_only_a_key_can_be_ticked(bmad):
    KEYS.write_text(KEYS.read_text().replace("1-1-shelve-a-book: done", "1-5-count-books: backlog"))
    assert bmad.done("1.1") == ["+  1-1-shelve-a-book: done"]
    assert (bmad.done("1.5")[1], bmad.values("epic")["1.5"]) == ("+  1-5-count-books: done", "1")


def test_settings_that_name_the_epics_still_bring_their_statuses(bmad):
    bmad.write({"backlogc.yaml": "backlog: _bmad-output/planning-artifacts/epics.md\n"})
    assert bmad.values("status") == {"1.1": "done", "1.2": "todo"}


def test_a_finished_phase_is_ticked_in_the_overview(folder):
    folder.of_case(10).done("02-01")
    assert [line[:34] for line in folder.done("02-02") if line[0] == "+"] == [
        "+- [x] **Phase 2: Watering** - Pla",
        "+- [x] 02-02-PLAN.md -- Timer scre",
        "+| 2. Watering | 2/2 | Complete | ",
    ]
    assert [line for line in folder.edit("add_story", title="Scale", depends_on=["03-01"]) if line[0] == "+"] == [
        "+**Plans**: 2 plans",
        "+- [ ] 03-02-PLAN.md -- Scale (depends on: 03-01)",
        "+| 3. Harvest | 0/2 | Not started | - |",
    ]


def test_a_row_that_says_more_than_the_boxes_is_not_fixed_unasked(folder, backlogc):
    folder.of_case(10)
    roadmap = Path("ROADMAP.md")
    ahead = roadmap.read_text().replace("0/2 | Not started", "2/2 | Complete")
    roadmap.write_text(ahead.replace("[ ] 03-01", "[x] 03-01"))
    backlogc("lint", "--fix", status=1)
    assert "| 2/2 | Complete | - |\n| 3. Harvest | 1/1 | Complete |" in roadmap.read_text()


def test_obsidians_signs_are_read_and_written(folder):
    note = folder.of_case(12).at("tasks-plugin.md")
    assert (note.values("priority")["pack1"], note.values("fields")["pack1"]) == ("high", {"due": "2026-03-01"})
    assert note.edit("add_story", title="Unpack", priority="low", depends_on=["load1"]) == [
        "+- [ ] #task Unpack 🔽 ⛔ load1"
    ]
    assert note.edit("set_priority", "pack1", priority="medium")[1].endswith("🆔 pack1 🔼 📅 2026-03-01")
    assert note.edit("renumber", "pack1", id="box1")[3].endswith("🆔 load1 ⛔ box1")


def test_a_board_is_found_and_its_archive_is_no_work(folder):
    board = "---\n\nkanban-plugin: board\n\n---\n\n"
    board += "## Todo\n\n- [ ] Paint\n\t- [ ] Sand\n\n## Last week\n\n**Complete**\n- [x] Buy\n- [ ] Mix\n"
    folder.write({"Home/Fence.md": f"{board}\n***\n\n## Archive\n\n- [ ] Ask\n\n%% kanban:settings\n%%\n"})
    assert folder.values("status") == {"Paint": "todo", "Buy": "done", "Mix": "done", "Ask": "parked"}


def test_a_lane_whose_cards_are_never_ticked_stays_so(folder):
    board = folder.of_case(12).at("done-lane.md")
    board.done("Paint the fence")
    assert (set(board.values("status").values()), "[x]" in Path("done-lane.md").read_text()) == ({"done"}, False)
    folder.write({"done-lane.md": "## Next\n\n## Done\n\n- [ ] Sand\n- [x] Buy\n"})
    assert board.values("status") == {"Sand": "todo", "Buy": "done"}
