"""Markdown within a line: code spans, escapes, emphasis and links."""

import re
from collections.abc import Iterator

SYMBOL = "[\u2139\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\u2298\U0001f000-\U0001faff\ufe0f\u200d]"
PUNCTUATION = r"[!-/:-@\[-`{-~]"
STRUCK = re.compile(r"~~[^~]*~~")
_ESCAPE = re.compile(rf"\\({PUNCTUATION})|&#(\d{{1,7}});")
_TICKS = re.compile(r"\\.|`+")
_COMMENT_START = re.compile(r"(?<!\\)<!--")
_LINK_TARGET = re.compile(r"\]\([^()\s]{0,500}(?: \"[^\"]{0,200}\")?\)")
_MARKUP = re.compile(r"[*`\[\]]|~~|(?<!\w)_+|_+(?!\w)|</?[a-zA-Z][^<>]{0,200}>|&nbsp;")
_WRAPPED = re.compile(r"(\*\*|__|~~|\*|_)(?=\S)(.+?)(?<=[^\s\\])\1|\[([^\[\]]+)\]\([^()]*\)")
_FULL_WIDTH = str.maketrans("：（），％／；", ":(),%/;")


def code_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each code span, backticks included."""
    if "`" not in text:
        return []
    runs: dict[int, list[int]] = {}
    for run in reversed(list(re.finditer("`+", text))):
        runs.setdefault(len(run[0]), []).append(run.start())
    spans, position = [], 0
    while opener := _TICKS.search(text, position):
        position = opener.end()
        closers = runs.get(len(opener[0]), []) if opener[0][0] == "`" else []
        while closers and closers[-1] < position:
            closers.pop()
        if closers:
            position = closers[-1] + len(opener[0])
            spans.append((opener.start(), position))
    return spans


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """`text` in stretches, each with whether it is a code span."""
    position = 0
    for start, end in code_spans(text):
        yield text[position:start], False
        yield text[start:end], True
        position = end
    yield text[position:], False


def blank_code(text: str, filler: str = " ") -> str:
    if "`" not in text:
        return text
    return "".join(filler * len(piece) if is_code else piece for piece, is_code in pieces(text))


def blank_comments(line: str) -> str:
    if "<!--" not in line:
        return line
    outside_code, kept, position = blank_code(line), [], 0
    while (start := _COMMENT_START.search(outside_code, position)) and (end := line.find("-->", start.end())) >= 0:
        kept += [line[position : start.start()], " " * (end + 3 - start.start())]
        position = end + 3
    return "".join(kept) + line[position:]


def unescape(text: str) -> str:
    """The text that a reader sees for backslash escapes and `&#N;`. Other markup stays."""
    if "\\" not in text and "&#" not in text:
        return text
    return "".join(piece if is_code else _ESCAPE.sub(_escaped, piece) for piece, is_code in pieces(text))


def cell_text(text: str) -> str:
    return unescape(text.replace("\\|", "|"))


def mask(text: str) -> str:
    """`text` with its markup turned to spaces, so that offsets still hold."""
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    return blank_out(_MARKUP, blank_out(_LINK_TARGET, text))


def blank_out(unwanted: re.Pattern[str], text: str) -> str:
    """`text` with as many spaces in place of each match."""
    return unwanted.sub(_spaces, text)


def plain(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text
    return " ".join(unescape(mask(text)).split())


def unwrap(text: str) -> tuple[int, int]:
    """Start and end of what is left inside the emphasis or link that wraps all of `text`."""
    start, end = 0, len(text)
    while start < min(end, 12) and text[start] in "*_~[" and (match := _WRAPPED.fullmatch(text, start, end)):
        if match[1] and match[1] in match[2].strip(match[1][0]):
            break
        start, end = match.span(2 if match[1] else 3)
    return start, end


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _escaped(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    code = int(match[2])
    return chr(code) if (code == ord("\t") or 32 <= code <= 0x10FFFF) and not 0xD800 <= code <= 0xDFFF else match[0]
