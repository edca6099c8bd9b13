"""From Gate 2 to Gate 3 with four jobs, as a ratio to one: eight independent tasks, whose agent takes 4 s each."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import once

TASKS, SECONDS = 8, 4
BACKLOGC = [sys.executable, "-m", "backlog"]
AGENT = f"""import json, os, time
from pathlib import Path
report = {{"summary": "No fault found.", "findings": []}}
if task := json.loads(Path(os.environ["BACKLOGC_BRIEF"]).read_text()).get("task"):
    time.sleep({SECONDS})
    name = task["id"].lower()
    Path(f"{{name}}.sh").write_text(f"echo {{name}}\\n")
    Path(f"test_{{name}}.sh").write_text(f'test "$(sh {{name}}.sh)" = {{name}}\\n')
    report = {{"summary": f"Wrote {{name}}.sh and its test."}}
Path(os.environ["BACKLOGC_REPORT"]).write_text(json.dumps(report))
"""


def task(number: int) -> dict[str, object]:
    name = f"t{number}"
    contract = {
        "deliverables": [{"path": path, "kind": "must-change"} for path in (f"{name}.sh", f"test_{name}.sh")],
        "criteria": [{"says": f"It prints {name}", "run": f"sh test_{name}.sh"}],
    }
    words = {"title": f"Write {name}", "instructions": f"Write {name}.sh, with a test."}
    return {"id": name.upper(), "stories": [f"S-{number}"], "contract": contract} | words


def to_gate_3(top: Path, jobs: int) -> tuple[float, str]:
    """The seconds from Gate 2, and the sealed tree."""
    numbers = range(1, TASKS + 1)
    files = {
        "agent.py": AGENT,
        "backlog.md": "# Backlog\n\n## E1: Scripts\n\n" + "".join(f"- [ ] S-{n}: Print t{n}\n" for n in numbers),
        "backlogc.yaml": json.dumps({"agent": {"kind": "command", "command": [sys.executable, "agent.py"]}}),
        "plan.yaml": json.dumps({"tasks": [task(n) for n in numbers]}),
    }
    top.mkdir()
    for name, text in files.items():
        (top / name).write_text(text)
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        once([*git, *command], top)
    for command in ("run s1 --plan plan.yaml", "gate G1 approve", "run s1", "gate G2 approve"):
        once([*BACKLOGC, *command.split()], top, statuses=(0, 3))
    seconds = once([*BACKLOGC, "run", "s1", "--jobs", str(jobs)], top, statuses=(3,)).seconds
    facts = json.loads(subprocess.check_output([*BACKLOGC, "sprint", "show", "--json"], cwd=top))
    if facts["waiting_for"] != "G3" or {story["proof"] for story in facts["stories"]} != {"verified"}:
        raise SystemExit(f"with {jobs} jobs, not every story came to Gate 3 verified")
    return seconds, subprocess.check_output(["git", "rev-parse", "sprint/s1^{tree}"], cwd=top, text=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = f"{folder}/state"
        (one, tree), (four, other_tree) = (to_gate_3(Path(folder, str(jobs)), jobs) for jobs in (1, 4))
    if tree != other_tree:
        raise SystemExit("one job and four jobs ended in different trees")
    print(f"one job: {one:.1f} s")
    print(f"four jobs: {four / one:.2f} × one job, and the same tree")


if __name__ == "__main__":
    main()
