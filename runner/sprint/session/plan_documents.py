"""The specification and the design that a plan's tool keeps beside it."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.tools.globs import pattern_of
from runner.evidence.trees import Tree

_MOST_DOCUMENTS = 60


def plan_documents(stories: Sequence[ResolvedStory], backlog: Compilation, tree: Tree) -> tuple[str, ...]:
    globs = dict.fromkeys(glob for story in stories for glob in _guides(story, backlog))
    found = (name for at, glob in globs for name in filter(pattern_of(glob, re.escape(at)).fullmatch, tree.files))
    places = (place for story in stories for place in (story, *story.mentions))
    own_files = (place.span.file for place in places if place.form.reads_file and place.form.owns_section)
    return tuple(dict.fromkeys([*own_files, *found]))[:_MOST_DOCUMENTS]


def _guides(story: ResolvedStory, backlog: Compilation) -> Iterator[tuple[str, str]]:
    """Each as a folder, and a glob in it."""
    folder, name = posixpath.split(story.span.file)
    for guide in backlog.documents[story.span.file].layout.tool.guides:
        above = posixpath.dirname(folder) if guide.startswith("../") else folder
        for key, text in {"<id>": story.name, "<date>": name[:10], "<name>": name}.items():
            guide = guide.replace(key, re.sub(r"[\[\]{},]", "*", text))
        yield posixpath.join(above, ""), guide.removeprefix("../")
