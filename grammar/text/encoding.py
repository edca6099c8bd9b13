"""Bytes to text, remembering enough to write the same bytes back."""

import codecs
import re
from typing import NamedTuple

from grammar.errors import BacklogError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_OTHER_SCRIPTS = ["cp1251", "koi8_r", "cp932", "gb18030", "big5", "cp949", "euc_jp"]
_SAMPLE = 65536


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """A character that the codec lacks becomes `&#N;`, which Markdown reads as that character."""
        return self.mark + text.encode(self.codec, "xmlcharrefreplace")


def decode(data: bytes, file: str) -> tuple[str, Encoding]:
    encoding = _detect(data)
    body = data[len(encoding.mark) :]
    try:
        text = body.decode(encoding.codec)
    except UnicodeDecodeError as error:
        if encoding.mark or b"\0" not in body:
            line = body.count(b"\n", 0, error.start) + 1
            problem = f"byte 0x{body[error.start]:02x} is not valid {encoding.codec}, as the rest of the file is"
            raise BacklogError(problem, file=file, line=line, hint="save the file as UTF-8") from None
        text = "\0"
    if re.search("[\0-\x06]", text):
        raise BacklogError("this is a binary file, not text", file=file, hint="name a text file")
    return text, encoding


def _detect(data: bytes) -> Encoding:
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return Encoding(codec, mark)
    if b"\0" in data:
        even, odd = data[0:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
        # ASCII in UTF-16 puts a zero in every other byte.
        if max(even, odd) > 8 * min(even, odd) + 4:
            return Encoding("utf-16-be" if even > odd else "utf-16-le")
        return Encoding()
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    if not broken or len(text) - len(text.encode("ascii", "ignore")) >= 2 * broken:
        return Encoding()
    return Encoding(_legacy_codec(data))


def _legacy_codec(data: bytes) -> str:
    # Western text has lone accents among ASCII letters; other scripts have runs of high bytes.
    runs = re.findall(rb"[\x80-\xff]+", data)
    if sum(len(run) for run in runs if len(run) > 2) * 3 > sum(map(len, runs)):
        from charset_normalizer import from_bytes

        guess = from_bytes(data, cp_isolation=_OTHER_SCRIPTS, threshold=1.0).best()
        if guess and str(guess).encode(guess.encoding, "replace") == data:
            return guess.encoding
    return "latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", data) else "cp1252"
