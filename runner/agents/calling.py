"""Starting an agent, and reading its report."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import TaggedUnionSchema

from grammar import limits, yaml_input
from grammar.reports import Question
from runner.agents import agent_of
from runner.agents.protocol import Answer, Call
from runner.evidence.hollow import is_placeholder
from runner.git import plain_environment
from runner.processes import Ended, run_process
from runner.store import save_json
from writer import disk

Report = TypeVar("Report", bound=BaseModel)
_PROSE = {"document", "summary", "title", "instructions", "cause", "symptom", "reproduction", "question", "says"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class BadReportError(Exception):
    """Says what the retry should do differently."""


class _PlainSchema(GenerateJsonSchema):
    """Without OpenAPI's `discriminator`, for which Claude Code refuses a schema."""

    def tagged_union_schema(self, schema: TaggedUnionSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().tagged_union_schema(schema).items() if key != "discriminator"}


def launch(call: Call, committer: str) -> Ended:
    env = plain_environment() | {
        "BACKLOGC_STAGE": call.stage,
        "BACKLOGC_DISPATCH": call.id,
        "BACKLOGC_REPORT": str(call.report),
        "BACKLOGC_BRIEF": str(call.folder / "brief.json"),
        "GIT_COMMITTER_NAME": committer,
        "PWD": str(call.worktree),
    }
    start = agent_of(call.settings).invocation(call, env)
    for path, text in start.files.items():
        path.parent.mkdir(exist_ok=True)
        disk.save({path: text.encode()})
    streams = (call.output, call.errors, call.prompt if start.prompt_on_stdin else None)
    return run_process(start.command, call.worktree, start.env, call.settings.deadline, *streams, call.pid_file)


def collect(call: Call) -> Answer:
    """The answer of a call that has ended. Its trace is kept beside its stream."""
    answer = agent_of(call.settings).answer(call)
    if answer.trace:
        save_json(call.trace, answer.trace)
    return answer


def report_schema(model: type[BaseModel]) -> dict[str, Any]:
    """A stage's report, or a blocker in its place. The keys that the report needs are checked afterwards."""
    schema = model.model_json_schema(schema_generator=_PlainSchema)
    needed = ", ".join(schema.pop("required", []))
    schema["properties"]["blocker"] = Question.model_json_schema()
    return schema | {"description": f"Either a report, which needs {needed}, or only `blocker`."}


def read_report(model: type[Report], data: bytes | None) -> Report | Question:
    if not data or not data.strip():
        raise BadReportError("no report was handed in")
    if len(data) > limits.REPORT_BYTES:
        raise BadReportError(f"the report is larger than {limits.REPORT_BYTES // limits.MEGABYTE} MB")
    try:
        plain = json.loads(_SURROGATE.sub("\ufffd", json.dumps(json.loads(data), ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        raise BadReportError(f"the report is not JSON: {error}") from None
    if not isinstance(plain, dict):
        raise BadReportError("the report must be a JSON object")
    plain.pop("usage", None)
    blocker = plain.pop("blocker", None)
    try:
        report = Question.model_validate(blocker) if blocker else model.model_validate(plain)
    except ValidationError as error:
        path, message, hint = yaml_input.explain(error)
        raise BadReportError(
            f"the report is invalid at {'.'.join(map(str, path)) or 'its top'}: {message} ({hint})"
        ) from None
    for key in _unfilled(blocker or plain):
        raise BadReportError(f"the report's `{key}` is empty or a placeholder")
    return report


def _unfilled(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _unfilled(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _unfilled(inner, key)
    elif isinstance(value, str) and key in _PROSE:
        lines = [line.lstrip("-*> ") for line in value.splitlines() if line.strip() and not line.startswith("#")]
        if all(not line or is_placeholder(line) for line in lines) and not (key == "title" and value.startswith("#")):
            yield key
