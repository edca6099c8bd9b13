from pathlib import Path

import pytest

from backlog.operations.progress import standing
from compiler.compilation import compile_files
from grammar.errors import RefusedError
from writer.merge.three_way import merge

NESTED = """\
# Backlog

Total: {} stories

## Epic 1: Models

- [ ] 1.1 Store (8 pts)
  - [x] 1.1.1 Tickets (2 pts)
  - [ ] 1.1.2 Venues (3 pts)
  - [ ] It is fast
- [ ] 1.2 Cache (1 pt)

## Epic 2: Pages

- [ ] 2.1 List (1 pt)
"""


@pytest.fixture
def nested(folder):
    return folder.write({"backlog.md": NESTED.format(3)})


def test_a_parent_still_lists_its_children_as_criteria(nested):
    assert nested.values("criteria")["1.1"] == ["1.1.1 Tickets (2 pts)", "1.1.2 Venues (3 pts)", "It is fast"]
    assert nested.values("parent") == {"1.1": None, "1.1.1": "1.1", "1.1.2": "1.1", "1.2": None, "2.1": None}


def test_progress_counts_leaves_and_no_point_twice(nested):
    total = standing(nested.project).total
    assert (total.done, total.stories, total.done_points, total.points) == (1, 4, 2, 7)
    nested.edit("set_status", "1.1", status="dropped")
    assert (standing(nested.project).total.stories, nested.next()) == (3, ["1.2"])


@pytest.mark.parametrize(("count", "is_right"), [(3, True), (4, True), (5, True), (6, False)])
def test_a_count_is_right_by_parents_or_by_leaves(folder, count, is_right):
    assert (folder.write({"backlog.md": NESTED.format(count)}).findings() == []) is is_right


def test_a_parent_comes_after_its_children(nested):
    assert (nested.next(), nested.ready()) == (["1.1.2", "1.1", "1.2"], ["1.1.2", "1.2", "2.1"])


def test_children_follow_their_parent(nested):
    nested.edit("move", "1.1", epic="2")
    nested.edit("renumber", "1.1", id="2.2")
    nested.edit("add_story", title="Seats", id="2.2.3")
    nested.edit("split", "2.2", into=[{"title": "Keep"}, {"title": "Load"}])
    assert nested.values("epic") == {"1.2": "1"} | dict.fromkeys(
        ["2.1", "2.2a", "2.2a.1", "2.2a.2", "2.2a.3", "2.2b"], "2"
    )
    nested.edit("remove", "2.2a")
    assert list(nested.values("id")) == ["1.2", "2.1", "2.2b"]


def test_a_new_story_is_no_child_of_the_last_one(folder):
    flat = folder.of_case(9).at("flat.md")
    assert flat.edit("add_story", title="Ship") == ["+- [ ] 3. Ship"]
    assert Path("flat.md").read_text().endswith("2.1 Move the cache settings\n- [ ] 3. Ship\n")
    with pytest.raises(RefusedError, match="has sub-tasks"):
        flat.edit("remove", "2")


def test_a_child_stays_with_its_parent_on_a_board(folder):
    folder.write(
        {"backlog.md": "## Doing\n\n- [ ] 1. Store\n  - [ ] 1.1 Seats\n  - [ ] 1.2 Rows\n\n## Done\n\n- [x] 2. Logo\n"}
    )
    assert folder.done("1.1") == ["-  - [ ] 1.1 Seats", "+  - [x] 1.1 Seats"]
    folder.done("1")
    assert folder.values("status") == {"2": "done", "1": "done", "1.1": "done", "1.2": "todo"}


def test_ticks_of_two_children_merge():
    base = "- [ ] 1. Store\n  - [ ] 1.1 Seats\n  - [ ] 1.2 Rows\n- [ ] 2. Logo\n"
    sides = (base, base.replace("[ ] 1.1", "[x] 1.1"), base.replace("[ ] 1.2", "[x] 1.2"))
    merged = merge(*(compile_files({"tasks.md": side.encode()}) for side in sides))
    assert (merged.data.decode(), merged.conflicts) == (base.replace("  - [ ]", "  - [x]"), [])


STEPS = """\
### Task 1: Store

- [x] **Step 1: Write the page**

```markdown
```sh
make
```
### Task 9: Only an example
```

- [ ] **Step 2: Commit**

### Task E2: Expire

No steps yet.
"""


def test_steps_give_a_status_through_nested_fences(folder):
    plan = folder.write({"docs/plans/2026-01-05-cache.md": STEPS})
    assert plan.values("status") == {"1": "wip", "E2": None}
    assert plan.done("1") == ["-- [ ] **Step 2: Commit**", "+- [x] **Step 2: Commit**"]
    assert plan.done("2026-01-05-cache/Task E2") == ["+**Status:** Done", "+"]


def test_where_every_box_is_a_task_no_criterion_gets_one(folder):
    plan = folder.write({".ralph/fix_plan.md": "## High\n\n- [ ] Stop the crash\n  - [ ] Find it\n"})
    plan.edit("add_criterion", "Stop the crash", text="An empty file opens")
    plan.edit("set_status", "Find it", status="blocked")
    assert Path(".ralph/fix_plan.md").read_text().count("- [ ]") == 2
    assert plan.values("parent") == {"Stop the crash": None, "Find it": "Stop the crash"}
