"""A user's text, written so that it stays text and reads back the same."""

import re
from enum import IntEnum

from compiler.markdown.inline import PUNCTUATION, pieces, unescape

_HARMFUL = re.compile(rf"\\(?={PUNCTUATION}|$)|<(?=[A-Za-z/!?])|&(?=#\d)")
_OPENS_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>|=+-]|\*[\s*]*$|\* |_[\s_]*$|~~~|\[.?\](?:\s|$)))")
# What a reader goes by: the first letter of a word such as "Total", any mark, and a dash before a tag.
_TELLING = re.compile(r"^[^\\&]|[^\w\s!-~]|\\-$")


class Caution(IntEnum):
    """How much to escape. The writer starts low, and goes up for text that does not read back."""

    STRUCTURE = 0
    PUNCTUATION = 1
    EVERYTHING = 2


def inline(text: str, caution: Caution) -> str:
    """For a place within a line. At the least caution, code spans and emphasis keep working."""
    if caution is Caution.STRUCTURE:
        escaped = "".join(piece if is_code else _HARMFUL.sub(r"\\\g<0>", piece) for piece, is_code in pieces(text))
        if unescape(escaped) == text:
            return escaped
    escaped = re.sub(PUNCTUATION, r"\\\g<0>", text)
    return _TELLING.sub(lambda found: f"&#{ord(found[0][-1])};", escaped) if caution is Caution.EVERYTHING else escaped


def line(text: str, caution: Caution) -> str:
    """For the start of a line or a list item."""
    escaped = inline(text, Caution.PUNCTUATION if text.startswith("```") and not caution else caution)
    return _OPENS_BLOCK.sub(r"\g<0>\\", escaped)


def short(text: str) -> str:
    """For a value such as a priority, which is read without its markup."""
    return inline(text, Caution.PUNCTUATION if re.search(r"[*_`\[~]", text) else Caution.STRUCTURE)


def cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")
