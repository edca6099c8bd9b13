"""Text on its way to and from the system: arguments, file names and what git prints."""

import codecs
import os
import sys

# An ASCII locale says nothing about other bytes, so those are taken for UTF-8, as contracts and settings have them.
_ENCODING = "utf-8" if codecs.lookup(sys.getfilesystemencoding()).name == "ascii" else sys.getfilesystemencoding()


def from_system(data: bytes) -> str:
    return data.decode(_ENCODING, "surrogateescape")


def to_system(text: str) -> bytes:
    try:
        return text.encode(_ENCODING, "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "surrogateescape")


def file_name(text: str) -> str:
    """As `pathlib` must be given it under this locale."""
    return os.fsdecode(to_system(text))


def printable(text: str) -> str:
    """Without the stand-ins for undecodable bytes, which JSON cannot hold."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
