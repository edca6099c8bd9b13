"""The tests that a file holds, read from its source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from runner.system.syntax_trees import language_of, parse, text_of, walk

SKIP = re.compile(
    r"\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\("
    r"|@(?:unittest\.)?(?:skip|expectedFailure)|\bskipTest\(|\b(?:it|test|describe)\.(?:skip|todo|only)\b"
    r"|\bx(?:it|describe|test)[( ]|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b|\bskip: true"
)
_ASSERTION = re.compile(
    r"(?i:assert|expect|should|verify|check|must|raises|warns|throw|equal|snapshot|\bfail|panic|// output:)"
    r"|\braise\b|\bexit\b|unwrap\("
    r"|\b(?:require|t)\.(?!Run|Log|Skip|Parallel|Helper|test|diagnostic|skip)\w+\(|\(t[,)](?! *=>)"
)
_TRUISM = re.compile(r"(?i)(?:assert\w*|\.ok|expect)[!( ]+(?:true|1)\s*(?:$|[;)])")
_SCRIPT_TEST = re.compile(r"x?(?:it|test|specify)(?:[A-Z]\w*)?(?:\.\w+)*(?:[(`].*)?", re.DOTALL)
_RUST_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest)\b")


@dataclass(frozen=True)
class TestSource:
    """`group` is its class or suite. `body` has no name, comments or layout, so it is the same after a move."""

    name: str
    group: str
    text: str
    body: str

    @property
    def assertions(self) -> set[str]:
        return assertions_in(self.text.split("\n", 1)[-1] if self.text.startswith("func") else self.text, self.name)


def tests_in(path: str, text: str | None) -> list[TestSource]:
    if not (text and (language := language_of(path))):
        return []
    found = ((node, _test_name(node, language)) for node in walk(parse(text.encode(), language)))
    return [_source(node, name) for node, name in found if name]


def assertions_in(text: str, name: str = "") -> set[str]:
    """The lines that can fail a test, without their layout. The test's `name` is none, whatever it says."""
    lines = (line.replace(name, "").strip() for line in text.splitlines())
    code = (line for line in lines if not re.match(r"#(?!\[)|//(?! Output)|import |from |.*\brequire\(", line))
    return {_squeezed(line) for line in code if _ASSERTION.search(line) and not _TRUISM.search(line)}


def inline_tests(path: str, text: str | None) -> list[Node]:
    """Rust keeps its tests beside the code, in items marked `#[cfg(test)]`. These are those items, with their marks."""
    if not (text and language_of(path) == "rust"):
        return []
    items = [each for each in parse(text.encode(), "rust").named_children if each.type != "attribute_item"]
    marked = ([*_attributes(item), item] for item in items)
    return [node for nodes in marked if any(_marks_a_test(each) for each in nodes[:-1]) for node in nodes]


def with_inline_tests(path: str, code: str, tests: str | None) -> bytes:
    """`code`, with the inline tests of the other version in place of its own."""
    source = code.encode()
    for node in reversed(inline_tests(path, code)):
        source = source[: node.start_byte] + source[node.end_byte :]
    return b"\n".join([source, *(text_of(node).encode() for node in inline_tests(path, tests))])


def _marks_a_test(attribute: Node) -> bool:
    return text_of(attribute) == "#[cfg(test)]" or bool(_RUST_TEST.match(text_of(attribute)))


def _test_name(node: Node, language: str) -> str | None:
    if node.type == "call_expression" and language not in ("go", "rust"):
        return _title(node) if _SCRIPT_TEST.fullmatch(text_of(node.child_by_field_name("function"))) else None
    if node.type not in ("function_definition", "function_declaration", "function_item"):
        return None
    name = text_of(node.child_by_field_name("name"))
    is_test = {
        "python": name.startswith("test") and not any(each.type == node.type for each in _ancestors(node)),
        "go": name.startswith(("Test", "Example", "Fuzz")) and name != "TestMain",
        "rust": any(_RUST_TEST.match(text_of(each)) for each in _attributes(node)),
    }
    return name if is_test.get(language) else None


def _title(call: Node) -> str | None:
    arguments = call.child_by_field_name("arguments")
    if not arguments or len(arguments.named_children) < 2:
        return None
    title = arguments.named_children[0]
    return text_of(title)[1:-1] if title.type in ("string", "template_string") else None


def _source(node: Node, name: str) -> TestSource:
    whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
    text = "\n".join(map(text_of, [*_attributes(node), whole]))
    groups = (_title(each) or text_of(each.child_by_field_name("name")) for each in _ancestors(node))
    tokens = (text_of(each) for each in walk(whole) if not each.children and "comment" not in each.type)
    return TestSource(name, "/".join(filter(None, groups)), text, _squeezed("".join(t for t in tokens if t != name)))


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _attributes(item: Node) -> list[Node]:
    found: list[Node] = []
    while (earlier := (found[0] if found else item).prev_named_sibling) and earlier.type == "attribute_item":
        found.insert(0, earlier)
    return found


def _squeezed(text: str) -> str:
    return re.sub(r"[\s'\",;]", "", text)
