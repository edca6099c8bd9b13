"""`setup` runs seldom, and what it made is never stale or an agent's."""

from pathlib import Path

import pytest

from grammar.settings import Settings
from runner.environment.setup_inputs import is_setup_input, lasting_setup

UNTOUCHED = 'test "$(cat deps/*)" = "$PWD" && test ! -e deps/scribble && echo x >deps/scribble'


@pytest.fixture
def setups(example):
    """Configures a setup that installs into an ignored folder. Returns how often it has run."""
    log = example.notes / "setups"

    def configure(*more, **settings):
        example.commit({".gitignore": "__pycache__/\ndeps/\nout/\n"})
        example.configure(setup=[f"echo >>{log}; mkdir -p deps; pwd >deps/home", *more], **settings)
        return lambda: len(log.read_text())

    return configure


def test_three_tasks_need_two_runs_and_no_checkout_has_what_an_agent_or_a_check_left(example, setups):
    runs = setups(checks=[UNTOUCHED])
    example.agent(after="if task: Path('deps/scribble').touch()")
    example.to("G3", "--epic", "E1", "--epic", "E2")
    example.commit({"other.py": ""})
    example.finish()
    assert (runs(), example.verdicts("EXECUTE")) == (2, [("completed", "accepted")] * 3)


@pytest.mark.parametrize(("file", "settings"), [("requirements.txt", {}), ("a/b.in", {"setup_inputs": "a/*.in"})])
def test_it_runs_again_when_what_it_reads_changes(example, setups, file, settings):
    runs = setups("cat requirements* a/* >deps/list || true", checks=[], **settings)
    example.agent(
        after=f"""
        if stage == "PLAN":
            report["tasks"][0]["contract"] |= {{"scope": [{file!r}], "commands": ["grep six deps/list"]}}
        if task == "T1": Path("a").mkdir(), Path({file!r}).write_text("six")
        if task == "T2": (notes / "found").write_text(Path("deps/list").read_text())
    """
    )
    example.to("G3")
    assert (runs(), (example.notes / "found").read_text()) == (4, "six")
    assert example.verdicts("EXECUTE") == [("completed", "accepted")] * 2


def test_a_command_that_builds_the_project_always_runs_on_the_candidate(example, setups):
    runs = setups("mkdir -p out/build; cp *.py out/build", checks=["diff slugs.py out/build/slugs.py"])
    assert "Evidence, by level: pass" in example.to("G3", "--quick")
    assert runs() == 2


@pytest.mark.parametrize(
    ("command", "lasts"),
    [
        ("npm ci", True),
        ("pip install --no-build-isolation -e .", True),
        ("pip install -r requirements.txt", True),
        ("make deps", True),
        ("npm run build", False),
        ("pip install '.[test]'", False),
        ("make -j4", False),
    ],
)
def test_which_commands_build(command, lasts):
    assert bool(lasting_setup(Settings(setup=command))) == lasts
    assert lasting_setup(Settings(setup=command, setup_inputs="src/")) == (command,)


def test_a_file_that_a_command_names_is_an_input():
    settings = Settings(setup=["sh ./tools/get.sh", "make deps"])
    paths = ("tools/get.sh", "Makefile", "web/yarn.lock", "tools/other.sh")
    assert [is_setup_input(path, settings) for path in paths] == [True, True, True, False]


def test_a_copied_file_is_the_users_latest_and_is_not_kept(example, setups):
    setups(copy=["out/key"], checks=["test ! -e slugs.py || grep -q second out/key"])
    Path("out").mkdir()
    Path("out/key").write_text("first")
    example.to("G2")
    Path("out/key").write_text("second")
    assert "Evidence, by level: pass" in example.to("G3")
    assert list(example.worktree.parent.glob("_checkouts/**/key")) == []
