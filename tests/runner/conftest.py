import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

# Each test has a home of its own, in which a toolchain would start from nothing.
CACHES = {
    "GOCACHE": os.environ.get("GOCACHE", str(Path.home() / ".cache/go-build")),
    "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
}


class Repository:
    """A real git repository in the current folder."""

    def __init__(self, git):
        self.git = git
        git("init", "--quiet")

    def write(self, files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def sh(self, script):
        subprocess.run(["sh", "-ec", script], check=True)


@pytest.fixture
def repo(git):
    return Repository(git)


@pytest.fixture
def toolchain(monkeypatch):
    def need(program):
        if not shutil.which(program):
            pytest.skip(f"needs `{program}` on the PATH")
        for name, value in (CACHES | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}).items():
            monkeypatch.setenv(name, value)

    return need
