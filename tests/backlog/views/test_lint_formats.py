"""`lint` for GitHub, for code scanning and for editors."""

import json
from pathlib import Path

import jsonschema
import pytest

from backlog.views.github import annotation
from grammar.diagnostics import Diagnostic
from tests.backlog.cli.commands import run

SARIF = json.loads((Path(__file__).parent / "sarif-2.1.0-rtm.5.json").read_text(encoding="utf-8-sig"))
pytestmark = pytest.mark.usefixtures("writeback")


def test_github_gets_one_annotation_for_each_fault():
    lines = run("lint", "drifted.md", "--format", "github", status=1).out.splitlines()
    assert lines[0].startswith("::error file=drifted.md,line=16,col=10,endColumn=12,title=backlogc wrong-total::")
    assert [line.startswith("::") for line in lines] == [True, True, False]


def test_no_text_can_end_an_annotation_or_start_another():
    place = {"file": "a,b:c.md", "line": 1, "column": 2, "end_column": 3}
    assert annotation(Diagnostic(**place, rule="r", severity="warning", message="5%\r\n::error::x")) == (
        "::warning file=a%2Cb%3Ac.md,line=1,col=2,endColumn=3,title=backlogc r::a,b:c.md:1: 5%25%0D%0A::error::x"
    )


@pytest.mark.parametrize(("file", "status"), [("before.md", 0), ("drifted.md", 1), ("empty.md", 1)])
def test_sarif_fits_its_schema(file, status):
    Path("empty.md").touch()
    log = run("lint", file, "--format", "sarif", status=status).json
    jsonschema.validate(log, SARIF)
    assert bool(log["runs"][0]["results"]) == bool(status)
    log["runs"][0]["columnKind"] = "bytes"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(log, SARIF)


def test_sarif_escapes_paths_links_and_placeholders():
    Path("my plan#1.md").write_text("| ID | Story | Status |\n|---|---|---|\n| S-1 | Log in | {0} [zzz] |\n")
    (scan,) = run("lint", "my plan#1.md", "--format", "sarif", status=1).json["runs"]
    (result,) = scan["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20plan%231.md"
    assert r"{{0}} \[zzz\]" in result["message"]["text"]
    assert scan["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "unknown-status"


def test_a_code_host_gets_the_real_path_from_the_top(git, monkeypatch):
    git("init", "--quiet")
    Path("docs").mkdir()
    Path("drifted.md").rename("docs/plan.md")
    monkeypatch.chdir("docs")
    Path("link.md").symlink_to("plan.md")
    assert "::error file=docs/plan.md," in run("lint", "link.md", "--format", "github", status=1).out
    assert '"uri": "docs/plan.md"' in run("lint", Path("plan.md").resolve(), "--format", "sarif", status=1).out
    assert run("lint", "plan.md", "--json", status=1).json["diagnostics"][0]["file"] == "plan.md"


def test_standard_input_stands_for_the_named_file():
    text = Path("drifted.md").read_bytes()
    assert "<stdin>:16:10" in run("lint", "-", stdin=text, status=1).out
    assert "before.md:16:10" in run("lint", "-", "--stdin-filename", "before.md", stdin=text, status=1).out


def test_standard_input_is_read_with_the_other_files_of_its_backlog():
    table = "| ID | Story | Depends on |\n|---|---|---|\n"
    Path("backlogc.yaml").write_text("backlog: [a.md, b.md]\n")
    Path("a.md").write_text(table + "| S-1 | Log in | - |\n")
    unsaved = (table + "| S-2 | Log out | S-1 |\n").encode()
    assert "No problems in 2 stories" in run("lint", "-", "--stdin-filename", "b.md", stdin=unsaved).out


def test_a_fix_of_standard_input_is_printed_and_not_saved():
    text = Path("drifted.md").read_bytes().replace(b"\n", b"\r\n")
    Path("drifted.md").write_bytes(text)
    fixed = run("lint", "-", "--fix", "--stdin-filename", "drifted.md", stdin=text).data
    assert Path("drifted.md").read_bytes() == text
    run("lint", "drifted.md", "--fix")
    assert fixed == Path("drifted.md").read_bytes() != text
    assert run("lint", "-", "--fix", stdin=fixed).data == fixed
    assert run("lint", "-", "--fix", "--json", stdin=text).json["text"] == fixed.decode()


@pytest.mark.parametrize(
    "args", ["- before.md", "--stdin-filename a.md", "- --update-baseline", "- --fix --format sarif"]
)
def test_options_that_do_not_go_together(args):
    assert "help:" in run("lint", *args.split(), status=2).err
