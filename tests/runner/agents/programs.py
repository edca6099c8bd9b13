"""The real programs, each in an empty environment with a throwaway home, a dummy key and the mock model."""

import json
import os
import runpy
import shutil
from pathlib import Path

from tests.conftest import BIN, ROOT
from tests.runner.agents.mock_model import Read, Report, Run, Write

KINDS = ("claude", "codex", "gptme")
ACP_KINDS = ("gemini", "opencode")
MODELS = {"claude": "sonnet", "codex": "mock", "gptme": "local/mock", "gemini": "mock", "opencode": "local/mock"}
CODEX_CONFIG = """
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""
GEMINI_CONFIG = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "general": {"maxAttempts": 1}}
PRICES = {"input": 2, "output": 10, "cache_read": 0.5}


def _opencode_config(url):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"mock": {"cost": PRICES, "limit": {"context": 1_000_000, "output": 8000}}, "other": {}},
    }
    return {"provider": {"local": provider}, "model": "local/other"}


def environment(home, url):
    configs = {
        ".codex/config.toml": CODEX_CONFIG.format(url=url),
        ".gemini/settings.json": json.dumps(GEMINI_CONFIG),
        ".config/opencode/opencode.json": json.dumps(_opencode_config(url)),
    }
    for name, text in configs.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    # Codex will not unpack its helpers into a home that lies under the temporary folder.
    (home / "tmp").mkdir(exist_ok=True)
    tools = [Path(shutil.which(name)).parent for name in ("node", "git")]
    return {
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "PATH": os.pathsep.join(map(str, [os.environ["AGENT_PROGRAMS"], BIN, *tools, os.defpath])),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": "dummy",
        "GPTME_LLM_MAX_RETRIES": "1",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "dummy",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
    }


def playing(*steps):
    """The steps in turn, and then the last one for ever."""
    left = list(steps)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


class ExampleSprint:
    """Plays the example's scripted agent as a model would: every file goes through a tool of the program."""

    def __init__(self, scratch):
        self.scratch, self.steps = scratch, {}

    def __call__(self, request):
        briefs = Path(".backlogc/sprints/s1/dispatches").glob("d*/brief.json")
        brief = max(briefs, key=lambda path: int(path.parent.name[1:]))
        if brief not in self.steps:
            self.steps[brief] = self._steps(json.loads(brief.read_text()))
        step = self.steps[brief].pop(0)
        if isinstance(step, Report) and (schema := request.get("text", {}).get("format", {}).get("schema")):
            return Report(with_nulls(step.value, schema, schema.get("$defs", {})))
        return step

    def _steps(self, brief):
        script = runpy.run_path(ROOT / "examples/sprint/agent.py")
        if brief["role"] != "execute":
            report = script["STAGES"][brief["role"].removeprefix("second_").upper()](brief)
            return [Read("README.md")] * (brief["role"] == "scope") + [Report(report)]
        folder = self.scratch / brief["task"]["id"]
        script["execute"].__globals__["Path"] = folder.joinpath
        folder.mkdir()
        report = script["execute"](brief)
        files = [Write(str(path.relative_to(folder)), path.read_text()) for path in sorted(folder.rglob("*.py"))]
        return [*files, Run(brief["task"]["contract"]["criteria"][0]["run"]), Report(report)]


def with_nulls(value, schema, definitions):
    """The value as a model bound to a strict schema must give it, with every key."""
    if not isinstance(value, dict | list):
        return value
    shapes = [definitions.get(each.get("$ref", "").rpartition("/")[2], each) for each in schema.get("anyOf", [schema])]
    if isinstance(value, list):
        return [with_nulls(each, shapes[0]["items"], definitions) for each in value]
    keys = next(
        each["properties"] for each in shapes if "op" not in value or each["properties"]["op"]["enum"] == [value["op"]]
    )
    return {key: with_nulls(value.get(key), each, definitions) for key, each in keys.items()}
