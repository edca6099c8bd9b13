"""Whatever the compiler takes for a figure, a write changes only whole numbers outside the lines that it names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compiler.markdown.edits import Replace
from grammar.errors import RefusedError
from tests.strategies import cases, sample
from tests.writer.helpers import NAME, compiled, op, patched, rewritten
from writer.fix import fix
from writer.merge.three_way import merge
from writer.second_check import Side, strayed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Total: 1 pt (2/5, 40%)", "Total: 24.5 pts (10/11, 91%)"),
        ("| E1 | 9   |", "| E1 | 11 |"),
        ("合計5ポイント", "合計13ポイント"),
        ("Text", "Text\n\n---\n<!-- backlogc: retired US-1 -->"),
    ],
)
def test_whole_numbers_their_units_and_layout_may_change(before, after):
    assert strayed(Side(before.split("\n")), Side(after.split("\n"))) is None


@pytest.mark.parametrize(
    "template",
    ["1/{}/2026", "0{}/05", "10:3{}", "v1.{}", "${}", "{} €", "US-{}", "1-{}", "https://a.test/{}", "[a](b/{})"],
)
def test_a_part_of_a_token_may_not(template):
    assert strayed(Side([template.format(3)]), Side([template.format(4)])) == template.format(3)


@pytest.mark.parametrize(("after", "line"), [("a c", "b"), ("a b x c", "x"), ("b a c", "b"), ("a B c", "b")])
def test_only_a_free_line_may_go_come_move_or_be_reworded(after, line):
    assert strayed(Side(["a", "b", "c"]), Side(after.split())) == line
    free = {n for n, each in enumerate(after.split(), 1) if each not in "ac"}
    assert strayed(Side(["a", "b", "c"], {2}), Side(after.split(), free)) is None


DATED = sample("table").text.replace("**Total: 18 pts.**", "**Total: 18 pts.** Due 1/3/2026.")


@pytest.fixture
def deluded(monkeypatch):
    """A compiler that takes a part of the date for a figure."""

    def restated(figure, value):
        line = figure.claim.section.source.lines[figure.span.line - 1]
        if (at := line.find("3/2026")) >= 0:
            yield Replace(figure.span._replace(start=at, end=at + 1), "4")

    monkeypatch.setattr("writer.render.figures.restated", restated)
    monkeypatch.setattr("compiler.rules.wrong_figures.restated", restated)


def test_it_guards_a_patch(deluded):
    with pytest.raises(RefusedError, match="would also touch"):
        patched(DATED, op("set_points", "US-04", points=3))


def test_it_guards_a_fix(deluded):
    with pytest.raises(RefusedError, match="would also touch"):
        fix(compiled(DATED.replace("18 pts", "19 pts")))


def test_it_guards_the_figures_of_a_merge(request):
    ours, theirs = (patched(DATED, op("set_points", story, points=1)) for story in ("US-02", "US-03"))
    request.getfixturevalue("deluded")
    with pytest.raises(RefusedError, match="would also touch"):
        merge(*map(compiled, (DATED, ours, theirs)))


ENDINGS = (" (kick-off {done}/{count}/2026)", " (v{count}.{done})", " (day {done} of {count})", " — {count} reviewers")
SENTENCES = (
    *("Due {done}/{count}/26 at {count}:30.", "Version: {count}.{done}.{points}", "Budget: ${points}"),
    *(
        "Total tests: {count}",
        "Released: {done}/{count}",
        "Pages: {done}/{count} ({percent}%)",
        "See app.py:{done}-{count}.",
    ),
    *("New users get {points} points.", "Shown: {count} items a page", "https://example.com/{done}/{count}"),
)


@given(cases(), st.data())
def test_unrelated_numbers_survive_any_patch_and_any_fix(case, data):
    book, ops = case
    text, planted = book.text, []
    for epic, title in book.epics.items():
        cards = [card for card in book.cards if card.epic == epic]
        done = sum(card.status == "done" for card in cards)
        sums = {
            "count": len(cards),
            "done": done,
            "points": f"{book.points(epic):g}",
            "percent": 100 * done // len(cards),
        }
        ending, sentence = (data.draw(st.sampled_from(each)).format(**sums) for each in (ENDINGS, SENTENCES))
        heading = f"## {epic} — {title} ({sums['points']} pts)"
        text = text.replace(heading, f"{heading}{ending}\n\n{sentence}\n")
        planted += [ending, sentence]

    edited = rewritten(text, *ops).after
    drifted = compiled(edited.files[NAME].replace(b"**Total: ", b"**Total: 1"))
    for result in (edited, fix(drifted, unsafe=True).after):
        assert all(result.files[NAME].decode().count(each) >= planted.count(each) for each in planted)
