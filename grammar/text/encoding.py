"""Bytes to text, remembering enough to write the same bytes back."""

import codecs
import re
from typing import NamedTuple

from grammar.errors import BacklogError

# Each codec that is added here makes a wrong guess likelier for the others.
GUESSED = (
    *("utf-16-le", "utf-16-be"),
    *("cp1252", "latin-1", "cp1250", "cp1254", "cp1251", "koi8-r"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# These would add a byte-order mark to a file that had none.
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""

    @classmethod
    def named(cls, codec: str | None, mark: bytes = b"") -> "Encoding":
        name = codecs.lookup(codec or "utf-8").name
        return cls(_WITHOUT_MARK.get(name, name), mark)

    def encode(self, text: str) -> bytes:
        """A character that the codec lacks becomes `&#N;`, which Markdown reads as that character."""
        return self.mark + text.encode(self.codec, "xmlcharrefreplace")


def is_codec(name: str) -> bool:
    """Python also has codecs, such as `hex` and `punycode`, in which no file of lines is saved."""
    try:
        return Encoding(name).encode("a\n").rstrip(b"\0").endswith(b"\n")
    except (LookupError, ValueError):
        return False


def decode(data: bytes, file: str, codec: str | None = None) -> tuple[str, Encoding]:
    """A byte-order mark says the encoding, else `codec` does, else it is guessed."""
    mark = next(filter(data.startswith, _MARKS), b"")
    if not (name := _MARKS.get(mark) or codec or _guess(data)):
        raise _binary(file)
    encoding, body = Encoding.named(name, mark), data.removeprefix(mark)
    try:
        text = body.decode(encoding.codec)
    except UnicodeDecodeError as error:
        if not mark and b"\0" in body:
            raise _binary(file) from None
        line = body[: error.start].decode(encoding.codec, "replace").count("\n") + 1
        problem = f"byte 0x{body[error.start]:02x} is not valid {encoding.codec}"
        if codec and not mark:
            raise BacklogError(problem, file=file, line=line, hint="correct `encoding` in backlogc.yaml") from None
        problem += ", as the rest of the file is"
        raise BacklogError(problem, file=file, line=line, hint="save the file as UTF-8") from None
    if re.search("[\0-\x06]", text):
        raise _binary(file)
    if encoding.encode(text) != data:  # Some codecs have two spellings of one character.
        problem = f"this text in {encoding.codec} could not be saved again as it is"
        raise BacklogError(problem, file=file, hint="save the file as UTF-8")
    return text, encoding


def printable(text: str) -> str:
    """Without half characters, such as the stand-ins for undecodable bytes in a file's name. JSON cannot hold those."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _guess(data: bytes) -> str | None:
    if b"\0" not in data and _is_utf_8(data):
        return "utf-8"
    import chardet  # Slow to import, and UTF-8 does without it.

    # It weighs only the start of what it is given, and lines of plain ASCII tell it nothing.
    telling = re.sub(rb"(?m)^[\t\r -~]*\n", b"", data)
    found = chardet.detect(
        telling, include_encodings=GUESSED, max_bytes=len(telling), prefer_superset=True, compat_names=False
    )
    return found["encoding"]


def _is_utf_8(data: bytes) -> bool:
    """Also with a broken byte, which is then reported. The detector would garble every other letter for its sake."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    return not broken or len(text) - len(text.encode("ascii", "ignore")) >= 2 * broken


def _binary(file: str) -> BacklogError:
    return BacklogError("this is a binary file, not text", file=file, hint="name a text file")
