import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backlog.exchange.formulas import guarded, unguarded
from tests.backlog.cli.commands import run, stories

TITLES = ["=1+1", "+44 numbers", "-v is verbose", "@here pings", "'=quoted", 'end"] --> x; %% <b>`#1`</b> | é']


@pytest.fixture(autouse=True)
def backlog():
    run("init")
    for title in TITLES:
        run("add", "--depends-on", "S-001", "--depends-on", "E1", "--criterion", "a, b", "--", title)
    run("done", "S-001")


def values(file):
    return [
        {k: v for k, v in each.items() if k not in ("file", "line", "end_line", "spans")}
        for each in stories(file).values()
    ]


def test_no_cell_is_a_formula():
    rows = list(csv.DictReader(io.StringIO(run("export", "--format", "csv").out, newline="")))
    assert [row["title"] for row in rows[3:]] == [*(f"'{title}" for title in TITLES[:-1]), TITLES[-1]]
    assert (rows[1]["id"], rows[1]["points"], rows[1]["epic_title"]) == ("S-002", "2", "First steps")
    assert run("export", "--bom").data == b"\xef\xbb\xbf" + run("export").data


@given(st.text("'=+-@a \t"))
def test_a_guard_can_be_undone(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).startswith(tuple("=+-@\t"))


@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_export_imports_back(form):
    exported = run("export", "--format", form).data
    assert not run("import", "-", "--json", stdin=exported).json["changed"]
    Path("copy.md").write_text("# Copy\n")
    assert run("import", "-", "-b", "copy.md", "--write", "--json", stdin=exported).json["left_out"] == []
    assert values("copy.md") == values("backlog.md")


def test_an_export_is_recognised_after_a_new_title():
    exported = run("export").data
    run("set", "S-002", "--title", "Something else")
    assert not run("import", "-", "--json", stdin=exported).json["changed"]


def test_a_title_cannot_leave_its_mermaid_label():
    chart = run("export", "--format", "mermaid").out
    labels = re.findall(r'(?m)^ +s\d+\["((?:[\w ,.·-]|#\d+;)+)"\]$', chart)
    assert len(labels) == 9
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), labels[-1]) == f"S-009 {TITLES[-1]}"
    assert {"s1 --> s2", "e1 --> s4", "class s1 done"} <= {line.strip() for line in chart.splitlines()}


def test_a_title_cannot_turn_the_chart():
    run("add", "Set direction TB")
    assert "Set direction#32;TB" in run("export", "--format", "mermaid").out
