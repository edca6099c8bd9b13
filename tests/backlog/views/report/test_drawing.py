from backlog.views.report import diffs
from backlog.views.report.graph import MOST_ROWS, epic_graph, story_graph
from compiler.compilation import compile_files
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
    graph = story_graph(compiled(E1=[("S-1", "S-2", "todo"), ("S-2", "S-1", "todo"), ("S-3", "", "todo")]))
    assert [dot.name for dot in graph.dots] == ["S-1", "S-2"]
    assert sorted(arrow.kind for arrow in graph.arrows) == ["backward", "open"]


def test_a_large_graph_starts_at_the_open_work():
    chain = [(f"S-{n}", f"S-{n - 1}" * (n > 1), "done" if n <= 100 else "todo") for n in range(1, 201)]
    graph = story_graph(compiled(E1=chain))
    assert (graph.dots[0].name, len(graph.dots), graph.left_out) == ("S-101", MOST_ROWS, 200 - MOST_ROWS)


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
