"""What changed between two versions of a backlog."""

from dataclasses import dataclass
from pathlib import Path

from backlog.operations.repository import paths_in
from backlog.project import Project
from compiler.compilation import Compilation, compile_files
from compiler.resolve.resolved import points_of
from grammar.errors import BacklogError
from grammar.model import Frozen, Number, Status
from grammar.patch import Policy
from runner.evidence.trees import Tree
from runner.sprint.session.backlog_files import backlog_in, contents, globs_of_story_files
from runner.system.git import Git
from writer.compare.difference import Difference
from writer.compare.versions import compare


class Totals(Frozen):
    stories: int
    points: Number
    done_points: Number
    build_order: tuple[str, ...]
    epics: dict[str, Number]

    @classmethod
    def of(cls, backlog: Compilation) -> "Totals":
        stories = backlog.stories.all
        return cls(
            stories=len(stories),
            points=points_of(stories),
            done_points=points_of(story for story in stories if story.status is Status.DONE),
            build_order=tuple(epic.id for epic in backlog.build_order),
            epics={epic.id: points_of(epic.stories) for epic in backlog.epics.all},
        )


@dataclass(frozen=True)
class Comparison:
    changes: list[Difference]
    old: Totals
    new: Totals
    beyond_policy: list[Difference]


def compare_versions(project: Project, old: str, new: str | None = None, policy: Policy | None = None) -> Comparison:
    """A version is a file, a git revision, or `REV:PATH`. Without `new`, it is the backlog as it is now."""
    files = (Path(side) for side in (new, old) if side and project.path_of(side).is_file())
    project = project.with_backlog(project.backlog or next(files, None))
    before, after = _version(project, old), _version(project, new) if new else project.compile()
    changes = compare(before, after)
    beyond = [each for each in changes if policy and not policy.allows(each.needs)]
    return Comparison(changes, Totals.of(before), Totals.of(after), beyond)


def _version(project: Project, name: str) -> Compilation:
    if project.path_of(name).is_file():
        return project.with_backlog(Path(name)).compile()
    revision, _, path = name.partition(":")
    unknown = BacklogError(f"`{name}` is neither a file nor a git revision", hint="see: git log --oneline")
    if name.lower().endswith(".md") and not path:
        raise unknown
    git = Git.at(project.folder)
    if not (commit := git.commit_named(revision)):
        git.head()  # If there is no commit at all, that is the thing to say.
        raise unknown
    if path and not project.backlog:
        project = project.with_backlog(git.top / path)
    paths = [path] if path else paths_in(git, project)
    files = contents(tree := Tree(git, commit), paths)
    if (path and not files) or not paths:
        hint = "give its path from the top of the repository"
        raise BacklogError(f"{revision} has no file {path or project.backlog}", hint=hint)
    settings = project.settings_in_effect
    then = compile_files(files or {paths[0]: b""}, settings)
    globs = () if path else globs_of_story_files(then)
    return backlog_in(tree, paths, globs, settings) if globs else then
