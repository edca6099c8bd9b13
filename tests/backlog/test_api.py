"""The Python API, and the wheel that holds it."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import backlog
from tests.conftest import ROOT
from tests.strategies import sample

FILE = Path("backlog.md")
PATCH = {"ops": [{"op": "set_status", "story": "US-02", "status": "done"}]}


def test_preview_saves_nothing_and_apply_saves_the_same():
    FILE.write_bytes(sample("checklist").data)
    preview = backlog.preview(PATCH)
    assert (preview.changed, preview.saved, FILE.read_bytes()) == (True, False, sample("checklist").data)

    assert backlog.apply(PATCH, FILE).diff == preview.diff
    assert backlog.load().stories[1].status == "done"
    assert (backlog.plan().epic, backlog.lint()) == ("E2", [])
    assert not backlog.apply(PATCH).changed


def test_errors_are_exceptions_with_a_hint():
    FILE.write_bytes(sample("table").data)
    with pytest.raises(backlog.RefusedError, match="operator does"):
        backlog.apply({"ops": [{"op": "remove", "story": "US-04"}]})
    with pytest.raises(backlog.BacklogError, match="unknown policy") as caught:
        backlog.apply(PATCH, policy="admin")
    assert "operator" in caught.value.hint


def test_the_wheel_works_in_a_folder_with_packages_of_the_same_names(tmp_path_factory):
    from hatchling.builders.wheel import WheelBuilder

    site = tmp_path_factory.mktemp("site")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(site), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site)
    # What an installer makes of the entry point, after a line that says where the code came from.
    (site / "backlogc").write_text(
        "from importlib.metadata import entry_points\n"
        "import compiler; print(compiler.__file__)\n"
        "entry_points(group='console_scripts')['backlogc'].load()()\n"
    )
    Path("backlog").mkdir()
    for name in ("backlog/__init__.py", "compiler.py", "writer.py", "runner.py"):
        Path(name).write_text("raise SystemExit('the wrong module')")
    FILE.write_bytes(sample("table").data)

    done = subprocess.run([sys.executable, site / "backlogc", "done", "US-02"], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(os.fsencode(site))
    assert backlog.load().stories[1].status == "done"
