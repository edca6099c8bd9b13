"""YAML or JSON text to a validated model, with every error at its line.

All scalars are read as text and converted by the model, so `id: 1.10` stays `1.10`.
"""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from grammar import limits
from grammar.encoding import decode
from grammar.errors import BacklogError, did_you_mean
from grammar.patterns import pattern

KeyPath = tuple[str | int, ...]
# Text copied from a chat or a page often keeps its code fence.
_FENCED = pattern(r"(?P<above>\s*)```\w*(?P<inside>\r?\n.*\n)```\s*", re.DOTALL)
_NULLS = ("", "~", "null", "Null", "NULL")


class Written(BaseModel):
    """Something that a person or an agent writes. Keys may be in any case; an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        keys = {field.alias or name for name, field in cls.model_fields.items()}
        spelt = {}
        for key, value in data.items():
            if (known := snake_case(key)) not in keys:
                raise MisspeltError(f"unknown key `{key}`", key, keys)
            if known in spelt:
                raise ValueError(f"the key `{known}` is given twice")
            spelt[known] = value
        return {key: value for key, value in spelt.items() if value is not None or cls._keeps_null(key)}

    @classmethod
    def _keeps_null(cls, key: str) -> bool:
        """An optional key without a value is as good as absent."""
        return key in cls.model_fields and cls.model_fields[key].is_required()


class MisspeltError(ValueError):
    """Raised by a validator for a word that is not one of the choices."""

    def __init__(self, message: str, word: str, choices: Collection[str]) -> None:
        super().__init__(message)
        self.word = word
        self.hint = did_you_mean(word, choices, "use one of: " + ", ".join(sorted(choices)))


def snake_case(word: object) -> str:
    return unicodedata.normalize("NFKC", str(word)).strip().lower().replace("-", "_").replace(" ", "_")


Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Loaded(Generic[Model]):
    value: Model
    file: str
    text: str

    def line_of(self, *path: str | int) -> int:
        return _line_of(self.text, self.file, path)


def load(model: type[Model], data: bytes, file: str) -> Loaded[Model]:
    if len(data) > limits.YAML_BYTES:
        raise BacklogError(f"larger than {limits.YAML_BYTES // limits.MEGABYTE} MB", file=file, hint="split the file")
    text = decode(data, file)[0].replace("\xa0", " ").replace("\u202f", " ")
    if fenced := _FENCED.fullmatch(text):
        text = fenced["above"] + fenced["inside"]
    try:
        plain = _parse(text, file)
        return Loaded(model.model_validate({} if plain is None else plain), file, text)
    except RecursionError:
        raise BacklogError("nested too deeply, or an alias contains itself", file=file, hint="flatten it") from None
    except ValidationError as error:
        path, message, hint = explain(error)
        raise BacklogError(message, file=file, line=_line_of(text, file, path), hint=hint) from None


def explain(error: ValidationError) -> tuple[KeyPath, str, str]:
    """The path, cause and remedy of the first fault."""
    fault: ErrorDetails = error.errors()[0]
    path, cause = fault["loc"], fault.get("ctx", {}).get("error")
    key = next((part for part in reversed(path) if isinstance(part, str)), "the file")
    if isinstance(cause, MisspeltError):
        split_number = cause.word.isdigit() and "key" in str(cause)
        return (*path, cause.word), str(cause), "put quotes around a value with a comma" if split_number else cause.hint
    if fault["type"] == "missing":
        return path, f"the key `{key}` is missing", f"add `{key}:` with a value"
    if fault["input"] is None:
        return path, f"`{key}` has no value", "give it one, in quotes if it starts with #"
    if fault["type"] in ("model_type", "dict_type", "model_attributes_type"):
        return path, f"expected keys with values in {key}", "write it as `key: value`"
    if fault["type"] in ("tuple_type", "list_type"):
        return path, f"`{key}` must be a list", "write it as `[first, second]`, or one `- item` to a line"
    problem = str(cause) if cause else fault["msg"].replace("Input should", "should")
    return path, f"{key}: {problem}", "correct the value; `backlogc schema` says what is allowed"


def _parse(text: str, file: str) -> object:
    if text.lstrip().startswith("{"):
        with suppress(ValueError):  # What is not JSON may still be YAML, which also reports the line.
            return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_without_repeats)
    root = _compose(text, file)
    return None if root is None else _plain(root, file, iter(range(limits.YAML_VALUES)))


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError("repeated key")
    return mapping


def _compose(text: str, file: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        documents = [node for node in YAML(typ="safe").compose_all(text) if node.value != ""]
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None) or getattr(error, "context_mark", None)
        line = min(mark.line + 1, len(text.splitlines())) if mark else None
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        hint = "check the indentation and brackets, and put quotes around text that holds `:` or `#`"
        if line and re.match(r" *\t", text.splitlines()[line - 1]):
            problem, hint = "this line is indented with a tab", "indent with spaces"
        raise BacklogError(f"not valid YAML: {problem}", file=file, line=line, hint=hint) from None
    if len(documents) > 1:
        line = documents[1].start_mark.line + 1
        raise BacklogError("a second YAML document starts here", file=file, line=line, hint="remove the `---` above")
    return documents[0] if documents else None


def _plain(node: Any, file: str, allowance: Iterator[int]) -> object:
    if next(allowance, None) is None:
        problem = f"more than {limits.YAML_VALUES:,} values once aliases are expanded"
        raise BacklogError(problem, file=file, line=node.start_mark.line + 1, hint="use fewer aliases")
    if node.id == "scalar":
        return None if not node.style and node.value in _NULLS else node.value
    if node.id == "sequence":
        return [_plain(item, file, allowance) for item in node.value]
    mapping: dict[str, object] = {}
    for key, value in node.value:
        if key.id != "scalar" or key.value in mapping:
            problem = f"the key `{key.value}` is given twice" if key.id == "scalar" else "a key must be plain text"
            raise BacklogError(problem, file=file, line=key.start_mark.line + 1, hint="correct or remove it")
        mapping[key.value] = _plain(value, file, allowance)
    merged = mapping.pop("<<", None)
    return merged | mapping if isinstance(merged, dict) else mapping


def _line_of(text: str, file: str, path: KeyPath) -> int:
    """The line of the deepest part of the path that the text has."""
    try:
        marked = node = _compose(text, file)
    except BacklogError:
        return 1
    for step in path if node else ():
        if node.id == "sequence" and isinstance(step, int) and step < len(node.value):
            marked = node = node.value[step]
        elif node.id == "mapping":
            marked, node = _entry(node, step) or (marked, node)
    return int(marked.start_mark.line) + 1 if marked else 1


def _entry(mapping: Any, name: str | int) -> tuple[Any, Any] | None:
    """Key and value, looked for one level down as well: a validator may blame a key inside its field."""
    inner = [entry for _, value in mapping.value if value.id == "mapping" for entry in value.value]
    return next((entry for entry in (*mapping.value, *inner) if snake_case(entry[0].value) == snake_case(name)), None)
