"""YAML or JSON text to a validated model, with every error at its line."""

import re
from collections.abc import Collection
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from grammar import limits
from grammar.errors import BacklogError, did_you_mean
from grammar.text.encoding import decode
from grammar.yaml.nodes import KeyPath, line_of, parse, snake_case

# Text copied from a chat or a page often keeps its code fence.
_FENCED = re.compile(r"(?P<above>\s*)```\w*(?P<inside>\r?\n.*\n)```\s*", re.DOTALL)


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


Model = TypeVar("Model", bound=BaseModel)


class Loaded(NamedTuple, Generic[Model]):
    value: Model
    file: str
    text: str

    def line_of(self, *path: str | int) -> int:
        return line_of(self.text, self.file, path)


def load(model: type[Model], data: bytes, file: str) -> Loaded[Model]:
    if len(data) > limits.YAML_BYTES:
        raise BacklogError(f"larger than {limits.YAML_BYTES // limits.MEGABYTE} MB", file=file, hint="split the file")
    text = decode(data, file)[0].replace("\xa0", " ").replace("\u202f", " ")
    if fenced := _FENCED.fullmatch(text):
        text = fenced["above"] + fenced["inside"]
    try:
        plain = parse(text, file)
        return Loaded(model.model_validate({} if plain is None else plain), file, text)
    except RecursionError:
        raise BacklogError("nested too deeply, or an alias contains itself", file=file, hint="flatten it") from None
    except ValidationError as error:
        path, message, hint = explain(error)
        raise BacklogError(message, file=file, line=line_of(text, file, path), hint=hint) from None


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
