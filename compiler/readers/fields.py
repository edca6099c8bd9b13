"""Lines of the form `**Label:** value`, several of which may share a line."""

import re
from typing import NamedTuple

from compiler.blocks import Block
from compiler.inline import SYMBOL, unwrap
from compiler.lexicon import Lexicon
from compiler.slots import Slot

_NAME = r"[^\W\d_][^:：*|·•`\[\]\\]{0,48}?"
_LABEL = re.compile(
    rf"(?:{SYMBOL} ?){{0,3}}(?:(?P<open>\*\*|__|\*|_)(?:{SYMBOL} ?){{0,3}})?(?P<name>{_NAME})"
    r"(?:(?P<early>(?P=open))? ?[:：](?!//)(?P<late>(?P=open))?|\.?(?P<bare>(?P=open)))\s*"
)
_BETWEEN = re.compile(r"\s*[|·•,;—–]\s*|\s+-\s+|\s+(?=\*\*)|\s*<br ?/?>\s*")


class Field(NamedTuple):
    name: str
    role: str | None
    is_bold: bool
    slot: Slot


def read_fields(block: Block, lexicon: Lexicon) -> list[Field]:
    text = block.text
    if not (first := _label_at(text, 0, lexicon)):
        return []
    labels, ends = [first], []
    if lexicon.role(first["name"]) not in ("description", "story", "note", "criteria"):
        for gap in _BETWEEN.finditer(text, first.end(), 600):
            label = _label_at(text, gap.end(), lexicon) if gap.start() >= labels[-1].end() else None
            if label and not label["bare"] and (lexicon.role(label["name"]) or label["open"] or "|" in gap[0]):
                labels.append(label)
                ends.append(gap.start())
    ends.append(len(text.removesuffix("\\").rstrip()) if not text.endswith("\\\\") else len(text))
    return [_field(block, label, end, lexicon) for label, end in zip(labels, ends, strict=True)]


def _label_at(text: str, position: int, lexicon: Lexicon) -> re.Match[str] | None:
    label = _LABEL.match(text, position)
    if not label:
        return None
    if lexicon.role(label["name"]):
        return label
    if label["bare"]:
        return label if label.end() == len(text) and not lexicon.is_sentence(text) else None
    return label if label["open"] or label["name"].count(" ") < 3 else None


def _field(block: Block, label: re.Match[str], end: int, lexicon: Lexicon) -> Field:
    start, value_end = min(label.end(), end), end
    if label["open"] and not (label["early"] or label["late"] or label["bare"]):
        closer = block.text.find(label["open"], start, end)
        value_end = closer if closer >= 0 else end
    inner_start, inner_end = unwrap(block.text[start:value_end])
    role = lexicon.role(label["name"])
    if role not in ("description", "story", "note", "criteria"):
        start, value_end = start + inner_start, start + inner_end
    slot = Slot(
        "field", block.span.part(start, value_end), block.text[start:value_end], block.span.part(label.start(), end)
    )
    return Field(label["name"].strip(), role, bool(label["open"]), slot)
