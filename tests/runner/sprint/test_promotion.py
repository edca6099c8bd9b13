from pathlib import Path

import pytest


def test_a_moved_target_is_merged_and_the_patch_is_replayed(example, git):
    example.skip_to("G3")
    example("add", "A colleague's story", "--epic", "E1", "--points", "1")
    example.commit({"backlog.md": Path("backlog.md").read_text(), "other.py": "other = 1\n"})
    example.finish("replan")
    assert example.statuses() == {
        "SL-001": "done",
        "SL-002": "done",
        "SL-004": "todo",
        "SL-005": "todo",
        "SL-003": "todo",
    }
    assert "No problems" in example("lint")
    assert git("status", "--porcelain") == ""


def test_another_story_that_took_the_id_is_never_ticked(example):
    example.skip_to("G3")
    backlog = Path("backlog.md").read_text()
    example.commit(
        {"backlog.md": backlog.replace("`unique(slug, taken)` never gives a slug that is taken.", "Billing")}
    )
    assert "SL-002 was not ticked" in example.finish()
    assert example.statuses()["SL-002"] == "todo"


def test_a_merge_that_fails_its_checks_voids_the_approval(example, git):
    example.skip_to("G3")
    example.commit({"tests/test_theirs.py": "import slugs\nassert slugs.missing\n"})
    main = git("rev-parse", "main")
    example("gate", "G3", "approve")
    assert "the merge fails" in example("run", "s1", status=3)
    assert git("rev-parse", "main") == main


def test_a_conflict_keeps_the_work_and_says_where_it_is(example, git):
    example.skip_to("G3")
    example.commit({"slugs.py": "theirs = 1\n"})
    example("gate", "G3", "approve")
    assert "conflicts with the sprint in slugs.py; the work is kept on sprint/s1" in example("run", "s1", status=1)
    assert "done" not in [story["status"] for story in example.facts()["stories"]]

    git("-C", example.worktree, "merge", "--quiet", "-X", "ours", "main", "-m", "Resolve")
    example.to("G3")
    example.finish()
    assert "slugify" in Path("slugs.py").read_text()


def test_uncommitted_files_are_kept_and_a_commit_voids_the_review(example):
    example.skip_to("G3")
    example("gate", "G3", "approve")
    (example.worktree / "extra.py").write_text("extra = 1\n")
    assert "extra.py" in example("run", "s1", status=1)
    assert (example.worktree / "extra.py").exists()

    example.commit({"extra.py": "extra = 1\n"}, example.worktree)
    example.to("G3")
    assert len(example.verdicts("REVIEW")) == 4
    assert "+extra = 1" in example.prompts("REVIEW")[-1]


def test_the_users_edit_is_never_overwritten(example):
    example.skip_to("G3")
    Path("slugs.py").write_text("mine = 1\n")
    example("gate", "G3", "approve")
    assert "cannot be fast-forwarded" in example("run", "s1", status=1)
    assert Path("slugs.py").read_text() == "mine = 1\n"
    Path("slugs.py").unlink()
    example("run", "s1")


def test_promote_branch_stops_at_the_branch_and_a_pull_request_text(example, git):
    example.configure(promote="branch")
    main = git("rev-parse", "main")
    example.to("G3")
    assert "Nothing was merged or pushed" in example.finish()
    assert git("rev-parse", "main") == main
    assert "| ☑ |" in git("show", "sprint/s1:backlog.md")
    assert "SL-002 (done)" in Path(".backlogc/sprints/s1/pull-request.md").read_text()
    assert "sprint branch" in example("run", "s2", status=1)


def test_a_repository_with_only_a_backlog_reaches_the_merge(example, git):
    git("rm", "--quiet", "README.md", "agent.py")
    git("commit", "--quiet", "-m", "Leave only the backlog")
    example.to("G3")
    example.finish()
    assert example.statuses()["SL-002"] == "done"


@pytest.mark.parametrize(
    "backlog",
    [
        "# Plan\n\n## Slugs\n\n- [ ] SL-001: Write slugify\n\n## Later on\n\n- [ ] SL-002: Write unique\n",
        "# Plan\n\n## Epic 1: Slugs\n\n### Story 1.1: Write slugify\n\n**Status:** To do\n",
        "# Plan\n\n## To do\n\n| ID | Story | Pts |\n|---|---|---|\n| SL-001 | Write slugify | 2 |\n\n## Done\n",
    ],
    ids=["checklist", "headings", "board"],
)
def test_the_writeback_fits_any_form(example, backlog):
    example.commit({"backlog.md": backlog})
    example.to("G3")
    example.finish("replan")
    assert list(example.statuses().values()).count("done") == 1
    assert "Accented letters are dropped" in example("next")
    example("lint")
