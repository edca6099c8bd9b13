"""The commands that read, `init`, and what every command does with a file that it cannot use."""

import json
import os
from pathlib import Path

import pytest

from tests.backlog.cli.commands import run, stories
from tests.strategies import sample

FILE = Path("backlog.md")


@pytest.fixture
def backlog():
    FILE.write_bytes(sample("table").data)


@pytest.mark.usefixtures("backlog")
@pytest.mark.parametrize("command", ["status", "next", "list", "show US-01"])
def test_output(command, snapshot):
    assert run(*command.split()).out == snapshot


@pytest.mark.usefixtures("backlog")
@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ("--epic Shop", ["US-03", "US-04"]),
        ("--status todo --priority high", ["US-02"]),
        ("--search EMAIL", ["US-01"]),
        ("--ready", ["US-02", "US-03"]),
        ("--status blocked", []),
    ],
)
def test_list_filters(options, ids):
    assert [story["id"] for story in run("list", "--json", *options.split()).json["stories"]] == ids


@pytest.mark.usefixtures("backlog")
def test_explain_a_line():
    assert "US-03" in run("explain", f"backlog.md:{stories()['US-03']['line']}").out
    assert "prose" in run("explain", "backlog.md:7").out


def test_schema_and_rules():
    assert "set_status" in json.dumps(run("schema", "patch").json)
    assert {"patch", "config", "model"} <= run("schema").json.keys()
    assert "wrong-total" in run("rules").out
    assert "did you mean `wrong-total`?" in run("rules", "wrong-totl", status=2).err


def test_lint_shows_a_fix_before_it_makes_it():
    FILE.write_bytes(drifted := sample("table").data.replace(b"Total: 18", b"Total: 17"))
    assert "+**Total: 18 pts.**" in run("lint", "--diff", status=1).out
    assert FILE.read_bytes() == drifted
    run("lint", "--fix")
    assert FILE.read_bytes() == sample("table").data


def test_init_writes_a_starter_that_is_clean_and_can_be_edited():
    assert run("init", "--json").json["created"] == ["backlog.md", "backlogc.yaml"]
    run("add", "Ship it", "--points", "2")
    assert list(stories()) == ["S-001", "S-002", "S-003", "S-004"]
    assert "No problems" in run("lint").out


def test_init_finds_a_backlog_and_offers_what_it_lacks():
    Path("docs").mkdir()
    file, text = Path("docs/work.md"), "| Story | Points |\n|---|---|\n| Sign up | 3 |\n| Log in | 2 |\n| Pay | 1 |\n"
    file.write_text(text)
    said = run("init").out
    assert "docs/work.md: 3 stories as rows" in said
    assert "backlogc assign-ids" in said
    assert file.read_text() == text

    run("init", "--yes")
    run("done", "S-002")
    assert [story["status"] for story in stories(file).values()] == ["todo", "done", "todo"]


@pytest.mark.parametrize("command", ["lint", "status", "fmt", "done A-1 -b"])
@pytest.mark.parametrize(("name", "says"), [("absent.md", "no such file"), ("dir", "folder"), ("a.png", "binary")])
def test_a_file_that_cannot_be_used_gets_one_message(command, name, says):
    Path("dir").mkdir()
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0")
    ran = run(*command.split(), name, status=2)
    assert (ran.out, ran.err.count("error:")) == ("", 1)
    assert f"{name}: " in ran.err
    assert says in ran.err
    assert sorted(path.name for path in Path().iterdir()) == ["a.png", "dir"]


@pytest.mark.usefixtures("backlog")
def test_a_misspelt_rule_in_the_config_is_reported_at_its_line():
    Path("backlogc.yaml").write_text("version: 1\nrules:\n  wrong-totl: off\n")
    error = run("lint", "--json", status=2).json["error"]
    assert (error["line"], error["hint"]) == (3, "did you mean `wrong-total`?")


TITLE = "登录 – Größe ✓ it"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_any_terminal_encoding_will_do(encoding):
    FILE.write_bytes(sample("table").text.replace("Log in", TITLE).replace("Total: 18", "Total: 9").encode())
    assert run("compile", encoding=encoding).json["stories"][1]["title"] == TITLE
    for command in ("next", "list", "show US-02", "done US-02 --dry-run"):
        assert b"US-02" in run(*command.split(), encoding=encoding).data
    assert b"1/2 done" in run("status", encoding=encoding).data
    assert b"wrong-total" in run("lint", encoding=encoding, status=1).data


def test_an_ascii_locale_reads_the_file_and_the_arguments_as_utf_8(backlogc):
    FILE.write_bytes(sample("table").data)
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    backlogc("set", "US-02", "--title", TITLE, env=os.environ | locale, status=0)
    assert stories()["US-02"]["title"] == TITLE
