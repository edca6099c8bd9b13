"""Law 7: an edit never changes how the rest of the backlog is read, and is not refused for it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.writer.helpers import NAME, compiled, op, patched, rewritten

FORMS = {
    "rows": ("| Task | Status |\n|---|---|\n", "| {title} | To do |\n"),
    "rows with ids": ("| ID | Story | Status |\n|---|---|---|\n", "| G-{n} | {title} | To do |\n"),
    "boxes": ("", "- [ ] {title}\n"),
    "plain items": ("", "- {title}\n"),
    "numbered items": ("", "{n}. {title}\n"),
    "headings": ("", "### {title}\n\nIt takes day {n}.\n\n"),
    "headings with a field": ("", "### {title}\n\n**Priority:** High\n\n"),
    "headings with ids": ("", "### G-{n}: {title}\n\n- [ ] Fetch tool {n}\n\n"),
    "paragraphs": ("", "**{title}.** It takes\nday {n}.\n\n"),
}
RIVALS = (
    "",
    "## Soil\n\n- Clay\n- Wet in March\n",
    "## Sun\n\nThe bed faces south.\n\n## Wind\n\nIt comes from the west.\n",
    "## Tools\n\n| Name | Who |\n|---|---|\n| Spade | Ann |\n| Rake | Bo |\n",
    "## Advice\n\n**Start early.** It helps.\n\n**Rest often.** That too.\n",
)
TITLES = ("Dig the bed", "Sow beans", "Water them", "Pull weeds", "Pick pods")


def facts(backlog):
    return sorted((story.title, story.status or "todo") for story in backlog.model.stories)


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25)
@given(
    st.integers(3, 5),
    st.sampled_from(RIVALS),
    st.lists(st.tuples(st.sampled_from("+-x-"), st.integers(0, 9)), max_size=5),
)
def test_7_an_edit_never_changes_the_reading(form, size, rival, steps):
    header, story = FORMS[form]
    own = "".join(story.format(n=n, title=title) for n, title in enumerate(TITLES[:size], 1))
    backlog = compiled(f"# Plan\n\n## Spring\n\n{header}{own}\n{rival}")
    expected = dict(facts(backlog))
    for number, (kind, pick) in enumerate(steps):
        title = sorted(expected)[pick % len(expected)]
        if kind == "+" or len(expected) == 1:
            edit, expected[f"Plant row {number}"] = op("add_story", title=f"Plant row {number}"), "todo"
        elif kind == "x":
            edit, expected[title] = op("set_status", title, status="done"), "done"
        else:
            edit = op("remove", title)
            del expected[title]
        backlog = compiled(rewritten(backlog.files[NAME], edit).after.files[NAME])
        assert facts(backlog) == sorted(expected.items())


def test_the_old_dialect_is_stated_only_when_it_would_be_lost():
    text = "# Plan\n\n- Dig\n- Sow\n- Water\n\n## Tools\n\n| Name | Who |\n|---|---|\n| Spade | Ann |\n| Rake | Bo |\n"
    assert "backlogc" not in patched(text, op("set_status", "Dig", status="done"))
    assert patched(text, op("remove", "Dig"), op("remove", "Sow")).endswith("\n\n<!-- backlogc: stories items -->\n")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("title", ["Testing", "Open questions", "Backlog", "Sprint review"])
def test_any_title_can_be_added_and_given_criteria(form, title):
    header, story = FORMS[form]
    own = "".join(story.format(n=n, title=each) for n, each in enumerate(TITLES, 1))
    text = patched(f"# Plan\n\n## Spring\n\n{header}{own}", op("add_story", title=title))
    if form != "rows":  # A row without an id has no place for them.
        text = patched(
            text, op("add_criterion", title, text="It grows"), op("add_criterion", TITLES[0], text="It is dug")
        )
    assert [story.title for story in compiled(text).model.stories] == [*TITLES, title]


def test_a_group_keeps_its_name_when_its_count_changes():
    rewrite = rewritten("## Garden (2)\n\n- [ ] Dig\n- [ ] Sow\n\n## Shed (1)\n\n- [ ] Paint\n", op("remove", "Sow"))
    assert [(epic.id, epic.title) for epic in rewrite.after.model.epics] == [
        ("Garden", "Garden (1)"),
        ("Shed", "Shed (1)"),
    ]
