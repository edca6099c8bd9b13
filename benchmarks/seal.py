"""Sealing a repository of 20,000 files, beside `git status` and start-up in the same run."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import once, typical

FILES = 20_000
IMPORTS = "from pathlib import Path; from runner.system.git import Git; from runner.evidence.seal import snapshot"


def build(top: Path) -> None:
    for number in range(FILES):
        path = top / f"package{number // 100}" / f"module{number}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"value = {number}\n" * 20)
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"], ["status"]):
        subprocess.run(["git", *identity, *command], cwd=top, check=True, capture_output=True)
    for number in range(10):
        (top / "package0" / f"module{number}.py").write_text("edited = True\n")
        (top / f"new{number}.py").write_text(f"new = {number}\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build(top := Path(folder))
        commands = [
            ["git", "status", "--porcelain"],
            [sys.executable, "-c", IMPORTS],
            [sys.executable, "-c", f"{IMPORTS}; snapshot(Git.at(Path.cwd())).seal()"],
        ]
        status, start_up, seal = typical([partial(once, command, top) for command in commands], rounds=15)
    allowed = 3 * status.seconds + start_up.seconds
    print(f"git status {status.seconds:.3f} s, start-up {start_up.seconds:.3f} s, seal {seal.seconds:.3f} s")
    print(f"seal of {FILES:,} files: {seal.seconds / allowed:.2f} × (3 × git status + start-up); target 1.00")


if __name__ == "__main__":
    main()
