"""A sprint's backlog as a commit has it, and the documents that belong to its plan."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from compiler.compilation import Compilation, compile_files
from compiler.resolve.resolved import ResolvedStory
from compiler.tools.globs import pattern_of
from compiler.tools.tool import STORY_FILES
from grammar.settings import Settings
from runner.evidence.trees import Tree
from runner.system.globs import matches

_MOST_DOCUMENTS = 60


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


def plan_documents(stories: Sequence[ResolvedStory], backlog: Compilation, tree: Tree) -> tuple[str, ...]:
    """The specification and the design that the plan's tool keeps beside it."""
    globs = dict.fromkeys(glob for story in stories for glob in _guides(story, backlog))
    found = (name for at, glob in globs for name in filter(pattern_of(glob, re.escape(at)).fullmatch, tree.files))
    places = (
        place.span.file
        for story in stories
        for place in (story, *story.mentions)
        if place.form.reads_file and place.form.owns_section
    )
    return tuple(dict.fromkeys([*places, *found]))[:_MOST_DOCUMENTS]


def _guides(story: ResolvedStory, backlog: Compilation) -> Iterator[tuple[str, str]]:
    """Each as a folder, and a glob in it."""
    folder, name = posixpath.split(story.span.file)
    for guide in backlog.documents[story.span.file].layout.tool.guides:
        above = posixpath.dirname(folder) if guide.startswith("../") else folder
        for key, text in {"<id>": story.name, "<date>": name[:10], "<name>": name}.items():
            guide = guide.replace(key, re.sub(r"[\[\]{},]", "*", text))
        yield posixpath.join(above, ""), guide.removeprefix("../")
