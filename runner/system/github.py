"""Pushing a branch, and its pull request on GitHub, with the user's own `git` and `gh`."""

import json
import re
import shutil
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grammar.errors import RefusedError
from runner.system.errands import run_errand
from runner.system.git import Git

_SECONDS_TO_PUSH = 1800
_SECONDS_TO_ASK = 120
_LONGEST_TITLE = 256
_LONGEST_BODY = 65_000  # GitHub takes 65,536 characters.
_PLAIN_OUTPUT = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GH_FORCE_TTY": "", "CLICOLOR_FORCE": ""}
_PASSING = re.compile(
    r"rate limit|submitted too quickly|HTTP (?:429|5\d\d)|error connecting|dial tcp|timed out|timeout", re.IGNORECASE
)


class UnreachableError(RefusedError):
    """GitHub cannot be reached, or asks to be left alone for a while."""


class PullRequest(NamedTuple):
    address: str
    commit: str
    is_open: bool


@dataclass(frozen=True)
class Forge:
    """The remote repository that the branch `target` is pulled from."""

    git: Git
    target: str

    @cached_property
    def remote(self) -> str:
        tracked = self.git.ask("config", f"branch.{self.target}.remote")
        if not (name := next((each for each in (tracked, "origin") if each in self._remotes), None)):
            raise RefusedError(f"{self.target} has no remote for a pull request", hint="git remote add origin URL")
        return name

    def pull_requests(self, branch: str) -> list[PullRequest]:
        """From this branch, and not from one of the same name in someone's fork."""
        fields = "url,state,headRefOid,isCrossRepository"
        listed = json.loads(self._gh("list", branch, "--state=all", f"--json={fields}"))
        own = [each for each in listed if not each["isCrossRepository"]]
        return [PullRequest(each["url"], each["headRefOid"], each["state"] == "OPEN") for each in own]

    def push(self, branch: str) -> None:
        """Never by force. Unlike our other calls of git it runs the user's hooks, which Git LFS needs."""
        command = ["git", "push", "--quiet", "--no-follow-tags", "--", self.remote, f"refs/heads/{branch}"]
        if problem := run_errand(command, self.git.top, _SECONDS_TO_PUSH, env={"GIT_TERMINAL_PROMPT": "0"}).problem:
            hint = f"mend that, so that `git push {self.remote} {branch}` works"
            raise RefusedError(f"{branch} could not be pushed: {problem}", hint=hint)

    def create_pull_request(self, branch: str, title: str, body: str) -> str:
        if len(body) > _LONGEST_BODY:
            body = "This text is cut short, to fit.\n\n" + body[:_LONGEST_BODY]
        return self._gh("create", branch, f"--title={title[:_LONGEST_TITLE]}", "--body-file=-", stdin=body).strip()

    @cached_property
    def _remotes(self) -> list[str]:
        return self.git("remote").splitlines()

    def _gh(self, verb: str, branch: str, *options: str, stdin: str = "") -> str:
        address = self.git("remote", "get-url", "--", self.remote)
        if not shutil.which("gh"):
            raise RefusedError("`gh` is not on the PATH", hint="install GitHub's command line from cli.github.com")
        # Among several remotes, gh prefers `upstream` to the one that has the branch.
        place = [f"--repo={address}"] if len(self._remotes) > 1 else []
        command = ["gh", "pr", verb, f"--head={branch}", f"--base={self.target}", *place, *options]
        done = run_errand(command, self.git.top, _SECONDS_TO_ASK, stdin, _PLAIN_OUTPUT)
        if _PASSING.search(done.problem):
            raise UnreachableError(f"GitHub does not answer for now: {done.problem}", hint="wait a few minutes")
        if done.problem:
            hint = "log in with `gh auth login`" if "gh auth login" in done.problem else "mend that"
            raise RefusedError(f"gh cannot {verb} pull requests: {done.problem}", hint=hint)
        return done.output
