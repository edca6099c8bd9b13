"""A new story goes with the open work."""

import pytest

from tests.compiler.samples import stories
from tests.writer.helpers import op, patched, story

CLOSED = ["Done", "Completed", "Archive", "Archived items", "Completed in May", "✅ Finished", "Erledigt", "Archiv"]
ADD = op("add_story", title="Water")


@pytest.mark.parametrize("closed", [*CLOSED, "Sprint 1 (done)"])
@pytest.mark.parametrize("opening", ["## To do\n\n", "## Beds\n\n", ""])
def test_it_follows_the_open_work(opening, closed):
    text = "# Backlog\n\n" + opening + "- [ ] Sow\n{}\n## " + closed + "\n\n- [x] Dig\n"
    assert patched(text.format(""), ADD) == text.format("- [ ] Water\n")


@pytest.mark.parametrize("closed", CLOSED)
@pytest.mark.parametrize("opening", ["## To do\n\n", "## Backlog\n\n", ""])
def test_without_open_work_it_goes_above_the_finished(opening, closed):
    text = "# Garden\n\n" + opening + "{}## " + closed + "\n\n- [x] Dig\n"
    assert patched(text.format(""), ADD) == text.format("- [ ] Water\n\n")


def test_within_an_epic_it_goes_above_what_is_done():
    text = "## Epic 1: Beds\n\n{}### Completed\n\n- [x] G-1 Dig\n"
    assert patched(text.format(""), ADD) == text.format("- [ ] G-2 Water\n\n")


def test_a_finished_epic_takes_a_story_that_names_it():
    text = "## Epic 1: Beds\n\n- [ ] G-1 Sow\n\n## Epic 2: Pond (done)\n\n- [x] G-2 Dig\n"
    assert story(patched(text, ADD), "G-3").epic == "1"
    assert patched(text, ADD | {"epic": "2"}) == text + "- [ ] G-3 Water\n"


def test_an_archive_is_no_live_work_and_a_feature_of_that_name_is():
    text = "## Archive search\n\n- [ ] Index\n\n## Archive\n\n- [x] Dig\n- [ ] Pond\n"
    assert stories(text, "status") == [("todo",), ("done",), ("parked",)]


def test_a_board_without_a_column_for_it_takes_it_above_the_others():
    text = "# Garden\n\n{}## Doing\n\n- [ ] Sow\n\n## Done\n\n- [x] Dig\n"
    assert patched(text.format(""), ADD) == text.format("- [ ] Water\n\n")


def test_a_new_epic_goes_above_the_finished_work():
    text = "## Beds\n\n- [ ] Sow\n\n{}## Completed in May\n\n- [x] Dig\n"
    after = patched(text.format(""), op("add_epic", title="Pond"), ADD | {"epic": "Pond"})
    assert after == text.format("## Pond\n\n- [ ] Water\n\n")
