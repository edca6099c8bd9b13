"""The schema that an agent's report must fit, and reading one."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import TaggedUnionSchema

from grammar import limits
from grammar.execution.reports import Question
from grammar.yaml import loading
from grammar.yaml.field_types import UNFIT
from runner.evidence.hollow import is_placeholder

Report = TypeVar("Report", bound=BaseModel)
_PROSE = {"document", "summary", "title", "instructions", "cause", "symptom", "reproduction", "question", "says"}


class BadReportError(Exception):
    """Says what the retry should do differently."""


class Citation(NamedTuple):
    """Lines of a file, as a report names them: `path:line` or `path:first-last`."""

    path: str
    first: int
    last: int

    @classmethod
    def of(cls, text: str) -> "Citation | None":
        found = re.fullmatch(r"(.+):(\d{1,9})(?:[-–](\d{1,9}))?", text)
        return cls(found[1], int(found[2]), int(found[3] or found[2])) if found else None

    def is_within(self, lines: int) -> bool:
        return 1 <= self.first <= self.last <= lines


class _PlainSchema(GenerateJsonSchema):
    """Without OpenAPI's `discriminator`, for which Claude Code refuses a schema."""

    def tagged_union_schema(self, schema: TaggedUnionSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().tagged_union_schema(schema).items() if key != "discriminator"}


def report_schema(model: type[BaseModel]) -> dict[str, Any]:
    """A stage's report, or a blocker in its place. The keys that the report needs are checked afterwards."""
    schema = model.model_json_schema(schema_generator=_PlainSchema)
    needed = ", ".join(schema.pop("required", []))
    schema["properties"]["blocker"] = Question.model_json_schema()
    return schema | {"description": f"Either a report, which needs {needed}, or only `blocker`."}


def refuse_oversized(data: bytes) -> None:
    if len(data) > limits.REPORT_BYTES:
        raise BadReportError(f"the report is larger than {limits.REPORT_BYTES // limits.MEGABYTE} MB")


def read_report(model: type[Report], data: bytes | None) -> Report | Question:
    if not data or not data.strip():
        raise BadReportError("no report was handed in")
    refuse_oversized(data)
    try:
        plain = _cleaned(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise BadReportError(f"the report is not JSON: {error}") from None
    if not isinstance(plain, dict):
        raise BadReportError("the report must be a JSON object")
    plain.pop("usage", None)
    blocker = plain.pop("blocker", None)
    try:
        report = Question.model_validate(blocker) if blocker else model.model_validate(plain)
    except ValidationError as error:
        path, message, hint = loading.explain(error)
        place = ".".join(map(str, path)) or "its top"
        raise BadReportError(f"the report is invalid at {place}: {message} ({hint})") from None
    if key := next(_unfilled(blocker or plain), None):
        raise BadReportError(f"the report's `{key}` is empty or a placeholder")
    return report


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_cleaned(inner) for inner in value]
    return UNFIT.sub("", value) if isinstance(value, str) else value


def _unfilled(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _unfilled(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _unfilled(inner, key)
    elif isinstance(value, str) and key in _PROSE and _says_nothing(value, is_title=key == "title"):
        yield key


def _says_nothing(text: str, is_title: bool) -> bool:
    """Headings and bullets are a template's frame. But `#12 is fixed` is a fine title."""
    if is_title and text.startswith("#"):
        return False
    lines = [line.lstrip("-*> ") for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return all(not line or is_placeholder(line) for line in lines)
