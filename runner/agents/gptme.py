"""gptme, as `gptme --non-interactive`, with the tool in `gptme_tool.py`."""

import json
import os
import re
from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from grammar.execution.traces import Kind, Step, Trace
from runner.agents import failures
from runner.agents.protocol import Answer, Call, Failure, Invocation
from runner.agents.provider_errors import ProviderError
from runner.agents.streams import JsonObject, events_in, last_of, last_words, of_type, part, total, total_cost

_TOOL_FILE = Path(__file__).with_name("gptme_tool.py")
_CONVERSATION = "gptme"
_STATUS = re.compile(r"(?:Error code:|error '|HTTP) ?(\d{3})\b")
# What its shell tool denies outside quotes, with no setting to allow it.
_REFUSED = re.compile(
    r"\b(?:git (?:add (?:\.|-A|--all)(?![^\s;&|)])|commit (?:-a|--all\b)"
    r"|reset --hard|clean -[fdx]|push (?:-f|--force)(?!-))|rm -rf (?:\*|/\*?(?!\S))|chmod (?:-R )?777|pkill |killall )"
    r"|\| *(?:(?:/bin/)?(?:ba)?sh\b(?![.-])|(?:python[\d.]*|perl|ruby|node) *(?:- *)?(?:$|[;&|)]))",
    re.MULTILINE,
)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_KINDS: dict[str, Kind] = {"shell": "command", "save": "edit", "append": "edit", "patch": "edit", "read": "read"}


class GptmeAgent:
    program = "gptme"
    install = "pipx install gptme"
    keeps_trace = True
    loads_skills = False
    needs_prices = False
    seconds_to_exit = 5.0

    def skill_files(self, name: str, project: Path) -> list[Path]:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        roots = (project, project / ".gptme", config / "gptme", Path.home() / ".claude", Path.home() / ".agents")
        return [root / "skills" / name / "SKILL.md" for root in roots]

    def how_to_report(self, call: Call) -> str:
        return "Hand it in with the `report` tool, on one line"

    def refusal(self, settings: AgentSettings, command: str, project: Path) -> str | None:
        found = _REFUSED.search(_QUOTED.sub("''", command))
        return f"gptme refuses `{found[0].strip()}`; put the command in a script of the project" if found else None

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        settings = call.settings
        tools = ["read", "save", "patch"] if call.may_write else ["read"]
        if call.may_write or settings.granted:
            tools.append("shell")
        command = [
            *(settings.command or [self.program]),
            *("--non-interactive", "--output-format", "json", "--name", _CONVERSATION),
            # A stream is broken off at the first tool call, before the provider has sent its usage.
            *("--no-stream", "--tools", ",".join([*tools, str(_TOOL_FILE)])),
            *(("--model", settings.model) if settings.model else ()),
            "Do the work described above.",
        ]
        own = {"GPTME_LOGS_HOME": str(call.folder), "BACKLOGC_PROMPT": str(call.prompt)}
        # Without a title, gptme pays a model for one, and reports that call nowhere.
        workspace = json.dumps(str(call.worktree), ensure_ascii=False)
        chat = f'[chat]\nname = "{call.stage} {call.id}"\nworkspace = {workspace}\n'
        files = {call.folder / _CONVERSATION / "config.toml": chat}
        return Invocation(command, env | own, files, prompt_on_stdin=False)

    def answer(self, call: Call) -> Answer:
        events = list(events_in(call.output))
        replies = [event for event in events if event.get("role") == "assistant"]
        handed_in = last_of(events, "backlogc.report")
        trace = Trace(steps=tuple(_steps(events)))
        return Answer(
            report=json.dumps(handed_in.get("report")).encode() if handed_in else None,
            usage=_usage([part(reply, "metadata") for reply in replies]),
            failure=None if handed_in else _error(call, events) or failures.denial(trace),
            last_words=last_words(replies[-1].get("content") if replies else None, call.errors),
            trace=trace,
        )


def _steps(events: list[JsonObject]) -> list[Step]:
    steps: list[Step] = []
    for event in of_type(events, "backlogc.tool_started", "backlogc.tool_ended"):
        if tool := event.get("tool"):
            kind = _KINDS.get(tool, "other")
            steps.append(Step(kind=kind, tool=tool, subject=str(event.get("subject")), outcome="unfinished"))
        elif steps:
            steps[-1] = steps[-1].model_copy(update={"outcome": "denied" if event.get("denied") else "ran"})
    return [step for step in steps if step.tool not in ("report", "complete")]


def _usage(replies: list[JsonObject]) -> Usage:
    if not (usages := [usage for reply in replies if (usage := part(reply, "usage"))]):
        return Usage()
    return Usage(
        input_tokens=total(usages, "input_tokens"),
        output_tokens=total(usages, "output_tokens"),
        cache_read_tokens=total(usages, "cache_read_tokens"),
        cache_write_tokens=total(usages, "cache_creation_tokens"),
        usd=total_cost(replies),
    )


def _error(call: Call, events: list[JsonObject]) -> Failure | None:
    """A fatal error is the last entry of the conversation's log, and is not in the stream."""
    log = list(events_in(call.folder / _CONVERSATION / "conversation.jsonl"))
    last = log[-1] if log else {}
    failure = None
    if code := part(last, "metadata").get("error_class"):
        message = str(last.get("content")).partition("\n")[2]
        status = int(found[1]) if (found := _STATUS.search(message)) else None
        failure = ProviderError(message, str(code), status).failure("gptme", "gptme /setup")
    if events or (failure and not failure.is_agents_own):
        return failure
    return failures.not_started("gptme", call)
