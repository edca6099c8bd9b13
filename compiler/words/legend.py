"""A file's own key to its status marks, which outranks the built-in vocabulary, and to its bare numbers."""

import re
from collections.abc import Iterable, Sequence

from compiler.markdown.blocks import Block
from compiler.markdown.inline import SYMBOL, plain
from compiler.tools.tool import Tool
from compiler.words.lexicon import MARK, Lexicon, without_asides
from grammar.ids import ANY_ID, PREFIXED
from grammar.model import Status
from grammar.settings import Settings

_KEY = re.compile(rf"(\[.\](?!\()|{SYMBOL})\ufe0f?")
_DEFINITION = re.compile(r"([^\W\d][\w -]{0,30}?)\s*(?:=|→|->|:| - | — )\s*([^,;|·/]+)")
_TASK = re.compile(rf"\[.?\] |\W*{PREFIXED}")
_NEAR_AN_END = 20


def read_lexicon(files: Iterable[Sequence[Block]], settings: Settings, tool: Tool) -> Lexicon:
    lexicon = Lexicon(settings, tool)
    for blocks in files:
        _learn_legend(blocks, lexicon)
        _learn_bare_points(blocks, lexicon)
    return lexicon


def _learn_bare_points(blocks: Sequence[Block], lexicon: Lexicon) -> None:
    """From a remark near either end of the file, such as "Numbers in brackets are story points"."""
    may_be_in_story = False
    for block in (*blocks[:_NEAR_AN_END], *blocks[_NEAR_AN_END:][-_NEAR_AN_END:]):
        if block.kind == "heading":
            may_be_in_story = block is not blocks[0] and ANY_ID.search(block.text) is not None
        elif not (may_be_in_story or block.level > (block.kind == "item") or _TASK.match(block.text)):
            for found in map(lexicon.words.found_in, re.split(r"[.;] ", block.text)):
                if "term.points" in found and found.isdisjoint(("term.not", "term.time")):
                    for place in found & {"term.brackets", "term.after_id"}:
                        lexicon.bare_points[place.removeprefix("term.")].add(block.span.file)


def _learn_legend(blocks: Iterable[Block], lexicon: Lexicon) -> None:
    announced = in_legend_section = False
    for block in blocks:
        if block.kind == "heading":
            announced = in_legend_section = _announces(block.text, lexicon)
        elif block.table and len(block.table.rows) < 20:
            if announced or _announces(" ".join(block.table.header.cells), lexicon) or _is_key_table(block):
                for row in block.table.rows:
                    _learn_line(" = ".join(row.cells[:2]), lexicon, announced=True)
            announced = in_legend_section
        elif block.kind == "text" and len(block.text) < 600:
            announced = in_legend_section or _announces(block.text.partition(":")[0], lexicon)
            _learn_line(block.text, lexicon, announced)
        elif block.kind == "item" and announced:
            _learn_line(block.text, lexicon, announced)


def _announces(text: str, lexicon: Lexicon) -> bool:
    """Whether `text` is "Legend" or "Status key", and not "Key features"."""
    if len(text) >= 40 or not lexicon.has_term(text, "legend"):
        return False
    is_about_status = "field.status" in lexicon.words.found_in(text)
    return is_about_status or lexicon.is_term(text, "legend") or lexicon.has_term(text, "aside")


def _is_key_table(block: Block) -> bool:
    keys = block.table.column(0) if block.table and block.table.width == 2 else []
    return len(keys) > 1 and len(set(keys)) == len(keys) and all(_KEY.fullmatch(key.strip("`")) for key in keys)


def _learn_line(text: str, lexicon: Lexicon, announced: bool) -> None:
    parts = _KEY.split(text)
    meanings = [re.split(r"[,;|·/]", after.strip(" `*=:-–—→"))[0] for after in parts[2::2]]
    pairs = [(mark, _meaning(meaning, lexicon)) for mark, meaning in zip(parts[1::2], meanings, strict=True)]
    known = {status for _, status in pairs if status}
    if len(known) > 1 or (known and announced):
        for (mark, status), meaning in zip(pairs, meanings, strict=True):
            # A tick that the legend defines as something else must not count as done.
            if status or (lexicon.mark(mark) is Status.DONE and meaning and not lexicon.priority(meaning)):
                lexicon.learn(mark.replace("[X]", "[x]"), status or Status.UNKNOWN)
            if status:
                lexicon.legend_words.setdefault(status, _words_of(meaning))
    elif announced and not MARK.search(text):
        for word, meaning in _DEFINITION.findall(re.sub(r"^[^:=]*:(?=.*=)", "", plain(text))):
            if status := lexicon.named_status(without_asides(meaning)):
                lexicon.learn(word, status)


def _meaning(text: str, lexicon: Lexicon) -> Status | None:
    return None if re.search(r"\d", text[:20]) else lexicon.named_status(_words_of(text))


def _words_of(meaning: str) -> str:
    return re.split(r"[=:—–(.]| - ", plain(meaning))[0].strip()
