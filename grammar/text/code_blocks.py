"""Which lines of a person's text are Markdown's blocks of code, in which every space counts."""

import re
from collections.abc import Sequence

_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")


def code_lines(lines: Sequence[str]) -> set[int]:
    """Their indexes. A fence that is never closed opens nothing."""
    code: set[int] = set()
    for at, line in enumerate(lines):
        if at in code:
            continue
        if fence := _FENCE.match(line):
            closer = re.compile(rf" {{0,3}}{fence[0]}{fence[0][0]}*\s*")
            end = next((end for end in range(at + 1, len(lines)) if closer.fullmatch(lines[end])), -1)
            code.update(range(at, end + 1))
        elif line.startswith("    ") and at and (at - 1 in code or not lines[at - 1]):
            code.add(at)
    return code
