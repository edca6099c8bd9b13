"""A patch to a file that is still empty, and so has no style to copy."""

from collections.abc import Sequence

from compiler.compilation import Compilation, compile_files
from compiler.markdown.escape import Caution, cell, inline
from grammar.patch import AddEpic, AnyOperation, Patch
from grammar.text.encoding import Encoding
from writer.write import Rewrite, write

# A first backlog starts as this, for the writer to copy. The seed row is taken out afterwards.
_SEED_ROW = "| S-000 | Seed | 0 | Must | - | seed | To do |\n"
_SEED = (
    "# Backlog\n\n## Summary, in build order\n\n| # | Epic | Points |\n|---|---|---|\n| {id} | {cell} | 0 |\n\n"
    "**Total: 0 pts.**\n\n## {id} — {title} (0 pts)\n\n"
    "| ID | Story | Points | Priority | Depends on | Source | Status |\n|---|---|---|---|---|---|---|\n" + _SEED_ROW
)


def write_or_begin(backlog: Compilation, patch: Patch) -> Rewrite:
    """The patch applied; to an empty file, in the standard layout."""
    start = seeded(backlog, patch.ops)
    rewrite = write(start, patch)
    if start is backlog:
        return rewrite
    seed_row = Encoding.named(backlog.settings.encoding).encode(_SEED_ROW)
    files = {name: data.replace(seed_row, b"") for name, data in rewrite.after.files.items()}
    return Rewrite(backlog, compile_files(files, backlog.settings), rewrite.outcomes)


def seeded(backlog: Compilation, ops: Sequence[AnyOperation]) -> Compilation:
    if any(data.strip() for data in backlog.files.values()):
        return backlog
    first = next((op for op in ops if isinstance(op, AddEpic)), AddEpic(title="First steps"))
    title = inline(first.title, Caution.STRUCTURE)
    text = _SEED.format(id=first.id or "E1", title=title, cell=cell(title))
    data = Encoding.named(backlog.settings.encoding).encode(text)
    return compile_files({next(iter(backlog.files)): data}, backlog.settings)
