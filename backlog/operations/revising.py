"""A sitting of edits: each is made on the version that its author saw, and the latest can be undone."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from threading import Lock

from backlog.operations.editing import Change, Op, change, edited
from backlog.project import Project
from compiler.compilation import Compilation
from grammar.errors import RefusedError
from grammar.patch import ADDABLE_FIELDS
from writer.write import Rewrite

_MOST_UNDOABLE = 50


class StaleError(RefusedError):
    """What was seen is no longer so."""


@dataclass(frozen=True)
class Step:
    """`version` is the backlog's after it. `replaced` is what its files held before; `None` if there was none."""

    number: int
    change: Change
    version: str
    replaced: dict[str, bytes | None]


def version_of(backlog: Compilation) -> str:
    digest = sha256()
    for name, data in sorted(backlog.files.items()):
        digest.update(f"{name!a} {len(data)}\n".encode() + data)
    return digest.hexdigest()


class Sitting:
    """Several threads may share one. `steps` are those that can be undone, oldest first."""

    def __init__(self, project: Project) -> None:
        self._project, self._lock, self._numbers = project, Lock(), count(1)
        self.steps: deque[Step] = deque(maxlen=_MOST_UNDOABLE)

    def apply(self, ops: list[Op], seen: str) -> Step:
        """A table is given any column that it lacks, since the diff is shown and can be undone."""

        def patched(backlog: Compilation) -> Rewrite:
            if version_of(backlog) != seen:
                hint = "nothing was saved; look at it as it is now, and try again"
                raise StaleError("the backlog has changed since you saw it", hint=hint)
            return edited(backlog, ops, may_add=ADDABLE_FIELDS)

        with self._lock:
            step = self._save(patched)
            if step.change.changed:
                self.steps.append(step)
            return step

    def undo(self, number: int) -> Step:
        """Puts the very bytes back, so it is refused once anything else has changed the backlog."""

        def restored(backlog: Compilation) -> Rewrite:
            if not self.steps or self.steps[-1].number != number:
                raise StaleError("that is not the latest change", hint="see under Changes which one is")
            step = self.steps[-1]
            if version_of(backlog) != step.version:
                hint = "to undo it now would lose that edit too; change it back by hand"
                raise StaleError("something else has changed the backlog since", hint=hint)
            files = {name: data for name, data in (backlog.files | step.replaced).items() if data is not None}
            return Rewrite(backlog, backlog.recompiled(files), step.change.outcomes)

        with self._lock:
            reversal = self._save(restored)
            self.steps.pop()
            return reversal

    def _save(self, rewriter: Callable[[Compilation], Rewrite]) -> Step:
        rewrite = change(self._project.anew(), rewriter, save=True)
        before = rewrite.before.files
        replaced = {name: before.get(name) for name in rewrite.changed_files}
        return Step(next(self._numbers), Change.of(rewrite, saving=True), version_of(rewrite.after), replaced)
