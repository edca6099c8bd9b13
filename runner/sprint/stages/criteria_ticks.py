"""Ticking the boxes of the criteria that a sprint's checks covered."""

import re
from collections.abc import Collection, Mapping

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from writer.text.edit_buffer import EditBuffer

_EMPTY_BOX = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+\[( )\]")


def with_criteria_ticked(backlog: Compilation, covered: Mapping[ResolvedStory, Collection[str]]) -> Compilation:
    """One that was added to a story meanwhile stays open. So do all, if a tick would be read as something else."""
    edits = EditBuffer(backlog)
    for story, texts in covered.items():
        for span in (each.span for each in story.criteria if each.text in texts):
            if span.place != story.span.place and (box := _EMPTY_BOX.match(edits.raw(span.file, span.line))):
                edits.replace(span._replace(start=box.start(1), end=box.end(1)), "x")
    if edits.is_untouched:
        return backlog
    ticked = backlog.recompiled(edits.render()[0])
    return ticked if ticked.model == backlog.model else backlog
