"""If rendering goes wrong in any way, the check before the save refuses the result."""

import pytest

from grammar.errors import RefusedError
from tests.writer.helpers import NAME, compiled, op, patched
from writer import write

TEXT = """\
## E1 — Buying

- [ ] S-1: Cart (1 pt)
- [ ] S-2: Pay (2 pts)

Soon

## E2 — Sending

- [ ] S-3: Ship (3 pts)
"""
TICK = op("set_status", "S-1", status="done")


@pytest.mark.parametrize(
    ("edit", "right", "wrong", "problem"),
    [
        (TICK, "[x]", "[ ]", "the status of S-1 would be read as 'todo'"),
        (TICK, "(1 pt)", "(4 pts)", "the points of S-1 would be read as '4'"),
        (TICK, "Cart", "Kart", "the title of S-1 would be read as 'Kart'"),
        (TICK, "- [x] S-1: Cart (1 pt)", "Gone", "S-1 would not be read as a story"),
        (TICK, "(2 pts)", "(5 pts)", "S-2 would be read differently"),
        (TICK, "- [ ] S-3: Ship (3 pts)", "Gone", "S-3 would be read differently"),
        (TICK, "Soon", "- [ ] S-4: Soon", '"Soon" would be read as a story'),
        (op("add_epic", title="Gifts"), "fts", "lts", 'the title of epic E3 would be read as "Gilts"'),
        (op("add_epic", title="Gifts"), "## E3 — ", "", "an epic needs a story to be read as one"),
        (op("add_note", epic="E2", text="By air"), "air", "sea", "the notes of epic E2 would be read differently"),
    ],
)
def test_a_result_that_differs_from_the_draft_is_refused(monkeypatch, edit, right, wrong, problem):
    finish = write.finish

    def spoilt(*args):
        finished = finish(*args)
        return finished._replace(backlog=compiled(finished.backlog.files[NAME].decode().replace(right, wrong)))

    monkeypatch.setattr(write, "finish", spoilt)
    with pytest.raises(RefusedError, match=problem):
        patched(TEXT, edit)
