"""A user's text, written so that it stays text and reads back the same."""

import re
from enum import IntEnum

from compiler.markdown.inline import PUNCTUATION, pieces, unescape
from grammar.text.code_blocks import code_lines

_HARMFUL = re.compile(rf"\\(?={PUNCTUATION}|$)|<(?=[A-Za-z/!?])|&(?=#\d)")
_OPENS_BLOCK = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=#(?![A-Za-z])|[>|=+-]|\*[\s*]*$|\* |_[\s_]*$|~~~|\[.?\](?:\s|$)))"
)
# What a reader goes by: the first character, as of "Total" or of an export's `\#`; any mark; and a dash before a tag.
_TELLING = re.compile(r"^\\.|^[^&]|[^\w\s!-~]|\\-$")
_OUTER_SPACE = re.compile(r"^[ \t]|[ \t]$")


class Caution(IntEnum):
    """How much to escape. The writer starts low, and goes up for text that does not read back."""

    STRUCTURE = 0
    PUNCTUATION = 1
    EVERYTHING = 2


def inline(text: str, caution: Caution) -> str:
    """For a place within a line. At the least caution, code spans and emphasis keep working."""
    return _OUTER_SPACE.sub(_entity, _escaped(text, caution))


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0][-1])};"


def _escaped(text: str, caution: Caution) -> str:
    if caution is Caution.STRUCTURE:
        escaped = "".join(piece if is_code else _HARMFUL.sub(r"\\\g<0>", piece) for piece, is_code in pieces(text))
        if unescape(escaped) == text:
            return escaped
    escaped = re.sub(PUNCTUATION, r"\\\g<0>", text)
    return _TELLING.sub(_entity, escaped) if caution is Caution.EVERYTHING else escaped


def line(text: str, caution: Caution) -> str:
    """For the start of a line or a list item."""
    escaped = inline(text, Caution.PUNCTUATION if text.startswith("```") and not caution else caution)
    return _OPENS_BLOCK.sub(r"\g<0>\\", escaped)


def prose(text: str, caution: Caution) -> list[str]:
    """The lines of a description. Its code is left as it is, unless nothing else reads back."""
    lines = text.splitlines()
    code = code_lines(lines) if caution < Caution.EVERYTHING else ()
    return [each if at in code else line(each, caution) for at, each in enumerate(lines)]


def short(text: str, caution: Caution = Caution.STRUCTURE) -> str:
    """For a value such as a priority, which is read without its markup."""
    return inline(text, Caution.PUNCTUATION if caution or re.search(r"[*_`\[~]", text) else Caution.STRUCTURE)


def cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")
