"""Which family of a file holds its stories, and how a person sees and corrects that guess."""

import pytest

from compiler.compilation import compile_files
from compiler.explain import explain
from compiler.lint import lint
from grammar.errors import BacklogError
from grammar.settings import Settings


def read(text, name="backlog.md", **settings):
    return compile_files({name: text.encode()}, Settings(**settings))


def titles(text, name="backlog.md", **settings):
    return [story.title for story in read(text, name, **settings).model.stories]


def each(template, *names):
    return "".join(template.format(name=name, n=n) for n, name in enumerate(names or WORK, 1))


WORK = ["Dig", "Sow", "Water"]
NOISE = "\n## Garden\n\n" + each("- {name}\n", "Clay soil", "Faces south")
PLAIN = {
    "items": "## Spring\n\n" + each("- {name}\n"),
    "numbered items": each("{n}. {name}\n"),
    "headings": each("## {name}\n\nIt takes a day.\n\n"),
    "numbered headings": "## Spring\n\n" + each("### {n}. {name}\n\n- spade {n}\n- rake {n}\n\n"),
    "described headings": "## Spring\n\n" + each("### {name}\n\nIt takes a day.\n\n- spade {n}\n- rake {n}\n\n"),
    "headings with the same labels": each("## {name}\n\n- **Kuka:** Aino {n}\n- **Miksi:** kevät {n}\n\n"),
    "paragraphs": "## Spring\n\n" + each("**{name}.** It takes\na day.\n\n"),
    "a table of titles": "| Task | Who |\n|---|---|\n" + each("| {name} | Ann |\n"),
}


@pytest.mark.parametrize("form", PLAIN)
@pytest.mark.parametrize(
    ("name", "title", "settings", "is_backlog"),
    [
        ("TODO.md", "Garden", {}, True),
        ("garden.md", "Garden roadmap", {}, True),
        ("garden.md", "Garden", {"backlog": ["garden.md"]}, True),
        ("garden.md", "Garden", {}, False),
        ("README.md", "A todo list", {"backlog": ["garden.md"]}, False),
        ("CHANGELOG.md", "Changes", {}, False),
    ],
)
def test_what_looks_like_any_document_is_work_only_in_a_backlog(form, name, title, settings, is_backlog):
    assert titles(f"# {title}\n\n{PLAIN[form]}", name, **settings) == (WORK if is_backlog else [])


STEPS = "- [ ] Fetch tool {n}\n- [ ] Put back tool {n}\n"


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(each("### Story 1.{n}: {name}\n\n- [ ] T{n}0 Fetch it\n\n"), id="called stories, over tasks"),
        pytest.param(each("### Story 1.{n}: {name}\n\n"), id="called stories, with nothing else"),
        pytest.param(each("### G-{n}: {name}\n\n" + STEPS + "\n"), id="tickets over steps"),
        pytest.param(each("### {name}\n\n**Points:** 2\n\n" + STEPS + "\n"), id="points over steps"),
        pytest.param(each("### {name}\n\nAs a cook, I want it.\n\n" + STEPS + "\n"), id="sentences over steps"),
        pytest.param(each("### {name}\n\n**Acceptance criteria:**\n\n" + STEPS + "\n"), id="criteria"),
        pytest.param(each("### M{n}: Bed {n}\n\n- [ ] {name}\n\n"), id="short ids group boxes"),
        pytest.param(each("### Bed {n} (3 pts)\n\n- [ ] {name}\n\n"), id="a sum groups boxes"),
        pytest.param(each("### Bed {n}\n\n**Status:** Open\n\n- [ ] {name}\n\n"), id="a status groups boxes"),
        pytest.param(each("### B-{n}: Bed (3 pts)\n\n- [ ] G-{n} {name} (3 pts)\n\n"), id="of two alike, the inner"),
        pytest.param("| Nro | Tehtävä |\n|---|---|\n" + each("| T-{n} | {name} |\n"), id="unknown words"),
        pytest.param(each("- [ ] {name}\n") + "\n## Risks\n\n- [ ] Frost\n", id="an aside"),
        pytest.param("## To do\n\n- [ ] Dig\n- [ ] Sow\n\n## Done\n\n- Water\n", id="briefer under a status"),
        pytest.param("- [ ] G-1 Dig\n- [ ] G-2 Sow\n\n## Future work\n\n- H-1: Water\n", id="briefer for later"),
        pytest.param("- [ ] G-1 Dig\n- [ ] G-2 Sow\n\n## Extra\n\n- [ ] Water\n", id="boxes without ids beside"),
    ],
)
def test_structure_decides_between_families(text):
    assert titles("# Plan\n\n" + text + NOISE) == WORK


@pytest.mark.parametrize(
    "text",
    [
        "| Story |  Who |\n|---|---|\n" + each("| {name} | Ann |\n"),
        "| Task | Status |\n|---|---|\n" + each("| {name} | Open |\n"),
        each("- {name} (3 pts)\n"),
        each("- G-{n}: {name}\n"),
        each("- Story {n}: {name}\n"),
    ],
    ids=["a column of stories", "statuses", "points", "a series", "called stories"],
)
def test_what_tracks_work_counts_under_any_name(text):
    assert titles(text, "garden.md") == WORK
    assert titles(text, "README.md") == []


