"""A patch from an agent: it finishes a story only once the project's checks pass."""

from typing import NamedTuple

from backlog.operations.editing import change
from backlog.project import Project, read_settings
from compiler.compilation import Compilation
from grammar.errors import RefusedError
from grammar.execution.contract import Contract, Criterion
from grammar.model import Status
from grammar.patch import Patch, Policy
from grammar.settings import FILE_NAME, Settings
from runner.evidence.receipts import Verification
from runner.evidence.terms import Terms
from runner.evidence.verify import verify
from runner.system.git import Git
from writer.compare.match_stories import match_stories
from writer.write import Rewrite, write

_LAST_LINES = 20


class Checked(NamedTuple):
    """`verification` is `None` if no story is `finished`, or if no committed settings have checks."""

    rewrite: Rewrite
    finished: list[str]
    verification: Verification | None = None


def preview(project: Project, patch: Patch, policy: Policy) -> Checked:
    rewrite = write(project.compile(), patch, policy)
    return Checked(rewrite, _finished(rewrite))


def apply_on_evidence(project: Project, patch: Patch, policy: Policy) -> Checked:
    """The checks run outside the lock, so that others can go on editing meanwhile."""
    finished = preview(project, patch, policy).finished
    verification = _run_checks(project) if finished else None

    def as_previewed(backlog: Compilation) -> Rewrite:
        if set(_finished(rewrite := write(backlog, patch, policy))) - set(finished):
            raise RefusedError("the backlog changed meanwhile", hint="apply the patch again")
        return rewrite

    return Checked(change(project, as_previewed, save=True), finished, verification)


def _finished(rewrite: Rewrite) -> list[str]:
    """Told by the result, since many an operation can finish a story."""
    were_done = {now for was, now in match_stories(rewrite.before, rewrite.after).items() if was.status is Status.DONE}
    stories = rewrite.after.stories
    return [stories.sole_name(each) for each in stories.all if each.status is Status.DONE and each not in were_done]


def _run_checks(project: Project) -> Verification | None:
    git = Git.if_at(project.root)
    if not (git and (head := git.commit_named("HEAD")) and (settings := _committed(project, git)) and settings.checks):
        return None
    criteria = tuple(Criterion(says=f"check {n}", run=command) for n, command in enumerate(settings.checks, 1))
    verification = verify(git, Terms(Contract(criteria=criteria), head, settings), progress=lambda step: None)
    for failed in (result for result in verification.release.results if result.verdict == "fail"):
        shown = [line for run in failed.runs for line in (f"$ {run.command}", *run.output.splitlines()[-_LAST_LINES:])]
        problem = "\n".join([f"nothing was saved, since {failed.subject} failed: {failed.reason}", *shown])
        raise RefusedError(problem, hint="make it pass, then mark the story done again")
    return verification


def _committed(project: Project, git: Git) -> Settings | None:
    """The nearest in HEAD, so that neither an edit of the file nor a new one switches the checks off."""
    start = project.path_of(project.backlog).parent if project.backlog else project.folder
    names = filter(None, (git.name_of(folder / FILE_NAME) for folder in (start, *start.parents)))
    found = (read_settings(data, name) for name in names if (data := git.file_at("HEAD", name)) is not None)
    return next(found, None)
