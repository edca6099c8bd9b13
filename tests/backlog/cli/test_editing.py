"""The commands that write."""

import re
import subprocess
import time
from pathlib import Path

import pytest

from tests.backlog.cli.commands import run, stories
from tests.conftest import BIN
from tests.strategies import FORMS, sample

every_form = pytest.mark.parametrize("form", FORMS)
FILE = Path("backlog.md")


@every_form
def test_the_everyday_commands(form):
    FILE.write_bytes(sample(form).data)
    assert run("add", "Log out", "--epic", "E1", "--points", "2", "--json").json["outcomes"][0]["id"] == "US-05"
    run("set", "US-05", "--status", "wip", "--points", "1", "--criterion", "Is quick", "--depends-on", "US-02")
    run("done", "US-02", "Fill a cart")
    run("split", "US-04", "Take the card=2", "Send a receipt=1")
    run("add-epic", "Billing", "--story", "Send bills")
    run("move", "US-04b", "--epic", "Billing")
    run("renumber", "US-02", "US-20")
    run("remove", "US-01")

    assert [(s["id"], s["epic"], s["points"], s["status"], s["depends_on"]) for s in stories().values()] == [
        ("US-20", "E1", 5, "done", []),
        ("US-05", "E1", 1, "wip", ["US-20"]),
        ("US-03", "E2", 8, "done", []),
        ("US-04a", "E2", 2, "todo", ["US-03"]),
        ("US-06", "E3", None, "todo", []),
        ("US-04b", "E3", 1, "todo", ["US-03"]),
    ]
    assert "**Total: 17 pts.**" in FILE.read_text(encoding="utf-8")
    run("lint")


@pytest.mark.parametrize(
    ("args", "status", "says"),
    [
        (["set", "US-02", "--points", "1", "--dry-run"], 0, "Not saved"),
        (["done", "US-01"], 0, "already so"),
        (["done", "US-02", "US-9"], 1, "there is no story US-9"),
        (["add", "Go", "--epic", "E22"], 1, "did you mean `E2`?"),
        (["set", "US-02", "--status", "dnoe"], 2, "did you mean `done`?"),
        (["set", "US-02"], 2, "nothing to set"),
        (["add", " "], 2, "must not be empty"),
        (["split", "US-02", "Only one"], 2, "two or more parts"),
        (["fmt", "--check"], 1, "Would format"),
    ],
)
def test_nothing_is_saved(args, status, says):
    FILE.write_bytes(sample("table").data)
    assert says in run(*args, status=status).err
    assert FILE.read_bytes() == sample("table").data


def test_fmt_saves_and_then_has_nothing_to_do():
    FILE.write_bytes(sample("table").data)
    assert "+| US-01 | Sign up " in run("fmt", "--diff", status=1).out
    run("fmt")
    assert "Already formatted" in run("fmt", "--check").err


SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "non-breaking spaces": lambda text: text.replace(" pts", "\xa0pts").replace("To do", "To\xa0do").encode(),
    "capitals": lambda text: re.sub("Points|Status|pts|To do|Done", lambda word: word[0].upper(), text).encode(),
    "no outer pipes": lambda text: re.sub(r"(?m)^\| | \|$", "", text).encode(),
    "decimal comma": lambda text: text.replace(".5", ",5").encode(),
}


@every_form
@pytest.mark.parametrize("how", SAVED)
def test_a_file_is_saved_as_it_came(form, how):
    clean = Path("clean.md")
    clean.write_bytes(sample(form).data)
    run("set", "US-04", "--points", "2.5", "-b", clean)
    FILE.write_bytes(SAVED[how](clean.read_text(encoding="utf-8")))
    for file in (clean, FILE):
        run("set", "US-03", "--status", "done", "--points", "0.5", "-b", file)
    assert FILE.read_bytes() == SAVED[how](clean.read_text(encoding="utf-8"))


@every_form
@pytest.mark.parametrize("layout", [{"encoding": "cp1252", "line_ends": ("\r\n",)}, {"final_newline": False}])
def test_git_applies_the_preview(form, layout, git):
    file = Path("my backlog.md")
    file.write_bytes(before := sample(form, **layout).data)
    Path("change.diff").write_bytes(run("add", "Café", "--points", "1", "-b", file).data)
    after = file.read_bytes()
    file.write_bytes(before)
    git("apply", "change.diff")
    assert file.read_bytes() == after != before


