"""`promote: pull-request`: the only step of a sprint that reaches a remote."""

from contextlib import suppress

from grammar.errors import RefusedError
from grammar.settings import Settings
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import PausedError, next_try
from runner.system.git import Git
from runner.system.github import Forge, UnreachableError


def refuse_if_unable(git: Git, settings: Settings, target: str) -> None:
    """One question shows that gh is there, is logged in and knows the repository. A busy GitHub has time to recover."""
    if settings.promote == "pull-request":
        with suppress(UnreachableError):
            Forge(git, target).pull_requests(target)


def open_pull_request(sprint: Sprint, commit: str, text: str) -> str | None:
    """Its address, if one is wanted. An earlier run may have opened it, and someone may even have merged it since."""
    if sprint.settings.promote != "pull-request" or sprint.state.is_forked:
        return None
    start, branch = sprint.state.start, sprint.worktree.branch
    forge = Forge(sprint.git, start.target)
    try:
        known = forge.pull_requests(branch)
        if done := next((each for each in known if each.commit == commit), None):
            return done.address
        sprint.progress(f"pushing {branch}")
        forge.push(branch)
        subject = sprint.state.stories[0].title if start.quick else start.epic_title
        title = " ".join(f"Sprint {sprint.name}: {subject}".split()).removesuffix(":")
        still_open = next((each.address for each in known if each.is_open), None)
        return still_open or forge.create_pull_request(branch, title, text)
    except RefusedError as refusal:
        until = next_try() if isinstance(refusal, UnreachableError) else None
        hint = f"{refusal.hint}; then: backlogc run {sprint.name}"
        raise PausedError(f"{refusal.message}\nThe work is kept on {branch}.", hint, until) from None
