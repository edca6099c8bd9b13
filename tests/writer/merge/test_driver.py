"""The merge driver, under real git."""

import json
from pathlib import Path

import pytest

from compiler.compilation import compile_files
from compiler.lint import lint
from grammar.patch import Patch, Policy
from writer.write import write

FILE = Path("before.md")


def tick(story):
    return {"op": "set_status", "story": story, "status": "done"}


def add(title, **values):
    return {"op": "add_story", "epic": "E2", "title": title, "points": 2} | values


def compiled():
    return compile_files({FILE.name: FILE.read_bytes()})


def stories():
    return {story.title: (story.id, story.status) for story in compiled().stories.all}


@pytest.fixture
def commit(backlogc, git, writeback):
    git("init", "--quiet")
    git("add", FILE)
    git("commit", "--quiet", "-m", "Start")
    backlogc("git-setup", "-b", FILE, status=0)
    git("branch", "mine")

    def on(branch, *ops, replace=("", "")):
        git("switch", "--quiet", branch)
        after = write(compiled(), Patch.model_validate({"ops": ops}), Policy.OPERATOR).after
        FILE.write_text(after.files[FILE.name].decode().replace(*replace))
        git("commit", "--quiet", "-am", "Change")

    return on


def test_neighbouring_ticks_and_two_new_stories_merge(commit, git):
    commit("mine", tick("TD-011"), add("Mine", notes="Follows TD-011"), replace=("carries the risk", "is the risk"))
    commit("main", tick("TD-010"), add("Theirs", points=3))
    said = git("-c", "alias.m=!git merge mine 2>&1", "m")

    assert 'TD-043 is taken, so "Mine" is now TD-044' in said
    assert (stories()["Theirs"], stories()["Mine"]) == (("TD-043", "todo"), ("TD-044", "todo"))
    assert [story.id for story in compiled().stories.all if story.status == "done"] == ["TD-010", "TD-011"]
    assert all(part in FILE.read_text() for part in ("**Total: 68 pts.**", "is the risk", "(TD-044):** Follows"))
    assert lint(compiled()) == []


def test_two_fields_of_one_story_merge_and_two_new_epics_both_survive(commit, git):
    for branch, change in (("mine", tick("TD-010")), ("main", {"op": "set_points", "story": "TD-010", "points": 8})):
        commit(
            branch,
            change,
            {"op": "add_epic", "id": "E1b", "title": f"From {branch}", "after": "E1"},
            add(branch, epic="E1b"),
        )
    git("merge", "mine")
    assert "| TD-010 | Tell a single video from a playlist. | 8 | M | ☑ |" in FILE.read_text()
    assert [group.id for group in compiled().build_order][:4] == ["E1", "E1b", "E1c", "E2"]
    assert lint(compiled()) == []


def test_a_true_conflict_marks_that_story_only(commit, git, snapshot):
    commit(
        "mine",
        {"op": "set_points", "story": "TD-011", "points": 8},
        tick("TD-010"),
        {"op": "remove", "story": "TD-030"},
    )
    commit("main", {"op": "set_points", "story": "TD-011", "points": 1}, tick("TD-012"), tick("TD-030"))
    assert "CONFLICT" in git("merge", "mine", check=False)
    assert FILE.read_text().partition("## E2")[2] == snapshot


def test_a_rebase_never_ticks_the_colleagues_story(commit, git):
    commit("main", add("Story of A"))
    commit("mine", add("Story of B"))
    commit("mine", tick("TD-043"))
    git("rebase", "main")
    assert (stories()["Story of A"], stories()["Story of B"]) == (("TD-043", "todo"), ("TD-044", "done"))
    assert lint(compiled()) == []


def test_a_tick_for_an_id_that_now_has_another_title_is_a_conflict(commit, git):
    commit("mine", add("Story of B"))
    commit("mine", tick("TD-043"))
    commit("main", add("Story of A"))
    assert "CONFLICT" in git("cherry-pick", "mine", check=False)
    assert "| Story of A | 2 |  | ☐ |\n=======\n| TD-043 | Story of B | 2 |  | ☑ |" in FILE.read_text()


def test_a_line_of_prose_that_both_rewrote_keeps_both_wordings(commit, git):
    commit("mine", replace=("carries the risk", "is risky"))
    commit("main", replace=("carries the risk", "is safe"))
    git("merge", "mine", check=False)
    assert "is safe.\n=======" in FILE.read_text()
    assert "is risky.\n>>>>>>> theirs" in FILE.read_text()


def test_a_file_that_cannot_be_read_is_merged_by_lines(commit, git):
    FILE.write_text("one\n\ntwo\n\nthree\n")
    git("commit", "--quiet", "-am", "Only prose")
    git("branch", "--force", "mine")
    commit("mine", replace=("one", "first"))
    commit("main", replace=("three", "third"))
    git("merge", "mine")
    assert FILE.read_text() == "first\n\ntwo\n\nthird\n"


def test_diff_between_revisions_and_its_policy(commit, backlogc, snapshot):
    commit("mine", tick("TD-010"), add("New | @all <b>"))
    assert backlogc("diff", "main", "mine", "-b", FILE, "--policy", "writeback", status=0).stdout == snapshot(
        name="text"
    )
    assert backlogc("diff", "main", "-b", FILE, "--format", "markdown").stdout == snapshot(name="markdown")

    commit("mine", {"op": "set_points", "story": "TD-011", "points": 1}, replace=("was 40 pts", "was right"))
    done = backlogc("diff", f"main:{FILE}", FILE, "--policy", "writeback", "--json", status=1)
    beyond = [(each["kind"], each["needs"]) for each in json.loads(done.stdout)["beyond_policy"]]
    assert beyond == [("re-estimated", "refine"), ("text changed", "operator")]
    assert "neither a file nor a git revision" in backlogc("diff", "nowhere", "-b", FILE, status=2).stderr


def test_the_diff_of_the_writeback_replays_byte_for_byte(backlogc, writeback):
    patch = backlogc("diff", "before.md", "after.md", "--format", "patch", "--policy", "writeback", status=0).stdout
    backlogc("patch", "-", "-b", "before.md", "--write", input=patch, status=0)
    assert FILE.read_bytes() == Path("after.md").read_bytes()


def test_a_new_row_without_a_title_is_a_change_that_no_patch_can_make(backlogc, writeback):
    Path("new.md").write_text(FILE.read_text() + "| TD-099 |  | 0 | C | ☐ |\n")
    (change,) = json.loads(backlogc("diff", FILE, "new.md", "--json", status=0).stdout)["changes"]
    assert (change["kind"], change["needs"], change["ops"]) == ("added", "writeback", [])
