import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ROOT

HOOKS = json.loads((ROOT / "plugin/hooks/hooks.json").read_text())["hooks"]
SOUND = (ROOT / "examples/sprint/backlog.md").read_text()
DRIFTED = SOUND.replace("Total: 7", "Total: 9")


def after_writing(name, text, **env):
    """What the plugin's own command line tells the model."""
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    event = {"cwd": str(Path.cwd()), "tool_name": "Write", "tool_input": {"file_path": str(Path(name).absolute())}}
    command = HOOKS["PostToolUse"][0]["hooks"][0]["command"]
    done = subprocess.run(
        command, shell=True, input=json.dumps(event), capture_output=True, text=True, env=os.environ | env
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert Path(name).read_text() == text
    return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_a_drifted_backlog_is_reported_and_a_sound_one_is_not():
    assert "backlog.md:10:10: error[wrong-total]" in after_writing("docs/backlog.md", DRIFTED)
    assert after_writing("docs/backlog.md", SOUND) == ""


@pytest.mark.parametrize(("name", "text"), [("notes.md", DRIFTED), ("app.py", "")])
def test_other_files_are_met_with_silence(name, text):
    Path("backlog.md").write_text(DRIFTED)
    assert after_writing(name, text) == ""


def test_a_usual_name_without_stories_is_a_backlog_only_if_the_config_says_so():
    assert after_writing("plan.md", "# Plan\n\nWe shall see.\n") == ""
    Path("backlogc.yaml").write_text("backlog: plan.md")
    assert "no-stories" in after_writing("plan.md", "# Plan\n\nWe shall see.\n")


def test_the_config_says_which_file_is_the_backlog():
    Path("backlogc.yaml").write_text("backlog: work/*.md")
    assert "wrong-total" in after_writing("work/one.md", DRIFTED)
    assert after_writing("backlog.md", DRIFTED) == ""


def test_a_broken_config_is_mentioned_for_the_backlog_only():
    Path("backlogc.yaml").write_text("chekcs: []")
    assert "backlogc.yaml:1" in after_writing("backlog.md", SOUND)
    assert after_writing("notes.md", SOUND) == ""


def test_a_long_list_is_cut_short_and_counted():
    rows = "".join(f"| SL-1{n:02} | Story {n} | 0 | S | XX-9 | ☐ |\n" for n in range(30))
    advice = after_writing("backlog.md", SOUND + rows)
    assert advice.count("[unknown-dependency]") == 10
    assert "\n30 " in advice


@pytest.mark.parametrize("env", [{"BACKLOGC_DISPATCH": "d1"}, {"PATH": "/nowhere"}])
def test_silence_inside_a_dispatch_and_without_the_command(env):
    assert after_writing("backlog.md", DRIFTED, **env) == ""


@pytest.mark.parametrize("event", ["", "[]", '{"tool_input": {"file_path": 3}}'])
def test_something_that_is_no_event(backlogc, event):
    assert "not the event of an edit" in backlogc("hook", "after-edit", input=event, status=1).stderr


def test_the_command_is_hidden(backlogc):
    assert " hook " not in backlogc("--help", status=0).stdout