def test_a_refusal_names_the_line_of_the_patch():
    FILE.write_bytes(sample("table").data)
    patch = b"ops:\n  - {op: set_status, story: US-02, status: done}\n  - {op: remove, story: US-04}\n"
    error = run("patch", "-", "--write", "--json", stdin=patch, status=1).json["error"]
    assert (error["line"], error["hint"]) == (3, "add --policy operator")
    assert FILE.read_bytes() == sample("table").data


@every_form
def test_a_pinned_patch_writes_its_preview_or_nothing(form):
    FILE.write_bytes(sample(form).data)
    Path("p.yaml").write_text("ops: [{op: add_criterion, story: US-02, text: Mine}]")
    preview = run("patch", "p.yaml", "--policy", "refine", "--save", "pinned.yaml").out
    write = ("patch", "pinned.yaml", "--policy", "refine", "--write")

    run("set", "US-02", "--criterion", "Theirs")
    assert "has changed since" in run(*write, status=1).err
    assert stories()["US-02"]["criteria"] == ["Theirs"]

    FILE.write_bytes(sample(form).data)
    assert run(*write).out == preview != ""
    assert "already so" in run(*write).err


def test_a_backlog_in_several_files_is_saved_together():
    first, second = sample("heading").text.split("## E2")
    Path("backlogc.yaml").write_text("backlog: part-*.md")
    Path("part-1.md").write_bytes(first.encode())
    Path("part-2.md").write_bytes(f"## E2{second}".encode())
    assert "Saved part-1.md, part-2.md." in run("set", "US-03", "--points", "1").err
    assert b"Total: 11 pts" in Path("part-1.md").read_bytes()


def test_ten_processes_at_once_lose_nothing():
    rows = "".join(f"| A-{n} | Report {n} | 1 |\n" for n in range(10))
    FILE.write_text(f"| ID | Story | Pts |\n|---|---|---|\n{rows}\n**Total: 10 pts**\n")
    commands = ([BIN / "backlogc", "set", f"A-{n}", "--points", "2"] for n in range(10))
    processes = [subprocess.Popen(each, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for each in commands]
    seen = set()
    for process in processes:
        while process.poll() is None:
            seen.add(FILE.read_text())
            time.sleep(0.002)

    assert [process.returncode for process in processes] == [0] * 10
    assert all(text.endswith(f"Total: {10 + text.count('| 2 |')} pts**\n") for text in seen)
    assert FILE.read_text().count("| 2 |") == 10


def test_a_retired_id_that_prose_still_names_is_pointed_out(backlogc, tmp_path):
    (tmp_path / "plan.md").write_text("- [ ] US-1 Cart\n- [ ] US-2 Pay\n- [ ] US-3 Ship\n\nShip US-2 by Friday.\n")
    assert "plan.md still names US-2 on line 4." in backlogc("remove", "US-2", "-b", "plan.md", status=0).stderr
    assert "still names" not in backlogc("remove", "US-3", "-b", "plan.md", status=0).stderr
    assert backlogc("list", "plan.md", status=0).stdout.split() == ["US-1", "todo", "Cart"]


def test_a_cycle_is_told_of_even_if_the_edit_drops_another_dependency():
    FILE.write_text("| ID | Story | Depends on |\n|---|---|---|\n| S-1 | A | S-3 |\n| S-2 | B | S-1 |\n| S-3 | C | |\n")
    assert "S-1 → S-2 → S-1" in run("set", "S-1", "--drop-dependency", "S-3", "--depends-on", "S-2").err
    assert "wait for each other" not in run("set", "S-3", "--title", "D").err


@pytest.mark.parametrize("command", [["set"], ["split", "Half"], ["set", "--status", "todo"]])
def test_a_command_in_a_hint_quotes_the_story(command):
    FILE.write_text("## Cart\n\n- [ ] Fill it\n\n## Parked\n\n- [ ] Log in\n- [ ] Log out\n")
    refused = run(command[0], "Log in", *command[1:], status=1 if "todo" in command else 2)
    assert re.search(r"help: .*backlogc \w+ 'Log in' ", refused.err)


def test_a_command_in_a_hint_quotes_the_file():
    Path("our plan.md").write_text("## E1 — Cart (9 pts)\n\n- [ ] S-1 Fill it (2 pts)\n- [ ] S-2 Pay (3 pts)\n")
    assert "backlogc lint 'our plan.md'" in run("done", "S-1", "-b", "our plan.md").err
