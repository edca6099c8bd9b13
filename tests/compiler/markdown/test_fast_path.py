"""A fast path gives what the plain one does."""

from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.markdown.blocks import read_blocks
from compiler.markdown.source import Source
from tests.strategies import books

LINES = (
    *("", "", "", " ", "Prose", "**Points:** 3  ", "# Title", "## E1 — One ##", "####### Seven", "#  Wide", "#"),
    *("- [ ] Item", "* **A-1:** Item", "+ Item <!-- c -->", "- - Deep", "-", "1. First", "2. Second", "  - Nested"),
    *("  Wrapped", "    Code", "\tTab", "---", "===", "* * *", "- | -", "a | b", "|---|---|", "| 1 | 2 |", "> Quote"),
    *("```", "<!--", "-->", "<details>", "[x]: link", "Ends in a tab\t", "- Item\x0c", "# <!-- c -->"),
)


def both_ways(data):
    source = Source("b.md", data)
    return [
        [(b.kind, b.span, b.text, b.end, b.level, b.opens) for b in read_blocks(source, fast)] for fast in (True, False)
    ]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(LINES), max_size=8))
def test_any_mix_of_lines_gives_the_same_blocks(lines):
    fast, plain = both_ways("\n".join(lines).encode())
    assert fast == plain


@given(books())
def test_generated_backlogs_give_the_same_blocks(book):
    fast, plain = both_ways(book.data)
    assert fast == plain


def test_real_backlogs_give_the_same_blocks(corpus):
    for path in corpus.glob("*.md"):
        fast, plain = both_ways(path.read_bytes())
        assert fast == plain, path.name
