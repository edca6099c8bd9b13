"""The block structure of a file, flattened to one record for each line that can say something."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from compiler.markdown.fast_path import PlainLine, plain_lines_rule
from compiler.markdown.front_matter import front_matter_length
from compiler.markdown.source import Source
from compiler.markdown.tables import Table, table_rule
from grammar import limits
from grammar.errors import BacklogError
from grammar.model import Span

BlockKind = Literal["heading", "item", "text", "table", "rule", "fence", "indented", "unclosed"]
_OPAQUE_HTML = re.compile(r"<(?:!--|(?:pre|script|style)\b)", re.IGNORECASE)
_LAYOUT_HTML = re.compile(r"</?(?:details|summary|div|p|br|hr|center|a|img|section)\b.*>\s*$", re.IGNORECASE)
_FOOTER = "%% kanban:settings"
_FENCE = re.compile(r"\s*(`{3,}|~{3,}) *([^`\s]*)[^`]*")


class Block(NamedTuple):
    """`level` is a heading's level, or else how many lists the block is in. `end` is its last line."""

    kind: BlockKind
    span: Span
    text: str
    end: int
    level: int = 0
    opens: bool = True
    table: Table | None = None

    @property
    def line(self) -> int:
        return self.span.line


def read_blocks(source: Source, fast: bool = True, nests_fences: bool = False) -> list[Block]:
    """Without `fast`, every line goes through markdown-it's own rules, to the same result."""
    skipped = front_matter_length(source.spaced)
    lines = source.spaced[skipped : end_of_text(source)]
    tokens = _parser(fast).parse("\n" * skipped + "\n".join(_unnested(lines) if nests_fences else lines) + "\n")
    blocks: list[Block] = []
    opener: Token | None = None
    depth = 0
    for token in tokens:
        if token.level >= limits.NESTING and token.map:
            problem = f"lists or quotes are nested more than {limits.NESTING // 2} deep"
            raise BacklogError(problem, file=source.name, line=token.map[0] + 1, hint="flatten them")
        if token.type == "list_item_open":
            depth, opener = depth + 1, token
        elif token.type == "list_item_close":
            depth, opener = depth - 1, None
        elif token.type == "heading_open":
            opener = token
        elif token.type == "plain_lines":
            blocks += [_plain_block(line, source) for line in token.meta["lines"]]
        elif token.type == "inline":
            blocks += _lines_of(token, opener, depth, source)
            opener = None
        elif token.nesting == 0 and (block := _whole_block(token, depth, source)):
            blocks.append(block)
    return blocks


def end_of_text(source: Source) -> int:
    """The last line before the settings that must end a Kanban board."""
    return source.spaced.index(_FOOTER) if _FOOTER in source.spaced else len(source.lines)


def _unnested(lines: list[str]) -> list[str]:
    """Without the fences inside a fence of the same length, which Markdown would take for its end."""
    opened: list[str] = []
    kept = []
    for line in lines:
        fence, is_inner = _FENCE.fullmatch(line), bool(opened)
        if fence and (not opened or (fence[2] and fence[1].startswith(opened[-1]))):
            opened.append(fence[1])
        elif fence and not fence[2] and fence[1].startswith(opened[-1]):
            opened.pop()
        kept.append("" if fence and is_inner and opened else line)
    return lines if opened else kept


def _plain_block(plain: PlainLine, source: Source) -> Block:
    span = source.span(plain.line, plain.start)
    return Block(plain.kind, span, source.text(span), plain.line, plain.level, plain.opens)


def _lines_of(inline: Token, opener: Token | None, depth: int, source: Source) -> Iterator[Block]:
    first = (inline.map or [0])[0] + 1
    for line, content in enumerate(inline.content.split("\n"), first):
        content = content.strip()
        start = max(source.spaced[line - 1].rfind(content), 0)
        span = source.span(line, start, start + len(content))
        block = Block("text", span, source.text(span), line, depth, opens=line == first)
        if opener and opener.map and line == first:
            if opener.type == "list_item_open":
                block = block._replace(kind="item", end=_last_filled(source, opener.map[1]))
            elif _is_meant_as_heading(opener, inline.content):
                block = block._replace(kind="heading", level=int(opener.tag[1]), end=opener.map[1])
        yield block


def _is_meant_as_heading(opener: Token, content: str) -> bool:
    # A rule typed right under a sentence or a field underlines it by accident.
    return opener.markup != "-" or not re.search(r"\n|\*\*|\.$|^\D*:\s*\d|^\w+:", content)


def _whole_block(token: Token, depth: int, source: Source) -> Block | None:
    first, last = token.map or (0, 0)
    span, end = source.span(first + 1), _last_filled(source, last)
    if token.type == "table":
        return Block("table", span, "", end, depth, table=Table(source, token.meta["starts"], token.meta["ruler"]))
    if token.type == "html_block":
        runs_on = token.content.lstrip().startswith("<!--") and "-->" not in token.content
        return Block("unclosed", span, "comment", end, depth) if runs_on else None
    if token.type == "fence" and token.content.count("\n") > last - first - 2 and not token.level:
        return Block("unclosed", span, "code fence", end, depth)
    kinds: dict[str, BlockKind] = {"fence": "fence", "code_block": "indented", "hr": "rule"}
    return Block(kinds[token.type], span, "", end, depth) if token.type in kinds else None


def _last_filled(source: Source, line: int) -> int:
    while line > 1 and source.is_blank(line):
        line -= 1
    return line


def _html_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only comments and scripts hide what follows. `<details>` and its like take one line."""
    position = state.bMarks[start] + state.tShift[start]
    if state.src[position : position + 1] != "<":
        return False
    if _OPAQUE_HTML.match(state.src, position):
        return html_block(state, start, end, silent)
    if not _LAYOUT_HTML.match(state.src, position, state.eMarks[start]):
        return False
    if not silent:
        state.line = start + 1
    return True


@cache
def _parser(fast: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 4}).enable("table")
    parser.disable(["inline", "text_join", "normalize", "reference"])
    parser.block.ruler.at("table", table_rule, {"alt": ["paragraph"]})
    parser.block.ruler.at("html_block", _html_rule, {"alt": ["paragraph", "blockquote"]})
    if fast:
        parser.block.ruler.before("table", "plain_lines", plain_lines_rule)
    return parser
