"""Keeping a patch from hitting another story when it is applied again.

Once "Login" is removed, that name is only a part of "Login page". So it is retired, as an id is.
"""

import shlex
from collections.abc import Iterator

from grammar.errors import RefusedError
from grammar.ids import id_key
from writer.apply.draft import Draft


def outworn_names(draft: Draft) -> Iterator[str]:
    """The patch's names that now mean other stories, as the comment of retired ids lists them."""
    for name, meant in draft.names_used:
        if draft.wholly_named(name):
            if meant.origin and meant.spot and not meant.other_parts and meant not in draft.wholly_named(name):
                _refuse_reuse(name, meant.origin.title, draft)
        elif (now := draft.with_part(name)) and (meant not in now or meant.other_parts):
            yield '"{}"'.format(id_key(name).replace(".", "-"))


def _refuse_reuse(name: str, title: str, draft: Draft) -> None:
    """A whole title cannot be retired, as its story would have no name."""
    if not draft.backlog.stories.meant_by(name):
        problem = f'{name} names "{title}" here, and is also the whole title of another story in this patch'
        raise RefusedError(problem, hint=f"name the first one in full: {shlex.quote(title)}")
