"""No part of a date, time, version, price, range of lines or link is an id, an estimate or a dependency."""

import pytest

from tests.writer.helpers import compiled

LITERALS = (
    *("1/2/2026", "2026-01-02", "02.01.2026", "2 Jan 2026", "2026年1月2日", "1:02", "v1.2", "$2", "2 €", "2%"),
    *("app.py:1-2", "L1-L2", "https://example.com/issues/2", "docs/1.2/plan.md"),
)
COUNTS = ("Jan 2", "line 2", "lines 1-2", "version 1.2", "Python 1.2", "2 weeks")
every_series = pytest.mark.parametrize("prefix", ["", "1.", "US-"])


def last_story(prefix="US-", identifier=None, points="1", waits=""):
    rows = [f"| {prefix}{n} | Step {'abc'[n]} | 1 | |" for n in range(3)]
    last = f"| {identifier or prefix + '9'} | Ship | {points} | {waits} |"
    return compiled(
        "\n".join(["| ID | Story | Points | Depends on |", "|---|---|---|---|", *rows, last])
    ).model.stories[-1]


@pytest.mark.parametrize("text", [*LITERALS, *COUNTS])
def test_it_is_no_estimate(text):
    assert last_story(points=text).points is None


@every_series
@pytest.mark.parametrize("text", [*LITERALS, *COUNTS])
def test_it_is_no_dependency(prefix, text):
    assert last_story(prefix, waits=f"{prefix}0, after {text}").depends_on == (f"{prefix}0",)


@pytest.mark.parametrize("text", LITERALS)
def test_it_is_no_id(text):
    assert last_story(identifier=text).id in (None, text)
    assert text[0] == "L" or compiled(f"- [ ] {text}: Call\n- [ ] {text}: Meet\n").model.stories[0].id is None


@pytest.mark.parametrize("word", ["to", "bis", "al", "até", "à", "fino a", "t/m", "по", "から", "부터", "至", "–"])
def test_a_range_of_dependencies_is_read_in_any_language(word):
    assert last_story(waits=f"US-0 {word} US-2").depends_on == ("US-0", "US-1", "US-2")
