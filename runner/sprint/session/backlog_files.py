"""A sprint's backlog as a commit has it."""

import posixpath
from collections.abc import Collection, Sequence

from compiler.compilation import Compilation, compile_files
from compiler.tools.tool import STORY_FILES
from grammar.settings import Settings
from runner.evidence.trees import Tree
from runner.system.globs import matches


def contents(tree: Tree, names: Sequence[str]) -> dict[str, bytes]:
    """Of those that are there."""
    return tree.git.contents({name: tree.files[name].blob for name in names if name in tree.files})


def backlog_in(tree: Tree, names: Sequence[str], globs: Collection[str], settings: Settings) -> Compilation:
    """The files of `names` that are there, and the files of stories that have come under the `globs` since."""
    others = sorted({name for name in tree.files if matches(name, globs)}.difference(names)) if globs else []
    backlog = compile_files(contents(tree, [*names, *others]), settings)
    strangers = {name for name in others if backlog.documents[name].layout.files.holds != STORY_FILES}
    own = {name: data for name, data in backlog.files.items() if name not in strangers}
    return backlog.recompiled(own) if strangers else backlog


def globs_of_story_files(backlog: Compilation) -> tuple[str, ...]:
    """Where each story is a file, files come and go."""
    files = (name for name, document in backlog.documents.items() if document.layout.files.holds == STORY_FILES)
    return tuple(dict.fromkeys(posixpath.join(posixpath.dirname(name), "*.md") for name in files))
