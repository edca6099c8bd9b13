"""`promote: pull-request` with the real `gh`, a mock GitHub and a bare repository as the remote."""

import json
from pathlib import Path

import pytest

from runner.system.git import Git
from runner.system.github import Forge
from tests.runner.agents.mock_github import HOST, MockGitHub

pytestmark = pytest.mark.agents
LIMITED = (403, "You have exceeded a secondary rate limit.")


@pytest.fixture
def github(model, example, git, monkeypatch, tmp_path_factory):
    """`model` empties the environment, so that no login of the user's is in it."""
    git("init", "--bare", bare := tmp_path_factory.mktemp("remote"))
    example.configure(promote="pull-request", notify="cat >>~/heard")
    git("remote", "add", "origin", f"http://{HOST}/team/slugs.git")
    git("remote", "set-url", "--push", "origin", bare)
    git("push", "origin", "main")
    with MockGitHub(bare) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


def branches(git, github):
    return git("-C", github.bare, "branch", "--format=%(refname:short)").split()


def test_a_sprint_becomes_one_pull_request_whatever_stops_it_on_the_way(github, example, git):
    main = git("rev-parse", "main")
    example.to("G3")
    example("gate", "G3", "approve")
    assert (branches(git, github), github.pulls) == (["main"], [])

    for hook in (github.bare / "hooks/pre-receive", Path(".git/hooks/pre-push")):
        hook.write_text(f"#!/bin/sh\necho No, says {hook.name} >&2; exit 1\n")
        hook.chmod(0o755)
        assert f"No, says {hook.name}" in example("run", "s1", status=3)
        hook.unlink()

    github.refusals = {"createPullRequest": LIMITED}
    assert "secondary rate limit" in example("run", "s1", status=3)
    assert (branches(git, github), github.pulls) == (["main", "sprint/s1"], [])

    github.refusals, github.loses_answers = {}, True
    assert "The work is kept on sprint/s1" in example("run", "s1", status=3)
    (pull,) = github.pulls
    pull["state"] = "MERGED"
    git("-C", github.bare, "branch", "-D", "sprint/s1")

    assert pull["url"] in example("run", "s1")
    assert (example.facts()["pull_request"], branches(git, github), github.pulls) == (pull["url"], ["main"], [pull])
    assert pull["url"] in (Path.home() / "heard").read_text().splitlines()[-1]
    assert git("rev-parse", "main") == git("-C", github.bare, "rev-parse", "main") == main
    assert (pull["baseRefName"], pull["headRefOid"]) == ("main", git("rev-parse", "sprint/s1"))
    assert pull["title"].startswith("Sprint s1: ")
    assert pull["body"] == Path(".backlogc/sprints/s1/pull-request.md").read_text()


def test_a_quick_sprint_opens_its_pull_request_where_it_pushed(github, example, git):
    git("remote", "add", "upstream", f"http://{HOST}/others/slugs.git")
    example("run", "s1", "--quick", status=3)
    assert f"gh pr view http://{HOST}/team/slugs/pull/1" in example.finish()
    assert (github.owners, len(github.pulls)) == ({"team"}, 1)
    assert "def slugify" in git("-C", github.bare, "show", "sprint/s1:slugs.py")


def test_an_open_pull_request_of_the_branch_is_brought_up_to_date(github, example, git):
    earlier = {"headRefName": "sprint/s1", "state": "OPEN", "headRefOid": "0" * 40}
    github.pulls = [earlier | {"url": url, "isCrossRepository": url == "a fork's"} for url in ("ours", "a fork's")]
    example("run", "s1", "--quick", status=3)
    example.finish()
    assert (example.facts()["pull_request"], len(github.pulls)) == ("ours", 2)
    assert branches(git, github) == ["main", "sprint/s1"]


def test_a_fork_is_not_pushed(github, example, git):
    example("run", "s1", "--quick", status=3)
    assert "Nothing was merged or pushed" in example.finish("replan", "--shape", "fork", "--response", "Add more")
    assert (branches(git, github), github.pulls) == (["main"], [])


def test_a_missing_login_is_found_at_the_start_and_a_rate_limit_is_not_in_the_way(github, example, monkeypatch):
    def doctor(status):
        checks = json.loads(example("doctor", "--json", status=status))["checks"]
        return next(each["status"] for each in checks if each["name"] == "gh")

    with monkeypatch.context() as patch:
        patch.delenv("GH_TOKEN")
        assert "log in with `gh auth login`" in example("run", "s1", status=1)
    github.refusals = {"query": (401, "Bad credentials")}
    assert "log in with `gh auth login`" in example("run", "s1", status=1)
    assert (doctor(1), Path(".backlogc").exists()) == ("fault", False)
    github.refusals = {"query": LIMITED}
    assert doctor(0) == "note"
    example.to("G1")
    github.refusals = {}
    assert doctor(0) == "ok"


def test_a_text_too_long_for_github_is_cut_short(github):
    Forge(Git(Path.cwd()), "release").create_pull_request("main", "--web " * 99, "é" * 99_000)
    (pull,) = github.pulls
    assert (len(pull["title"]), pull["title"][:5]) == (256, "--web")
    assert "cut short" in pull["body"]
    assert 60_000 < len(pull["body"]) <= 65_536


def test_a_night_pushes_nothing_and_each_sprint_is_pushed_only_after_its_own_gate_3(github, example, git):
    example("run", "night", "--unattended", "--sprints", "2", status=3)
    heard = [json.loads(line) for line in (Path.home() / "heard").read_text().splitlines()]
    assert [(each["sprint"], each["waiting_for"]) for each in heard] == [("night", "G3"), ("night-2", "G3")]
    example("gate", "G3", "approve", "--sprint", "night-2", status=1)
    assert branches(git, github) == ["main"]
    for name in ("night", "night-2"):
        example("gate", "G3", "approve", "--sprint", name)
        example("run", name)
        assert branches(git, github)[-1] == github.pulls[-1]["headRefName"] == f"sprint/{name}"
    assert git("-C", github.bare, "show", "sprint/night-2:backlog.md").count("☑") == 3
