"""One name is one story: equal ids with unlike titles are two, and an edit that could mean either is refused."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.compilation import compile_files
from compiler.lint import lint
from compiler.next_work import Schedule
from grammar.errors import RefusedError
from grammar.patch import Patch, Policy
from tests.writer.helpers import compiled, op, patched, story
from writer.merge.three_way import merge
from writer.write import write

TITLES = ["Fit the east door", "Fit the west door", "Port to C++", "Port to C#", "Oil hinges", "Order 20 tiles"]
FORMS = {
    "checklist": ("", "- [ ] {}: {}\n"),
    "table": ("| ID | Story | Status |\n|---|---|---|\n", "| {} | {} | To do |\n"),
    "heading": ("", "### {}: {}\n**Status:** To do\n\n"),
}
HALL = "## Phase 1: Floor\n\n- [ ] T001 Sweep\n- [ ] T002 Lay tiles\n- [ ] T003 Grout (depends on T002)\n"
ROOF = "## Phase 1: Beams\n\n- [ ] T001 Sweep\n- [ ] T002 Saw beams\n- [ ] T003 Nail (depends on T002)\n"
PLANS = {"hall/tasks.md": HALL, "roof/tasks.md": ROOF}


def backlog_of(files):
    return compile_files({name: text.encode() for name, text in files.items()})


def edited(backlog, *ops):
    return write(backlog, Patch.model_validate({"ops": ops}), Policy.OPERATOR).after


@st.composite
def lists_that_share_ids(draw):
    """The files, and each story's id and title. No title stands twice."""
    titles, files, stories = draw(st.permutations(TITLES)), {}, []
    ids = draw(st.sampled_from([("T001", "T002"), ("US-1", "US-2"), ("1.1", "1.2")]))
    for number, place in enumerate(["Kitchen", "Porch", "Attic"][: draw(st.integers(2, 3))]):
        head, line = FORMS[
            draw(st.sampled_from(["checklist", "checklist", "table"] + ["heading"] * (ids[0] == "US-1")))
        ]
        own = list(zip(ids, titles[2 * number :], strict=False))
        file = draw(st.sampled_from(["a/tasks.md", "b/tasks.md", "b/more.md"]))
        files[file] = files.get(file, "") + f"## {place}\n\n{head}{''.join(line.format(*each) for each in own)}\n"
        stories += own
    return files, stories


@settings(max_examples=60, derandomize=True)
@given(lists_that_share_ids())
def test_an_id_of_several_stories_is_refused_with_a_name_for_each(case):
    files, stories = case
    backlog, shared = backlog_of(files), stories[0][0]
    assert sorted((each.id, each.title) for each in backlog.model.stories) == sorted(stories)
    with pytest.raises(RefusedError, match="is ambiguous") as refusal:
        edited(backlog, op("set_status", shared, status="done"))
    ticked = []
    for name in shlex.split(refusal.value.hint.partition(": ")[2].partition(";")[0])[::2]:
        after = edited(backlog, op("set_status", name, status="done"))
        (done,) = [each.title for each in after.model.stories if each.status == "done"]
        assert sum(data.count(b"[x]") + data.count(b"Done") for data in after.files.values()) == 1
        ticked.append(done)
    assert sorted(ticked) == sorted(title for identifier, title in stories if identifier == shared)


def test_lists_that_start_again_are_apart_even_where_a_title_repeats():
    backlog = backlog_of(PLANS)
    assert (len(backlog.model.stories), len(backlog.model.epics), lint(backlog)) == (6, 2, [])
    assert Schedule(backlog).next_work().stories == ("hall/T001", "hall/T002", "hall/T003")
    assert [link.target.title for link in backlog.links] == ["Lay tiles", "Saw beams"]


def test_a_dependency_follows_its_own_file_alone():
    after = edited(backlog_of(PLANS), op("renumber", "roof/T002", id="T009"))
    assert after.files == {"hall/tasks.md": HALL.encode(), "roof/tasks.md": ROOF.replace("T002", "T009").encode()}


def test_a_dependency_that_would_mean_another_story_is_refused():
    assert edited(backlog_of(PLANS), op("add_dependency", "roof/T002", on="roof/T001")).links[1].target.span.line == 3
    with pytest.raises(RefusedError, match="also names another story"):
        edited(backlog_of(PLANS), op("add_dependency", "roof/T002", on="hall/T001"))


