"""Small mistakes that can be put into a source file."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from tree_sitter import Node

from grammar.text.wording import shorten
from runner.evidence.proof.test_source import inline_tests
from runner.system.syntax_trees import language_of, parse, text_of, walk

_OPERATORS = {
    "==": ["!="], "!=": ["=="], "===": ["!=="], "!==": ["==="],
    "is": ["is not"], "is not": ["is"], "in": ["not in"], "not in": ["in"],
    "<": [">=", "<="], "<=": [">", "<"], ">": ["<=", ">="], ">=": ["<", ">"],
    "+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"], "//": ["*"], "%": ["*"], "**": ["*"], "+=": ["-="], "-=": ["+="],
    "and": ["or"], "or": ["and"], "&&": ["||"], "||": ["&&"], "??": ["&&"], "<<": [">>"], ">>": ["<<"],
}  # fmt: skip
_OPERATIONS = {
    *("binary_operator", "boolean_operator", "comparison_operator", "augmented_assignment", "binary_expression"),
    *("augmented_assignment_expression", "assignment_statement", "compound_assignment_expr"),
}
_OPPOSITES = {"True": "False", "False": "True", "true": "false", "false": "true"}
_INTEGERS = {"integer", "number", "int_literal", "integer_literal"}
_STRINGS = {"string", "interpreted_string_literal", "string_literal"}
_HOLDS_A_VALUE = {"assignment", "variable_declarator", "const_item", "expression_list", "return_statement"}
_BRANCHES = {"if_statement", "elif_clause", "if_expression", "ternary_expression"}
_EFFECTS = {
    *("expression_statement", "raise_statement", "throw_statement", "assignment_statement", "inc_statement"),
    *("dec_statement", "break_statement", "continue_statement", "delete_statement"),
}
_COMPUTED = {"identifier", "attribute", "call", "subscript", "list", "dictionary", "list_comprehension"}
_FUNCTIONS = {
    *("function_declaration", "method_declaration", "function_item", "func_literal"),
    *("function_expression", "arrow_function", "method_definition"),
}
# Nothing in these runs.
_INERT = {"type", "type_annotation", "type_alias_declaration", "interface_declaration", "attribute_item", "ERROR"}


class Mutant(NamedTuple):
    path: str
    line: int
    change: str
    start: int
    end: int
    replacement: str

    def applied_to(self, source: bytes) -> bytes:
        return source[: self.start] + self.replacement.encode() + source[self.end :]


def mutants_of(path: str, source: bytes, lines: Set[int]) -> list[Mutant]:
    """Those that begin on these lines, counted from 1."""
    if not (language := language_of(path)):
        return []
    root = parse(source, language)
    spared = [*inline_tests(path, source.decode(errors="replace")), *(n for n in walk(root) if _is_inert(n))]
    return [
        Mutant(path, line, _described(node, replacement), node.start_byte, node.end_byte, replacement)
        for node in walk(root)
        if (line := node.start_point.row + 1) in lines
        and not any(each.start_byte <= node.start_byte < each.end_byte for each in spared)
        for replacement in _replacements(node, language)
    ]


def _replacements(node: Node, language: str) -> Iterator[str]:
    yield from _of_token(node)
    for kind in (_of_condition, _of_statement, _of_result):
        yield from kind(node, language)


def _is_inert(node: Node) -> bool:
    is_for_types = node.type == "if_statement" and "TYPE_CHECKING" in text_of(node.child_by_field_name("condition"))
    return node.is_named and (node.type in _INERT or is_for_types)


def _described(node: Node, replacement: str) -> str:
    def short(text: str) -> str:
        return shorten(" ".join(text.split()), 60)

    if replacement in ("pass", ";", "") and node.type in _EFFECTS:
        return f"`{short(text_of(node))}` removed"
    if forced := re.match(r"\((false|true) [&|]", replacement):
        replacement = forced[1]
    return f"`{short(text_of(node))}` → `{short(replacement)}`"


def _of_token(node: Node) -> Iterator[str]:
    text, parent = text_of(node), node.parent.type if node.parent else ""
    if not node.is_named and parent in _OPERATIONS:
        yield from _OPERATORS.get(node.type, ())
    elif node.type in ("true", "false") and text in _OPPOSITES:
        yield _OPPOSITES[text]
    elif node.type in _INTEGERS and text.isdecimal() and len(text) < 20:
        yield str(int(text) + 1)
    elif node.type in _STRINGS and parent in _HOLDS_A_VALUE and text[0] in "\"'" and not text.startswith(text[0] * 3):
        yield f"{text[0]}X{text[1:]}"


def _of_condition(node: Node, language: str) -> Iterator[str]:
    """One that never holds shows a branch that no test reaches, and one that always holds, the other."""
    if not (parent := node.parent) or node.type == "let_condition":
        return
    is_pythons_ternary = parent.type == "conditional_expression" and parent.named_children[1] == node
    if is_pythons_ternary or (parent.type in _BRANCHES and parent.child_by_field_name("condition") == node):
        text = text_of(node)
        # The old condition stays, since in Go what it alone uses would be an error.
        yield from ("False", "True") if language == "python" else (f"(false && ({text}))", f"(true || ({text}))")


def _of_statement(node: Node, language: str) -> Iterator[str]:
    parent = node.parent
    if node.type in _EFFECTS and _has_effect(node):
        yield "pass" if language == "python" else ";"
    elif language != "python" or not (parent and parent.parent):
        return
    elif node.type == "pass_statement" and parent.parent.type == "except_clause":
        yield "raise"
    elif parent.type == "assignment" and node.type in _COMPUTED and parent.child_by_field_name("right") == node:
        yield "None"
    elif _is_empty_function(parent.parent) and parent.type == "block" and node == parent.named_children[-1]:
        yield "return 1"


def _is_empty_function(node: Node) -> bool:
    """A stub, unless it only declares an interface."""
    if node.type != "function_definition" or not (body := node.child_by_field_name("body")) or not node.parent:
        return False
    owner = node.parent.parent
    is_interface = owner and "Protocol" in text_of(owner.child_by_field_name("superclasses"))
    is_empty = all(re.match(r"pass$|\.\.\.$|[\"'#]", text_of(each)) for each in body.named_children)
    return is_empty and not is_interface and not re.match(r"@\S*(?:overload|abstract)", text_of(node.parent))


def _has_effect(statement: Node) -> bool:
    """A docstring has none. Without a Python assignment, a test would only miss the name."""
    inner = statement.named_children[0] if statement.named_children else statement
    if statement.type != "expression_statement":
        return True
    if inner.type == "assignment":
        return not text_of(inner.child_by_field_name("left")).isidentifier()
    return inner.type.startswith(("call", "await", "augmented", "assignment", "update", "compound", "macro"))


def _of_result(node: Node, language: str) -> Iterator[str]:
    """Another value for a function to give."""
    text, parent = text_of(node), node.parent
    if node.type == "return_statement" and language == "go":
        result = _result_type(node)
        is_single = result and not result.startswith("(")
        is_zero = text in ("return nil", "return 0", 'return ""', "return false")
        # The old statement stays, or what it alone uses would be an error.
        yield f"return *new({result}); {text}" if is_single and not is_zero else f'panic("reached"); {text}'
    elif node.type == "return_statement" and node.named_children:
        nothing = "return None" if language == "python" else "return null;"
        yield "return 1" if text.rstrip(";") == nothing.rstrip(";") else nothing
    elif node.type in ("statement_block", "block") and parent and parent.type in _FUNCTIONS:
        if language == "rust":
            yield from ["{ Default::default() }"] * (len(node.named_children) > 0 and bool(_result_type(node)))
        elif all(child.type == "comment" for child in node.named_children):
            yield '{ panic("reached") }' if language == "go" else "{ return 1; }"
    elif parent and parent.type == "arrow_function" and parent.child_by_field_name("body") == node:
        yield "null"


def _result_type(node: Node) -> str:
    while node.parent and node.type not in _FUNCTIONS:
        node = node.parent
    return text_of(node.child_by_field_name("result") or node.child_by_field_name("return_type"))
