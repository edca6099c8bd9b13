"""What an agent made is there again when its task goes on, or else the sprint says where it is."""

import re
from pathlib import Path

import pytest

from tests.runner.sprint.conftest import QUESTION

STOPS = {
    "blocker": f"report = {{'blocker': {QUESTION}}}",
    "pause": "report = {'quota_until': '2031-01-01T09:00:00Z'}",
    "rejection": "report = {'summary': 'TODO'}",
}


@pytest.fixture
def with_submodule(example, git, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    git("-C", library, "init", "--quiet")
    example.commit({"v.txt": "1\n"}, library)
    git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library, "lib")
    git("commit", "--quiet", "-m", "Add a library")


@pytest.mark.usefixtures("with_submodule")
@pytest.mark.parametrize("stop", STOPS)
def test_work_is_there_again_also_inside_a_submodule(example, git, stop):
    example.agent(
        before=f"""
        files = [Path(name) for name in ("half.txt", "lib/v.txt", "lib/new.txt")]
        if task and once("stopped"):
            for file in files: file.write_text("half done")
            {STOPS[stop]}
        elif task:
            (notes / "found").write_text(str([file.read_text() for file in files]))
    """
    )
    shown = example("run", "s1", "--quick", status=3)
    git("gc", "--quiet", "--prune=now")
    if stop == "blocker":
        assert "half done" in Path(re.search(r"\S+left-out.diff", shown)[0]).read_text()
        example("resolve", "B1", "1")
    assert "half.txt, lib/new.txt, lib/v.txt" in example.to("G3")
    assert (example.notes / "found").read_text() == str(["half done"] * 3)
    assert "still in the worktree" in example.prompts("EXECUTE")[1]

    git("apply", re.search(r"\S+left-out.diff", example.finish())[0])
    assert Path("lib/new.txt").read_text() == Path("half.txt").read_text() == "half done"
    assert not example.worktree.exists()


@pytest.mark.usefixtures("with_submodule")
def test_a_commit_inside_a_submodule_is_rejected_and_its_content_kept(example):
    example.agent(
        after="""
        if task and once("committed"): os.system("cd lib; echo mine >>v.txt; git commit -qam Mine")
        elif task: (notes / "found").write_text(Path("lib/v.txt").read_text())
    """
    )
    assert "leave the files uncommitted" in example.to("G3", "--quick")
    assert (example.notes / "found").read_text() == "1\nmine\n"


def test_work_is_carried_over_later_tasks_and_what_conflicts_is_set_aside(example):
    example.untie()
    example.agent(
        after=f"""
        if task == "T1" and once("asked"):
            Path("unique.py").write_text("early = 1\\n")
            Path("README.md").write_text("half done")
            {STOPS["blocker"]}
        elif task == "T1":
            (notes / "found").write_text(Path("README.md").read_text() + Path("unique.py").read_text())
    """
    )
    example.to("blocker")
    example("resolve", "B1", "1")
    kept = re.search(r"to unique.py conflicts with later work, and is set aside in (\S+)", example.to("G3"))[1]
    assert "early = 1" in Path(kept).read_text()
    assert (example.notes / "found").read_text().startswith("half donefrom itertools")
    assert kept in example.prompts("EXECUTE")[-1]


def test_abandoning_says_where_unfinished_work_is(example):
    example.skip_to("G2")
    example.agent(after=f"if task: {STOPS['blocker']}")
    example.to("blocker")
    assert "def slugify" in Path(re.search(r"\S+left-out.diff", example("sprint", "abandon"))[0]).read_text()
