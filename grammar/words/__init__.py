"""The words that backlogs use, one module a language. They are modules because those load ten times as fast as TOML.

Each value is a list of phrases between commas; case, accents and punctuation do not matter. The first phrase is
the one that backlogc writes. A language may leave keys out.
"""

from importlib import import_module

LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt", "ja", "ko", "ru", "zh")


def words_of(language: str) -> dict[str, dict[str, str]]:
    """By kind, then by name."""
    words: dict[str, dict[str, str]] = import_module(f"{__name__}.{language}").WORDS
    return words
