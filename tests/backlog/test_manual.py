"""The manual's examples and the commands' help stay true."""

import re
import shutil
import subprocess

import pytest
from typer.main import get_command

from backlog.cli import build_app
from backlog.cli.registry import load_commands
from grammar.execution.contract import Contract
from grammar.settings import Settings
from grammar.yaml import loading
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(info):
    pattern = rf"^```{info}\n(.*?)^```"
    return [
        pytest.param(text, id=page.name)
        for page in PAGES
        for text in re.findall(pattern, page.read_text(), re.M | re.S)
    ]


@pytest.mark.parametrize("script", blocks("sh example"))
def test_a_shell_example_exits_as_it_says(script, tmp_path):
    shutil.copytree(ROOT / "examples", "examples")
    checked = ""
    for line in script.replace("/tmp/", f"{tmp_path}/").splitlines():
        command, _, status = line.partition("# exits ")
        checked += f"{command}\n[ $? -eq {status or 0} ] || exit 1\n"
    done = subprocess.run(["sh", "-xc", checked], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("model", "info"), [(Settings, "yaml config"), (Contract, "yaml contract")])
def test_yaml_examples_are_valid(model, info):
    assert blocks(info)
    for block in blocks(info):
        loading.load(model, block.values[0].encode(), block.id)


def test_the_readme_shows_real_output(backlogc, writeback):
    command, _, shown = re.search(r"```console\n\$ backlogc (.*?)```", PAGES[0].read_text(), re.S)[1].partition("\n")
    assert backlogc(*command.split()).stdout.startswith(shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_help_has_an_example_for_every_command_and_words_for_every_parameter():
    pending = [get_command(build_app())]
    for command in pending:
        pending += getattr(command, "commands", {}).values()
        assert command.hidden or "Example: `" in command.help, command.name
        for each in (each for each in command.params if not each.hidden):
            assert each.help, (command.name, each.name)
            assert each.multiple == ("May be repeated." in each.help), (command.name, each.name)
    assert len(pending) > len(load_commands(None))


@pytest.mark.parametrize("command", [[], ["set"], ["sprint"], ["sprint", "show"]])
def test_help_gives_a_flag_no_type(backlogc, command):
    assert "<bool>" not in backlogc(*command, "--help", status=0).stdout


def test_the_shell_completes_commands_options_and_ids(backlogc, monkeypatch, tmp_path):
    (tmp_path / "plan.md").write_text(
        "## E1 — Cart\n\n- [ ] US-1 Fill it\n\n## Epic: Extra $(date)\n\n- [ ] T-20 Pay\n", encoding="utf-8"
    )
    monkeypatch.setenv("_BACKLOGC_COMPLETE", "complete_bash")
    for typed, expected in (
        ("backlogc ver", "verify"),
        ("backlogc lint --fi", "--fix"),
        ("backlogc done -b plan.md U", "US-1"),
        ("backlogc set US-1 --status w", "wip"),
        ("backlogc add -b plan.md --epic E", "E1"),
    ):
        monkeypatch.setenv("COMP_WORDS", typed)
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
        assert backlogc(status=0).stdout.split() == [expected]
