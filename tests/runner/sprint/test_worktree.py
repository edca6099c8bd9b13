"""Where the worktree lies, and how the sprint's commits look."""

import shutil
from pathlib import Path

import pytest

from runner.sprint.session.commit_style import CommitStyle
from tests.runner.sprint.conftest import NOTES


@pytest.fixture
def move_to(example, tmp_path_factory, monkeypatch):
    def move_to(how):
        monkeypatch.chdir(how(Path.cwd(), tmp_path_factory.mktemp("elsewhere") / "project"))
        example.notes = Path(NOTES).resolve()

    return move_to


def test_no_test_runner_finds_the_worktree_and_show_says_where_it_is(example):
    example.to("G3", "--quick")
    assert list(Path().rglob("test_*.py")) == []
    assert (Path(example.facts()["worktree"]) / "tests/test_slugify.py").exists()
    assert f"Worktree: {example.worktree}" in example("sprint", "show")


def test_a_renamed_project_resumes_with_its_worktree_and_submodule(example, git, move_to, tmp_path_factory):
    git("-C", library := tmp_path_factory.mktemp("library"), "init", "--quiet")
    example.commit({"v.txt": "1\n"}, library)
    git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library, "lib")
    git("commit", "--quiet", "-m", "Add a library")
    example.configure(setup=["true"], checks=["test -f lib/v.txt"])
    example.to("G2")
    worktree = example.worktree
    move_to(Path.rename)
    example.to("G3")
    assert example.worktree == worktree
    example.finish()
    assert (example.statuses()["SL-002"], worktree.parent.exists()) == ("done", False)


def test_a_copy_of_the_project_leaves_the_originals_worktree_alone(example, git, move_to):
    example.skip_to("G3")
    original, worktree = Path.cwd(), example.worktree
    move_to(shutil.copytree)
    example.finish()
    assert git("branch", "--list", "sprint/*") == ""
    assert git("-C", worktree, "rev-parse", "--git-common-dir") == str(original / ".git")


@pytest.mark.parametrize("how", [None, Path.rename], ids=["in place", "renamed"])
def test_a_worktree_that_the_first_release_made_is_used_to_the_end(example, git, move_to, how):
    example.skip_to("G2")
    Path(".backlogc/worktrees").mkdir()
    git("worktree", "move", example.worktree, ".backlogc/worktrees/s1")
    if how:
        move_to(how)
    example.to("G3")
    assert Path(".backlogc/worktrees/s1/slugs.py").exists()
    example.finish()
    assert (Path(".backlogc/worktrees/s1").exists(), len(git("worktree", "list").splitlines())) == (False, 1)


@pytest.mark.parametrize(
    ("history", "words", "subject"),
    [
        (["Add a cart", "Fix: totals", "Start"], "Write slugify.", "Write slugify"),
        (["init"], "Write slugify", "Write slugify"),
        (["add a cart", "fix totals", "init"], "Write slugify", "write slugify"),
        (["Add a cart.", "Fix totals.", "Start."], "Write slugify", "Write slugify."),
        (["feat(cart): add it", "fix: totals", "init"], "Write slugify", "feat: write slugify"),
        (["feat: add it"], "API keys expire", "feat: API keys expire"),
        (["feat: add it"], "fix(cart): Round late", "fix(cart): round late"),
        (["[WEB-1] Add a cart"], "Write slugify", "[S-1] Write slugify"),
        (["WEB-1: Add a cart"], "Write slugify", "S-1: Write slugify"),
        (["net/http: add a timeout"], "Write slugify", "slugs: write slugify"),
    ],
)
def test_a_subject_is_like_the_repositorys_own(history, words, subject):
    assert CommitStyle(history).subject(words, "feat", ticket="S-1", area="slugs") == subject


def test_every_commit_of_a_sprint_follows_the_style(example, git):
    for number in range(3):
        git("commit", "--quiet", "--allow-empty", "-m", f"fix: mend part {number}")
    example.to("G3", "--quick")
    example.finish()
    example("sprint", "undo")
    assert git("log", "-4", "--format=%s").splitlines() == [
        "revert: undo sprint s1",
        "chore: close sprint s1",
        "docs: record the document and plan of sprint s1",
        "feat: write slugify",
    ]
