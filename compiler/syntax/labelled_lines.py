"""Lines of the form `**Label:** value`, several of which may share a line."""

import re
from typing import NamedTuple

from compiler.markdown.blocks import Block
from compiler.markdown.inline import SYMBOL, unwrap
from compiler.syntax.line_ends import start_of_tail
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon, remembered
from grammar.fields import LONG_ROLES

_NAME = r"[^\W\d_][^:：*|·•`\[\]\\]{0,48}?"
_LABEL = re.compile(
    rf"(?:{SYMBOL} ?){{0,3}}(?:(?P<open>\*\*|__|\*|_)(?:{SYMBOL} ?){{0,3}})?(?P<name>{_NAME})"
    r"(?:(?P<early>(?P=open))? ?[:：](?!//)(?P<late>(?P=open))?|\.?(?P<bare>(?P=open)))\s*"
)
_PROSE = (*LONG_ROLES, "story")
_BETWEEN = re.compile(r"\s*[|·•,;—–]\s*|\s+-\s+|\s+(?=\*\*)|\s*<br ?/?>\s*")


class Labelled(NamedTuple):
    name: str
    role: str | None
    is_bold: bool
    slot: Slot


class _Layout(NamedTuple):
    """A labelled value by its offsets in the line: of the value, and of label and value together."""

    name: str
    role: str | None
    is_bold: bool
    text: str
    value: tuple[int, int]
    outer: tuple[int, int]


def read_labelled(block: Block, lexicon: Lexicon) -> list[Labelled]:
    part = block.span.part
    return [
        Labelled(name, role, is_bold, Slot("field", part(*value), text, part(*outer)))
        for name, role, is_bold, text, value, outer in _layouts(block.text, lexicon)
    ]


@remembered  # Most lines of fields stand in a backlog many times.
def _layouts(text: str, lexicon: Lexicon) -> list[_Layout]:
    if not (first := _label_at(text, 0, lexicon)):
        return []
    labels, ends = [first], []
    if lexicon.role(first["name"]) not in _PROSE:
        for gap in _BETWEEN.finditer(text, first.end(), 600):
            label = _label_at(text, gap.end(), lexicon) if gap.start() >= labels[-1].end() else None
            if label and not label["bare"] and (lexicon.role(label["name"]) or label["open"] or "|" in gap[0]):
                labels.append(label)
                ends.append(gap.start())
    ends.append(len(text[: start_of_tail(text)].rstrip()))
    return [_layout(text, label, end, lexicon) for label, end in zip(labels, ends, strict=True)]


def _label_at(text: str, position: int, lexicon: Lexicon) -> re.Match[str] | None:
    label = _LABEL.match(text, position)
    if not label:
        return None
    if lexicon.role(label["name"]):
        return label
    if label["bare"]:
        return label if label.end() == len(text) and not lexicon.is_sentence(text) else None
    return label if label["open"] or label["name"].count(" ") < 3 else None


def _layout(text: str, label: re.Match[str], end: int, lexicon: Lexicon) -> _Layout:
    role, start, value_end = lexicon.role(label["name"]), min(label.end(), end), end
    is_open = label["open"] and not (label["early"] or label["late"] or label["bare"])
    if is_open and (closer := text.find(label["open"], start, end)) >= 0:
        value_end = closer
    if role not in _PROSE:
        inner_start, inner_end = unwrap(text[start:value_end])
        start, value_end = start + inner_start, start + inner_end
    name, value = label["name"].strip(), text[start:value_end]
    return _Layout(name, role, bool(label["open"]), value, (start, value_end), (label.start(), end))