BOXES = "\n## Chores\n\n" + each("- [ ] Sweep path {n}\n")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("| # | Story |\n|---|---|\n" + each("| {n} | {name} |\n") + BOXES, id="numbered stories"),
        pytest.param("| ID | Task | Status |\n|---|---|---|\n" + each("| G-{n} | {name} | Open |\n") + BOXES, id="ids"),
        pytest.param(each("### G-{n}: {name}\n\n**Status:** Open\n\n- [ ] T-{n} Fetch it\n\n"), id="tickets"),
        pytest.param(each("### {name}\n\n**Criteria:**\n\n- [ ] It is {n}\n- [ ] Or {n}\n\n"), id="criteria"),
        pytest.param("- [ ] G-1 Dig\n- [ ] G-2 Sow\n\n### B-10: Water\n\n**Status:** Open\n", id="two sure ones"),
        pytest.param("- [ ] G-1 Dig\n- [ ] G-2 Sow\n\n### G-3: Water\n", id="one series"),
    ],
)
def test_what_is_sure_outranks_boxes_and_is_joined_by_its_like(text):
    assert titles("# Plan\n\n" + text) == WORK


@pytest.mark.parametrize("form", [form for form in PLAIN if "headings" in form])
def test_plain_headings_outrank_a_longer_list(form):
    assert titles(f"# Plan\n\n{PLAIN[form]}# Soil\n\n" + each("- Layer {n}\n", *"abcd")) == WORK


STORIES = "| ID | Story | Points |\n|---|---|---|\n" + each("| US-{n} | {name} | 2 |\n")


@pytest.mark.parametrize(
    "other",
    [
        "| ID | Task | Story | Status |\n|---|---|---|---|\n" + each("| T-{n} | Fetch tool {n} | US-{n} | Done |\n"),
        "| FR | Description | Story |\n|---|---|---|\n" + each("| FR-{n} | Must grow {n} | Story 1.{n} |\n"),
        "| ID | Story |\n|---|---|\n" + each("| D-{n} | US-{n} |\n"),
        each("**Sprint goal:** Grow {name}\n\n"),
    ],
    ids=["tasks of stories", "requirements traced", "ids to ids", "labels"],
)
def test_what_traces_or_labels_stories_is_none(other):
    assert titles(f"# Plan\n\n{STORIES}\n## More\n\n{other}") == WORK


def test_a_few_with_values_do_not_hide_a_long_list():
    plain = "## Spring\n\n" + each("- {name}\n") + "- Weed\n"
    assert titles("# Plan\n\n" + plain.replace("Spring\n", "Spring\n\n**Status:** Open\n")) == [*WORK, "Weed"]
    assert titles("# Plan\n\n## Autumn\n\n- [ ] Rake\n\n" + plain) == ["Rake", *WORK, "Weed"]
    assert titles("# Plan\n\n" + each("- [x] {name}\n") + "- Weed\n") == [*WORK, "Weed"]


def test_a_heading_that_repeats_is_no_story():
    assert titles("# Plan\n\n" + each("### As a cook, I want to\n\n1. {name}\n\n")) == WORK


def test_an_index_of_epics_without_stories_is_the_work():
    assert titles("| ID | Epic | Status |\n|---|---|---|\n" + each("| E{n} | {name} | Open |\n")) == WORK


RIVALS = "# Plan\n\n" + each("## Bed {name}\n\nIt is dry.\n\n- [ ] {name}\n\n")


def test_explain_gives_the_dialect_and_the_setting_that_chooses_the_runner_up(snapshot):
    said = [f"{each.read_as}: {each.why}" for each in explain(read(RIVALS))[:2]]
    assert said == snapshot
    chosen = said[1].partition("stories: [")[2].partition("]")[0]
    assert titles(RIVALS, stories=[chosen]) == [f"Bed {name}" for name in WORK]
    assert titles(f"{RIVALS}<!-- backlogc: stories {chosen} -->\n") == [f"Bed {name}" for name in WORK]


def test_where_nothing_is_found_the_hint_names_the_likeliest_family():
    (found,) = lint(read(PLAIN["items"], "garden.md"))
    assert found.hint == "if its 3 items are the stories, set `stories: [items]` in backlogc.yaml"
    assert titles(PLAIN["items"], "garden.md", stories=["items"]) == WORK


def test_work_that_goes_unread_is_reported_once():
    boxes = each("\n## Bed {n}\n\n- [ ] Weed {n}\n- [ ] Rake {n}\n")
    (found,) = lint(read(f"# Plan\n\n{STORIES}{boxes}"))
    assert "6 items are unlike the stories" in found.message
    assert len(titles(f"# Plan\n\n{STORIES}{boxes}", stories=[found.message.partition("[")[2].rstrip("]`")])) == 9


def test_a_dialect_of_no_known_form_is_an_error():
    with pytest.raises(BacklogError, match=r"backlog\.md:2: stories cannot be `bullets`"):
        read("- Dig\n<!-- backlogc: stories bullets -->\n")
