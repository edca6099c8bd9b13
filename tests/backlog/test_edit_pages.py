"""The examples on the manual's pages about starting, patches and the Python API."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from grammar.patch import OPERATIONS
from tests.backlog.cli.commands import run
from tests.conftest import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page(name))


def save(block):
    """A block names its file in a comment on its first line."""
    path = Path(block.split()[1])
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(block.encode())


def play(session):
    for command, expected in re.findall(r"(?m)^\$ backlogc (.*)\n((?:[^$].*\n)*)", session):
        ran = run(*shlex.split(command), status=int(bool(re.search(r"^refused|error\[", expected))))
        assert doctest.OutputChecker().check_output(expected, ran.out + ran.err, doctest.ELLIPSIS), ran.out + ran.err


@pytest.mark.parametrize("name", ["start.md", "patches.md"])
def test_the_commands_print_what_the_page_shows(name):
    if name != "start.md":
        run("init")
    assert "console" in dict(blocks(name))
    for language, block in blocks(name):
        (play if language == "console" else save)(block)


def test_the_python_examples():
    run("init")
    examples = "\n".join(block for _, block in blocks("python-api.md"))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "python-api.md", None, 0))
    assert result.attempted
    assert not result.failed


def test_every_operation_is_listed_with_its_policy():
    listed = dict(re.findall(r"(?m)^\| `(\w+)` \|[^|]*\| (\w+) \|", page("patches.md")))
    assert listed == {name: kind.policy for name, kind in OPERATIONS.items()}
