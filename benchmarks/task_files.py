"""`list` on a file for each task, against Backlog.md's own list in the same run.

Usage: task_files.py PATH_OF_BACKLOG_MD
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from speed import BIN, report
from timing import once, typical

CONFIG = """\
project_name: bench
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
check_active_branches: false
"""
TASK = """\
---
id: TASK-{number}
title: Show the report number {number}
status: {status}
assignee: []
created_date: '2026-01-05'
labels:
  - reports
dependencies: [{needs}]
priority: medium
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
A reader wants to see the report, so that nothing has to be counted by hand.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 It opens from the menu
- [ ] #2 It can be printed
- [ ] #3 An empty one says so
<!-- AC:END -->
"""


def project(tasks: int, top: Path) -> Path:
    (folder := top / str(tasks) / "backlog/tasks").mkdir(parents=True)
    (folder.parent / "config.yml").write_text(CONFIG)
    for number in range(1, tasks + 1):
        status, needs = ("To Do", "In Progress", "Done")[number % 3], f"TASK-{number - 1}" * (number % 5 == 0)
        (folder / f"task-{number} - Report.md").write_text(TASK.format(number=number, status=status, needs=needs))
    once(["git", "init"], top / str(tasks))
    return top / str(tasks)


def main(backlog_md: str) -> None:
    with tempfile.TemporaryDirectory() as top:
        small, large = (project(tasks, Path(top)) for tasks in (1000, 10_000))
        runs = [partial(once, [str(BIN / "backlogc"), "list"], folder) for folder in (small, large)]
        ours, tenfold, theirs = typical([*runs, partial(once, [backlog_md, "task", "list", "--plain"], small)], 5)
    report("list: 1,000 task files", ours.seconds / theirs.seconds, "× Backlog.md's", 1, ours)
    report("list: 10,000 task files", tenfold.seconds / ours.seconds, "× 1,000", 12, tenfold)


if __name__ == "__main__":
    main(sys.argv[1])
