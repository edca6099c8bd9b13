"""An operation says truly whether it changed anything."""

import pytest

from tests.writer.helpers import op, patched, rewritten

TEXT = """\
## E1 — Shop

**Note:** Ask first.

- [ ] S-1: Browse
- [ ] S-2: Choose
- [ ] S-3: Pay

## E2 — Delivery

- [ ] S-4: Track
"""


@pytest.mark.parametrize(
    ("operation", "changes"),
    [
        (op("move", "S-2", after="S-1"), False),
        (op("move", "S-3", after="S-1"), True),
        (op("move", "S-1", after="S-2"), True),
        (op("reorder_epics", order=["E1"]), False),
        (op("reorder_epics", order=["E2"]), True),
        (op("add_story", title="Pay", epic="E1"), False),
        (op("add_note", epic="E1", text="Ask first."), False),
        (op("add_note", epic="E1", text="Ask again."), True),
    ],
)
def test_changed_is_true_only_if_the_file_is(operation, changes):
    rewrite = rewritten(TEXT, operation)
    assert (rewrite.outcomes[0].changed, bool(rewrite.changed_files)) == (changes, changes)


def test_a_story_that_is_there_already_is_named():
    assert rewritten(TEXT, op("add_story", title="Pay", epic="E1")).outcomes[0].says == "S-3: Pay"


def test_a_note_that_is_added_travels_with_its_story_once():
    text = patched(TEXT, op("add_note", "S-1", text="Fast."), op("move", "S-1", epic="E2"))
    assert text.count("Fast.") == 1
    assert text.endswith("- [ ] S-1: Browse\n  - **Note:** Fast.\n")
