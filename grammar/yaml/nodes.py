"""YAML or JSON text as lists, mappings and text, and the line of a value in it.

All scalars are read as text and converted by the model, so `id: 1.10` stays `1.10`.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from grammar import limits
from grammar.errors import BacklogError

KeyPath = tuple[str | int, ...]
_NULL_TAG, _TEXT_TAG = "tag:yaml.org,2002:null", "tag:yaml.org,2002:str"


def snake_case(word: object) -> str:
    """Equal for the spellings of one key."""
    return unicodedata.normalize("NFKC", str(word)).strip().lower().replace("-", "_").replace(" ", "_")


def parse(text: str, file: str) -> object:
    if text.lstrip().startswith("{"):
        with suppress(ValueError):  # What is not JSON may still be YAML, which also reports the line.
            return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_without_repeats)
    if (root := _compose(text, file)) is None:
        return None
    _check(root, file, iter(range(limits.YAML_VALUES)))
    with _faults_reported(text, file):
        return _text_constructor().construct_document(root)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError("repeated key")
    return mapping


def _text_constructor() -> Any:
    """Knowing no tag but null, it builds every other node as text, a list or a mapping."""
    from ruamel.yaml.constructor import SafeConstructor

    constructor = SafeConstructor()
    constructor.yaml_constructors = {_NULL_TAG: SafeConstructor.construct_yaml_null}
    return constructor


def _compose(text: str, file: str) -> Any:
    from ruamel.yaml import YAML

    with _faults_reported(text, file):
        documents = [node for node in YAML(typ="safe").compose_all(text) if node.value != ""]
    if len(documents) > 1:
        line = documents[1].start_mark.line + 1
        raise BacklogError("a second YAML document starts here", file=file, line=line, hint="remove the `---` above")
    return documents[0] if documents else None


@contextmanager
def _faults_reported(text: str, file: str) -> Iterator[None]:
    from ruamel.yaml.error import YAMLError

    try:
        yield
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None) or getattr(error, "context_mark", None)
        line = min(mark.line + 1, len(text.splitlines())) if mark else None
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        hint = "check the indentation and brackets, and put quotes around text that holds `:` or `#`"
        if line and re.match(r" *\t", text.splitlines()[line - 1]):
            problem, hint = "this line is indented with a tab", "indent with spaces"
        raise BacklogError(f"not valid YAML: {problem}", file=file, line=line, hint=hint) from None


def _check(node: Any, file: str, allowance: Iterator[int]) -> None:
    """What ruamel.yaml lets through: aliases that multiply without end, and a repeated key beside a merge."""
    if next(allowance, None) is None:
        problem = f"more than {limits.YAML_VALUES:,} values once aliases are expanded"
        raise BacklogError(problem, file=file, line=node.start_mark.line + 1, hint="use fewer aliases")
    if node.id == "sequence":
        for item in node.value:
            _check(item, file, allowance)
    elif node.id == "mapping":
        seen = set()
        for key, value in node.value:
            if key.id != "scalar" or key.value in seen:
                problem = f"the key `{key.value}` is given twice" if key.id == "scalar" else "a key must be plain text"
                raise BacklogError(problem, file=file, line=key.start_mark.line + 1, hint="correct or remove it")
            seen.add(key.value)
            if key.tag == _NULL_TAG:  # A column or a heading may be called `Null`.
                key.tag = _TEXT_TAG
            _check(value, file, allowance)


def line_of(text: str, file: str, path: KeyPath) -> int:
    """The line of the deepest part of the path that the text has."""
    try:
        marked = node = _compose(text, file)
    except BacklogError:
        return 1
    if node is None:
        return 1
    for step in path:
        if node.id == "sequence" and isinstance(step, int) and step < len(node.value):
            marked = node = node.value[step]
        elif node.id == "mapping":
            marked, node = _entry(node, step) or (marked, node)
    return int(marked.start_mark.line) + 1


def _entry(mapping: Any, name: str | int) -> tuple[Any, Any] | None:
    """Key and value, looked for one level down as well: a validator may blame a key inside its field."""
    inner = [entry for _, value in mapping.value if value.id == "mapping" for entry in value.value]
    return next((entry for entry in (*mapping.value, *inner) if snake_case(entry[0].value) == snake_case(name)), None)
