"""`diff`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, Json
from backlog.project import Project
from backlog.views.comparison import Totals, differences_as_markdown, show_differences
from backlog.views.terminal import paint, remark, say, say_json
from compiler.compilation import Compilation, compile_files
from grammar.errors import BacklogError
from grammar.patch import Policy
from grammar.text.wording import count, shorten
from grammar.yaml.dumping import patch_text
from runner.system.git import Git
from writer.compare.change import patch_of
from writer.compare.versions import compare


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    PATCH = "patch"


def diff(
    old: Annotated[str, typer.Argument(help="A file, a git revision, or REV:PATH.")],
    new: Annotated[str | None, typer.Argument(help="The same; the backlog as it is on disk if left out.")] = None,
    output: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="`markdown` for a pull request; `patch` to replay.")
    ] = Format.TEXT,
    policy: Annotated[
        Policy | None, typer.Option(case_sensitive=False, help="Exit 1 if more changed than this policy allows.")
    ] = None,
    file: BacklogFile = None,
    as_json: Json = False,
) -> None:
    """Say what changed in the plan: stories, totals and build order.

    Example: `backlogc diff main HEAD --policy writeback`
    """
    file = file or next((Path(side) for side in (new, old) if side and Path(side).is_file()), None)
    before, after = _version(old, file), _version(new, file) if new else Project.find(file).compile()
    differences, totals = compare(before, after), (Totals.of(before), Totals.of(after))
    beyond = [each for each in differences if policy and not policy.allows(each.needs)]
    if as_json:
        say_json({"changes": differences, "old": totals[0], "new": totals[1], "beyond_policy": beyond})
    elif output is Format.PATCH:
        patch = patch_of(differences, f"From {old} to {new or 'the working tree'}")
        sys.stdout.buffer.write(patch_text(patch).encode())
        if unsaid := sum(not each.ops for each in differences):
            remark(f"The patch leaves out {count(unsaid, 'change')} that no operation can make.")
    elif output is Format.MARKDOWN:
        say(differences_as_markdown(differences, *totals))
    else:
        say(show_differences(differences, *totals))
    for each in beyond:
        what = " ".join(filter(None, (each.subject, each.kind, each.detail and f"({shorten(each.detail, 60)})")))
        remark(f"{paint('refused:', 'red', 'bold')} {what}: {policy} does not allow this; {each.needs} does")
    raise typer.Exit(bool(beyond))


def _version(name: str, file: Path | None) -> Compilation:
    if Path(name).is_file():
        return Project.find(name).compile()
    revision, _, path = name.partition(":")
    unknown = BacklogError(f"`{name}` is neither a file nor a git revision", hint="see: git log --oneline")
    if name.lower().endswith(".md") and not path:
        raise unknown
    git = Git.at(Path.cwd())
    if not (commit := git.commit_named(revision)):
        git.head()  # If there is no commit at all, that is the thing to say.
        raise unknown
    project = Project.find(file or (git.path_of(path) if path else None))
    paths = [path] if path else list(filter(None, map(git.name_of, project.files.values())))
    files = {each: data for each in paths if (data := git.file_at(commit, each)) is not None}
    if (path and not files) or not paths:
        hint = "give its path from the top of the repository"
        raise BacklogError(f"{revision} has no file {path or file}", hint=hint)
    return compile_files(files or {paths[0]: b""}, project.settings)
