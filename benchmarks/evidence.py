"""What `verify` costs, as a ratio to running the checks once. The checks take about a second."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import once, typical

CHECK = [sys.executable, "-m", "unittest", "-q"]
VERIFY = [sys.executable, "-m", "backlog", "verify", "contract.yaml", "--base", "HEAD", "--strict"]
SUITE = """import unittest
import calc
class Calc(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(sum(calc.add(n, -n) for n in range(10_000_000)), 0)
"""
CODE = "def add(a, b):\n    return a + b\n"
NEW_CODE = "def clamp(n, most):\n    return most if n > most else n\n"
NEW_TEST = "    def test_clamps(self):\n        self.assertEqual([calc.clamp(n, 2) for n in (1, 3)], [1, 2])\n"


def build(top: Path) -> None:
    top.mkdir()
    contract = f"criteria: [{{says: It calculates, run: {' '.join(CHECK)}}}]\n"
    files = {".gitignore": "__pycache__/\n", "calc.py": CODE, "test_calc.py": SUITE, "contract.yaml": contract}
    for name, text in files.items():
        (top / name).write_text(text)
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run(["git", *identity, *command], cwd=top, check=True, capture_output=True)
    (top / "calc.py").write_text(CODE + NEW_CODE)
    (top / "test_calc.py").write_text(SUITE + NEW_TEST)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build(plain := Path(folder, "plain"))
        build(with_archive := Path(folder, "archive"))
        (with_archive / "data.zip").write_bytes(os.urandom(5 << 20))
        runs = [(CHECK, plain), (VERIFY, plain), ([*VERIFY, "--challenge"], plain), (VERIFY, with_archive)]
        check, strict, challenge, archive = typical([partial(once, *run) for run in runs], rounds=2)
    print(f"the checks, once: {check.seconds:.1f} s")
    print(f"verify --strict: {strict.seconds / check.seconds:.1f} × the checks")
    print(f"verify --strict --challenge: {challenge.seconds / check.seconds:.1f} × the checks")
    print(f"with a 5 MB archive: {archive.seconds / strict.seconds:.2f} × verify --strict")


if __name__ == "__main__":
    main()
