"""What a comparison calls each change, and the policy that it needs."""

import pytest

from tests.writer.helpers import compiled, patched
from writer.compare.versions import compare

BEFORE = """\
# Shop

We start in May. **Total: 3 pts**

## E1 — Buying

### S-1: Cart

**Points:** 1 | **Owner:** payments

**Acceptance criteria:**
- It fills
- It empties

**Note:** Ask legal.

### S-2: Pay

**Points:** 2

## Sprint 1

- [ ] S-1: Cart

## E2 — Sending

<!-- backlogc: retired S-9 -->
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("- It empties\n", "", [("criterion removed", "S-1", "operator")]),
        ("- It empties\n", "- It empties\n- It lasts\n", [("criterion added", "S-1", "refine")]),
        ("in May", "in June", [("text changed", "", "operator")]),
        ("# Shop\n", "# Shop\n\nA new line.\n", []),
        ("payments", "sales", [("reassigned", "S-1", "operator")]),
        ("<!-- backlogc: retired S-9 -->\n", "", [("text changed", "", "operator")]),
        ("- [ ] S-1: Cart", "- [x] S-1: Cart", []),
        ("S-2: Pay", "S-2: Check out", [("retitled", "S-2", "operator")]),
        ("S-2: Pay", "S-7: Pay", [("renumbered", "S-7", "operator")]),
    ],
)
def test_each_change_is_named(old, new, expected):
    found = compare(compiled(BEFORE), compiled(BEFORE.replace(old, new)))
    assert [(each.kind, each.subject, each.needs) for each in found] == expected


def test_stories_without_ids_are_not_taken_for_each_other():
    found = compare(compiled("- [ ] Cart\n- [ ] Pay\n"), compiled("- [ ] Cart\n- [ ] Ship\n"))
    assert [(each.kind, each.subject) for each in found] == [("added", "Ship"), ("removed", "Pay")]


@pytest.mark.parametrize("order", ["2134", "4321", "1342", "3124"])
def test_a_new_order_of_stories_replays(order):
    old, new = ("".join(f"- [ ] S-{n}: Story {n}\n" for n in numbers) for numbers in ("1234", order))
    assert patched(old, *(op.model_dump() for each in compare(compiled(old), compiled(new)) for op in each.ops)) == new
