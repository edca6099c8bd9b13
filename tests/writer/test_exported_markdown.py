"""A file whose Markdown an export has escaped is read as it was meant, and edited as it is written."""

import pytest

from tests.compiler.samples import stories
from tests.writer.helpers import op, patched, story

PASTED = r"""\# Backlog

\#\# Epic 1: Garden (5 pts)

\- \[x\] \*\*G-1\*\* Dig the bed (2 pts)
\- \[ \] \*\*G-2\*\* Sow snake\_beans (3 pts)
"""
TYPED = r"""# Backlog

## **1\. Garden**

* \[x\] G-1 \- Dig the bed \[2 pts\]
* \[ \] G-2 \- Sow snake\_beans \[3 pts\]
"""
HEADINGS = r"""\# Backlog

\### G-1: Dig the bed

\*\*Points:\*\* 2
\*\*Status:\*\* Done

\### G-2: Sow snake\_beans

\*\*Points:\*\* 3
\*\*Status:\*\* To do
"""
NUMBERED = r"""# Backlog

## Garden

1\. G-1: Dig the bed (2 pts, done)
2\. G-2: Sow snake\_beans (3 pts, to do)
"""
TABLE = r"""\# Backlog

\#\# Garden

| ID | Story | Points | Status |
|\---|\---|\---|\---|
| \*\*G-1\*\* | Dig the bed | 2 | Done |
| \*\*G-2\*\* | Sow snake\_beans | 3 | To do |
"""
EXPORTS = [PASTED, TYPED, HEADINGS, NUMBERED, TABLE]


@pytest.mark.parametrize("text", EXPORTS)
def test_an_export_is_read_as_it_was_meant(text):
    read = stories(text, "id", "title", "points", "status")
    assert read == [("G-1", "Dig the bed", 2, "done"), ("G-2", "Sow snake_beans", 3, "todo")]


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (PASTED, r"\- \[ \] \*\*G-3\*\* Water (1 pt)"),
        (TYPED, r"* \[ \] G-3 \- Water \[1 pt\]"),
        (HEADINGS, "\n\\### G-3: Water\n\n\\*\\*Points:\\*\\* 1\n\\*\\*Status:\\*\\* To do"),
        (NUMBERED, r"3\. G-3: Water (1 pt, to do)"),
        (TABLE, r"| \*\*G-3\*\* | Water | 1 | To do |"),
    ],
)
def test_a_new_story_is_escaped_like_the_others(text, added):
    assert patched(text, op("add_story", title="Water", points=1)) == text.replace("(5 ", "(6 ") + added + "\n"


def test_an_edit_keeps_the_escapes_of_its_line():
    assert patched(TYPED, op("set_status", "G-2", status="done")) == TYPED.replace(r"\[ \]", r"\[x\]")


@pytest.mark.parametrize("text", EXPORTS)
@pytest.mark.parametrize("title", ["a | b", r"C:\*.txt", "`a\\_b` (3 pts)", "[x] **1.** <b>"])
def test_a_title_stays_text_in_an_export(text, title):
    assert story(patched(text, op("add_story", title=title)), "G-3").title == title


@pytest.mark.parametrize(
    "description", ["# One\n# Two", "- [ ] One\n- [ ] Two", "1. One\n2. Two", "**A:** 1\n**B:** 2"]
)
@pytest.mark.parametrize("text", ["### G-1: Dig\n\nDeep.\n", "- [ ] G-1 Dig\n", PASTED, HEADINGS])
def test_what_the_writer_escapes_is_no_export(text, description):
    after = patched(text, op("set_description", "G-1", description=description))
    assert story(after, "G-1").description == description


def test_escapes_in_code_are_no_export():
    text = "- [ ] G-1 Dig\n\n```\n\\# One\n\\# Two\n```\n\n\\- [ ] G-2 Sow\n"
    assert stories(text, "id") == [("G-1",)]


def test_an_export_may_escape_every_mark_or_have_gained_a_live_story():
    assert stories("- \\[ \\] G\\-1\\: Dig \\(3 pts\\)\n", "id", "points") == [("G-1", 3)]
    assert stories("- \\[ \\] G-1 Dig\n- [x] G-2 Sow\n", "id", "status") == [("G-1", "todo"), ("G-2", "done")]


def test_a_criterion_that_starts_like_a_box_is_no_export():
    text = "### G-1: Dig \\- done\n\n**Acceptance criteria:**\n\n- \\[ \\] Deep\n"
    assert stories(text, "title", "criteria") == [("Dig - done", ("[ ] Deep",))]
