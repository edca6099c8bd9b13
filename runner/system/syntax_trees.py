"""Source code as tree-sitter's syntax trees."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath

from tree_sitter import Language, Node, Parser

_SUFFIXES = {
    "python": (".py",),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "typescript": (".ts", ".mts", ".cts"),
    "tsx": (".tsx",),
    "go": (".go",),
    "rust": (".rs",),
}


def language_of(path: str) -> str | None:
    suffix = PurePosixPath(path).suffix
    return next((language for language, suffixes in _SUFFIXES.items() if suffix in suffixes), None)


def parse(source: bytes, language: str) -> Node:
    return _parser(language).parse(source).root_node


def walk(root: Node) -> Iterator[Node]:
    """In the order of the text. Not recursive, since a long expression nests deeply."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


@cache
def _parser(language: str) -> Parser:
    if language in ("typescript", "tsx"):
        return Parser(Language(getattr(import_module("tree_sitter_typescript"), f"language_{language}")()))
    return Parser(Language(import_module(f"tree_sitter_{language}").language()))
