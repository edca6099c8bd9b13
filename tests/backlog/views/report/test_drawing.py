from pathlib import Path

from backlog.views.report import diffs
from backlog.views.report.graph import epic_graph, story_graph
from compiler.compilation import compile_files
from runner.system.git import Git
from writer.text.unified_diff import unified_diff


def compiled(**epics):
    head = "| ID | Story | Depends on | Status |\n|---|---|---|---|\n"
    tables = {
        name: "".join(f"| {story} | Work on {story} | {needs} | {status} |\n" for story, needs, status in rows)
        for name, rows in epics.items()
    }
    text = "".join(f"## {name} — Epic\n\n{head}{rows}\n" for name, rows in tables.items())
    return compile_files({"backlog.md": text.encode()})


def test_epics_are_in_build_order_and_need_what_their_stories_need():
    graph = epic_graph(compiled(E1=[("S-1", "S-2", "todo")], E2=[("S-2", "", "done")]))
    assert [(dot.name, dot.status, dot.needs) for dot in graph.dots] == [("E2", "done", []), ("E1", "todo", ["E2"])]
    assert [arrow.kind for arrow in graph.arrows] == ["met"]


def test_a_cycle_shows_as_an_arrow_against_the_order():
    graph = story_graph(compiled(E1=[("S-1", "S-2", "todo"), ("S-2", "S-1", "todo"), ("S-3", "", "todo")]), False)
    assert [dot.name for dot in graph.dots] == ["S-1", "S-2"]
    assert sorted(arrow.kind for arrow in graph.arrows) == ["backward", "open"]


def test_all_open_work_is_drawn_apart_from_the_finished():
    statuses = {n: "done" if n < 100 else "todo" for n in range(1, 201)} | {2: "dropped", 100: "dropped"}
    backlog = compiled(E1=[(f"S-{n}", f"S-{n - 1}" * (n > 1), status) for n, status in statuses.items()])
    graph = story_graph(backlog, is_finished=False)
    assert [dot.name for dot in graph.dots] == [f"S-{n}" for n in range(100, 201)]
    assert (graph.dots[0].blocks, [arrow.kind for arrow in graph.arrows[:2]]) == (["S-101"], ["met", "open"])
    assert len(story_graph(backlog, is_finished=True).dots) == 100


def test_a_need_between_epics_is_met_once_the_needed_stories_are_done():
    graph = epic_graph(compiled(E1=[("S-1", "", "done"), ("S-2", "", "todo")], E2=[("S-3", "S-1", "todo")]))
    assert [arrow.kind for arrow in graph.arrows] == ["met"]


def test_git_names_are_read_back_whatever_they_hold(git, commit):
    names = ["a b/c d.py", "empty b/file", 'say "hi".py']
    Path("first").touch()
    commit(1)
    for name in names:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("" if "empty" in name else f"{name}\n")
    commit(2)
    assert [file.path for file in diffs.parse_diff(Git(Path.cwd()).diff("HEAD~", "HEAD"))] == names


def test_a_line_that_looks_like_a_header_stays_a_line():
    text = unified_diff("a b.sql", b"x\n-- a/old\n", b"x\n++ b/new") + unified_diff("c.md", b"1\n", b"2\n")
    first, second = diffs.parse_diff(text.decode())
    assert (first.path, second.path) == ("a b.sql", "c.md")
    assert [(line.kind, line.text, line.old, line.new) for line in first.lines[1:4]] == [
        ("same", "x", 1, 1),
        ("removed", "-- a/old", 2, None),
        ("added", "++ b/new", None, 2),
    ]


def test_a_huge_file_is_cut_and_cannot_crowd_out_a_small_one(monkeypatch):
    monkeypatch.setattr(diffs, "MOST_LINES", 10)
    text = unified_diff("lock", b"", b"x\n" * 50) + unified_diff("code.py", b"1\n", b"2\n")
    lock, code = diffs.parse_diff(text.decode())
    assert (lock.added, lock.left_out, code.left_out) == (50, 44, 0)
