from pathlib import Path

from backlog.views.report.burnup import burnup_of
from compiler.compilation import compile_files
from runner import backlog_history
from runner.system.git import Git


def checklist(done, todo, prefix="S"):
    marks = "x" * done + " " * todo
    return "# Backlog\n\n" + "".join(f"- [{mark}] {prefix}-{n} Story {n}\n" for n, mark in enumerate(marks, 1))


def read(*paths):
    current = compile_files({path: Path(path).read_bytes() for path in paths})
    return backlog_history.read_history(Git.at(Path.cwd()), paths, current)


def figures(*paths):
    return [(point.done, point.scope) for point in burnup_of(read(*paths)).points]


def test_follows_a_rename_and_ends_at_the_uncommitted_file(commit):
    Path("todo.md").write_text(checklist(0, 8))
    commit(1)
    Path("todo.md").write_text(checklist(2, 6))
    commit(2)
    Path("todo.md").rename("my backlog.md")
    commit(5)
    assert [point.x for point in burnup_of(read("my backlog.md")).points] == [0, 25, 100]
    Path("my backlog.md").write_text(checklist(3, 6))
    assert figures("my backlog.md") == [(0, 8), (2, 8), (2, 8), (3, 9)]


def test_sums_the_files_that_each_commit_had(commit):
    Path("a.md").write_text(checklist(0, 2))
    commit(1)
    Path("b.md").write_text(checklist(1, 2, "T"))
    commit(2)
    Path("a.md").write_text(checklist(2, 0))
    commit(3)
    assert figures("a.md", "b.md") == [(0, 2), (1, 5), (3, 5)]


def test_a_branch_counts_when_it_is_merged(commit, git):
    Path("a.md").write_text(checklist(0, 3))
    commit(1)
    git("switch", "-qc", "work")
    for done in (1, 2):
        Path("a.md").write_text(checklist(done, 3 - done))
        commit(1 + done)
    git("switch", "-q", "main")
    git("merge", "-q", "--no-ff", "--no-edit", "work")
    assert figures("a.md") == [(0, 3), (2, 3)]


def test_a_long_history_is_sampled_with_both_ends(commit, monkeypatch):
    monkeypatch.setattr(backlog_history, "MOST_REVISIONS", 4)
    for done in range(10):
        Path("a.md").write_text(checklist(done, 9 - done))
        commit(1 + done)
    assert figures("a.md") == [(0, 9), (3, 9), (6, 9), (9, 9)]
    assert read("a.md").commits == 10


def test_a_revision_that_is_not_text_is_left_out(commit):
    for day, data in enumerate((checklist(0, 2).encode(), b"\0\1\2", checklist(1, 1).encode()), 1):
        Path("a.md").write_bytes(data)
        commit(day)
    assert figures("a.md") == [(0, 2), (1, 2)]


def test_no_commit_or_one_makes_no_chart(commit):
    Path("a.md").write_text(checklist(0, 2))
    assert burnup_of(read("a.md")) is None
    commit(1)
    assert burnup_of(read("a.md")) is None
