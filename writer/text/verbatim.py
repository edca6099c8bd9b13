"""Keeping from the formatter what it does not know, by standing other text in for it."""

import re
from collections.abc import Iterator
from itertools import count

# A footnote, an admonition or a definition, with the indented lines that it owns; or maths, or Obsidian's comment.
_FOREIGN_BLOCK = re.compile(
    r"^(?:\[\^[^\]\n]+\]:|!!! |\?\?\?\+? |=== \"|(?:\S.*\n)?: ).*(?:\n+(?: {2,}|\t)\S?.*)*"
    r"|^(\$\$|%%)(?!.*\1).*\n(?:.*\n){0,200}?.*\1$",
    re.MULTILINE,
)
# A backslash and what it escapes, and the start of an entity. The formatter would drop or resolve some of them.
_SPELT = re.compile(r"\\[!-/:-@\[-_{-~]?|&(?=#?\w+;)")
_PRIVATE_USE = 0xE000


class Verbatim:
    """`shielded` is the text to format, and `plain` the same with only its foreign blocks taken out."""

    def __init__(self, text: str) -> None:
        self._free: Iterator[str] = (char for char in map(chr, count(_PRIVATE_USE)) if char not in text)
        self._mark = next(self._free)
        self._blocks: list[str] = []
        self._stand_ins: dict[str, str] = {}
        self.plain = _FOREIGN_BLOCK.sub(self._comment_for, text)
        self.shielded = _SPELT.sub(lambda found: "".join(map(self._stand_in_for, found[0])), self.plain)

    def unshielded(self, formatted: str) -> str:
        """Each backslash is one that the formatter added, to what it took for text or for a hard break."""
        text = re.sub(r"\\(.)", lambda found: "  \n" if found[1] == "\n" else found[1], formatted, flags=re.DOTALL)
        return text.translate({ord(stand_in): char for char, stand_in in self._stand_ins.items()})

    def with_blocks(self, text: str) -> str:
        return re.sub(rf"<!--{self._mark}(\d+)-->", lambda found: self._blocks[int(found[1])], text)

    def _comment_for(self, block: re.Match[str]) -> str:
        self._blocks.append(block[0])
        return f"<!--{self._mark}{len(self._blocks) - 1}-->"

    def _stand_in_for(self, char: str) -> str:
        if char not in self._stand_ins:
            self._stand_ins[char] = next(self._free)
        return self._stand_ins[char]
