"""A bare number is points only where the file says so."""

import pytest

from compiler.compilation import compile_files
from tests.compiler.samples import stories
from tests.writer.helpers import op, patched

IN_BRACKETS, AFTER_ID = "Numbers in brackets are story points.", "The number after each id is its points."
STYLES = [
    (IN_BRACKETS, "- [ ] {id} {title} ({points})", "- [ ] {id} {title}"),
    (IN_BRACKETS, "- [ ] {id} [{points}] {title}", "- [ ] {id} {title}"),
    (IN_BRACKETS, "\n### {id}: {title} [{points}]", "\n### {id}: {title}"),
    (AFTER_ID, "- [ ] **{id}** ({points}) {title}", "- [ ] **{id}** {title}"),
    (AFTER_ID, "- [ ] {id} · {points} · {title}", "- [ ] {id} · {title}"),
    (AFTER_ID, "- [ ] {id} {points} {title}", "- [ ] {id} {title}"),
]


@pytest.mark.parametrize(("remark", "with_points", "without"), STYLES)
def test_bare_points_are_read_and_written(remark, with_points, without):
    def backlog(*points):
        lines = (
            (with_points if each else without).format(id=f"G-{number}", title=title, points=each)
            for number, title, each in zip((1, 2, 3), ("Dig", "Sow", "Water"), points, strict=False)
        )
        return f"# Backlog\n\n{remark}\n" + "\n".join(lines) + "\n"

    assert stories(backlog(3, None), "title", "points") == [("Dig", 3), ("Sow", None)]
    ops = op("set_points", "G-1", points=5), op("set_points", "G-2", points=2), op("add_story", title="Water", points=8)
    assert patched(backlog(3, None), *ops) == backlog(5, 2, 8)
    assert patched(backlog(3, 2), op("add_story", title="Water")) == backlog(3, 2, None)


@pytest.mark.parametrize(
    "remark",
    [
        "Total: 3 points.",
        "Numbers in brackets are issues, not points.",
        "Hours are in brackets; points come later.",
        "- [ ] Show the points in brackets",
        AFTER_ID,
    ],
)
def test_no_other_remark_makes_points_of_a_number(remark):
    assert stories(f"{remark}\n\n- [ ] G-1: Dig (3)\n", "title", "points")[-1] == ("Dig (3)", None)


@pytest.mark.parametrize("title", ["Retry (3) times", "Plan (2026)", "Call (007)"])
def test_other_numbers_in_brackets_stay_in_the_title(title):
    assert stories(f"{IN_BRACKETS}\n\n- [ ] G-1 {title}\n", "title", "points") == [(title, None)]


def test_a_file_speaks_only_for_itself():
    files = {"a.md": f"{IN_BRACKETS}\n\n- [ ] G-1 Dig (3)\n".encode(), "b.md": b"- [ ] G-2 Sow (3)\n"}
    assert [story.points for story in compile_files(files).stories.all] == [3, None]