def test_a_story_with_no_name_of_its_own_goes_by_its_place():
    text = "- [ ] Sweep\n- [ ] Sweep\n"
    assert patched(text, op("set_status", "backlog.md:2", status="done")) == "- [ ] Sweep\n- [x] Sweep\n"


@pytest.mark.parametrize("names", [("C++ bindings", "C# bindings"), ("C", "C++"), ("Under <5 kg", "Under >5 kg")])
def test_epics_that_differ_by_a_sign_are_two(names):
    text = "".join(f"## {name}\n\n- [ ] B-{number}: Wrap it\n\n" for number, name in enumerate(names, 1))
    assert story(patched(text, op("add_story", title="Ship", epic=names[1])), "B-3").epic == names[1]
    assert [epic.id for epic in compiled(text).model.epics] == list(names)


@pytest.mark.parametrize(("second", "name"), [("Epic 1: Roof", "1"), ("Epic 2: Hall", "Hall")])
def test_a_name_of_two_epics_is_refused(second, name):
    with pytest.raises(RefusedError, match="is ambiguous"):
        patched(
            f"## Epic 1: Hall\n- [ ] S-1: Sweep\n## {second}\n- [ ] S-2: Saw\n", op("add_story", title="X", epic=name)
        )


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] #40 Sweep\n- [ ] #57 Saw\n",
        "| Issue | Title | Status |\n|---|---|---|\n| #40 | Sweep | Open |\n| #57 | Saw | Open |\n",
        "| Issue ID | Title | Status |\n|---|---|---|\n| 40 | Sweep | Open |\n| 57 | Saw | Open |\n",
        "- [ ] [APP-57](https://example.com/browse/APP-57): Saw\n",
    ],
)
def test_no_issue_number_is_made_up(text):
    assert story(patched(text, op("add_story", title="Paint")), "Paint").id is None
    assert story(patched(text, op("add_story", title="Paint", id="#61")), "#61").title == "Paint"
    with pytest.raises(RefusedError, match="only the tracker"):
        patched(text, op("renumber", "Saw"))


UNNAMED = "## Now\n- [ ] Sweep\n- [ ] Oil the hinges\n- [ ] Saw beams\n\n## Next\n- [ ] Paint\n"


@pytest.mark.parametrize("theirs", ["Oil the hinges twice", "Grease everything"])
@pytest.mark.parametrize("ours", ["", "- [ ] Oil the locks\n", "- [ ] Buy a can\n"])
def test_a_story_without_an_id_that_both_sides_change_is_a_conflict(ours, theirs):
    sides = UNNAMED.replace("- [ ] Oil the hinges\n", ours), UNNAMED.replace("Oil the hinges", theirs)
    merged = merge(*map(compiled, (UNNAMED, *sides)))
    assert f"=======\n- [ ] {theirs}\n>>>>>>>" in merged.data.decode()


def test_a_tick_and_a_longer_title_merge_without_an_id():
    sides = UNNAMED.replace("[ ] Oil", "[x] Oil"), UNNAMED.replace("hinges", "hinges twice")
    assert merge(*map(compiled, (UNNAMED, *sides))).data.decode() == sides[0].replace("hinges", "hinges twice")


def test_prose_that_may_name_a_renumbered_story_is_pointed_out():
    base = "## Epic 2: Roof\n\n- [ ] 2.1 Saw\n"
    theirs = base + "- [ ] 2.2 Nail\n- [ ] 2.3 Tile (depends on 2.2)\n  Not before 2.2 is dry.\n"
    merged = merge(*map(compiled, (base, base + "- [ ] 2.2 Measure\n", theirs)))
    assert merged.notes[1:] == ['"Not before 2.2 is dry." still names 2.2; check whether it means 2.4']


def test_a_shortened_mention_follows_a_new_title():
    text = "### S-1: Saw the long beams\n**Status:** To do\n\n## Sprint 1\n\n- [ ] S-1: Saw beams\n"
    assert patched(text, op("set_title", "S-1", title="Order timber")).count("S-1: Order timber") == 2
