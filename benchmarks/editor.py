"""The language server: from an edit to its diagnostics, against a cold `lint` in the same run."""

import sys
import tempfile
import time
from pathlib import Path

import psutil
from speed import backlogc, generated, report
from timing import Cost, typical

sys.path.append(str(Path(__file__).parent.parent))
from tests.backlog.servers.editor import Editor


def measure(form: str, stories: int, top: Path) -> None:
    (folder := top / f"{form}-{stories}").mkdir()
    file = generated(form, stories, folder).rename(folder / "backlog.md")
    editor, text = Editor(folder), file.read_text()

    def edit(times: int = 1) -> Cost:
        began = time.perf_counter()
        for _ in range(times):
            editor.type(file.name, f"{text}\nA note, typed at {time.perf_counter_ns()}.\n")
        while "params" not in editor.receive():
            pass
        return Cost(time.perf_counter() - began, psutil.Process(editor.process.pid).memory_info().rss / 2**20)

    edit()
    is_small = stories == 200
    warm, cold = typical([edit, lambda: backlogc(file, "lint")], 20 if is_small else 3)
    report(
        f"edit, {stories:,} as {form}", warm.seconds / cold.seconds, "× a cold lint", 0.15 if is_small else None, warm
    )
    if is_small and form == "table":
        costs = [edit() for _ in range(1000)]
        early, late = (max(each.megabytes for each in part) for part in (costs[:100], costs[-100:]))
        report("memory after 1,000 edits", late / early, "× that after 100", 1.1, costs[-1])
    if not is_small:
        editor.published.clear()
        cost = edit(20)
        editor.diagnostics(file.name)
        report("a burst of 20 edits", len(editor.published), "answers", 1, cost)
    editor.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for form, stories in (("table", 200), ("heading", 200), ("checklist", 200), ("table", 10_000)):
            measure(form, stories, Path(name))
