import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("BACKLOGC_SHARED", ROOT.parent / "shared"))
BIN = Path(sys.executable).parent
USERS_VARIABLES = ("GIT_", "BACKLOGC_", "XDG_CONFIG", "XDG_STATE", "CLAUDE", "CODEX", "PYTEST_ADDOPTS")

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """What a test asks for says which target of the Makefile runs it."""
    for item in items:
        if {"browser", "toolchain"} & set(item.fixturenames):
            item.add_marker("programs")
        elif "example" in item.fixturenames and item.path.is_relative_to(ROOT / "tests/runner/sprint"):
            item.add_marker("sprints")


@pytest.fixture(autouse=True)
def own_environment(tmp_path, tmp_path_factory, monkeypatch):
    """Each test starts in an empty folder, with none of the user's git settings."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
    )
    for name in [name for name in os.environ if name.startswith(USERS_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def backlogc():
    """Runs the installed command as a real process. No run may end in a traceback."""

    def run(*args, status=None, text=True, **options):
        options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
        encoding = "utf-8" if text else None
        done = subprocess.run([BIN / "backlogc", *map(str, args)], capture_output=True, encoding=encoding, **options)
        assert "Traceback" not in str(done.stderr), done.stderr
        assert status in (None, done.returncode), f"{done.stdout}\n{done.stderr}"
        return done

    return run


@pytest.fixture
def git():
    def run(*args, check=True, **options):
        done = subprocess.run(["git", *map(str, args)], capture_output=True, encoding="utf-8", **options)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout.rstrip("\n")

    return run


@pytest.fixture
def writeback(tmp_path):
    """The files of the writeback example, in the current folder."""
    for path in (ROOT / "examples" / "writeback").iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    return tmp_path


@pytest.fixture
def corpus():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("needs the corpus of real backlogs in ../shared/corpus")
    return SHARED / "corpus"
