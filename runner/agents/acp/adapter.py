"""Any program that speaks the protocol. `gemini.py` and `opencode.py` add what is known of theirs."""

import json
import re
import sys
from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from grammar.execution.traces import Outcome
from runner.agents import failures
from runner.agents.acp.orders import Orders
from runner.agents.acp.transcript import Transcript
from runner.agents.protocol import Answer, Call, Failure, Invocation
from runner.agents.provider_errors import ProviderError
from runner.agents.streams import events_in, last_words, part

# With -E and -P, none of the project's modules can stand in for one of the client's.
_CLIENT = (sys.executable, "-EPm", "runner.agents.acp.client")
_ERROR_CODES = {"-32000": "auth_error", "-32003": "usage_limit", "-32004": "overloaded"}


class AcpAgent:
    program = ""
    install = ""
    keeps_trace = True
    loads_skills = False
    needs_prices = False
    seconds_to_exit = 5.0
    seconds_to_greet = 120.0
    login = ""
    skill_roots: tuple[str, ...] = (".agents", "~/.agents")
    # The protocol leaves open whether a command that `failed` has run.
    failed_command: Outcome = "ran"

    def skill_files(self, name: str, project: Path) -> list[Path]:
        return [project / Path(root).expanduser() / "skills" / name / "SKILL.md" for root in self.skill_roots]

    def how_to_report(self, call: Call) -> str:
        return "End your final message with it, starting on a line of its own"

    def refusal(self, settings: AgentSettings, command: str, project: Path) -> str | None:
        return None

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        settings, file = call.settings, call.folder / "orders.json"
        orders = Orders(
            command=(*(settings.command or [self.program]), *self.arguments(call)),
            model=self.model_to_select(settings),
            worktree=call.worktree,
            may_write=call.may_write,
            granted=settings.granted,
            seconds_to_greet=self.seconds_to_greet,
        )
        return Invocation([*_CLIENT, str(file)], env | self.variables(call, env), {file: orders.model_dump_json()})

    def answer(self, call: Call) -> Answer:
        heard = Transcript(events_in(call.output))
        report = _report_in(heard.said) if heard.ending.get("stopReason") == "end_turn" else None
        trace = heard.trace(self.failed_command)
        return Answer(
            report=report,
            usage=self.usage(heard),
            failure=None if report else self._error(call, heard) or failures.denial(trace),
            last_words=last_words(heard.said, call.errors),
            trace=trace,
        )

    def arguments(self, call: Call) -> list[str]:
        return []

    def variables(self, call: Call, env: dict[str, str]) -> dict[str, str]:
        return {}

    def model_to_select(self, settings: AgentSettings) -> str | None:
        return settings.model

    def usage(self, heard: Transcript) -> Usage:
        """Money only. The tokens that a program gives may be those of its last request, or of all."""
        match heard.cost:
            case {"currency": "USD", "amount": int(usd) | float(usd)} if usd > 0:
                return Usage(usd=usd)
        return Usage()

    def provider_error(self, call: Call, heard: Transcript) -> ProviderError | None:
        if not (error := heard.error):
            return None
        code, details = error.get("code"), part(error, "data").get("details")
        message = ": ".join(str(each) for each in (error.get("message"), details) if each)
        status = code if isinstance(code, int) and 400 <= code < 600 else None
        return ProviderError(message, _ERROR_CODES.get(str(code), ""), status)

    def _error(self, call: Call, heard: Transcript) -> Failure | None:
        name, error = self.program or "the agent", self.provider_error(call, heard)
        failure = error.failure(name, self.login or "".join(call.settings.command[:1])) if error else None
        if failure and not failure.is_agents_own:
            return failure
        if error and heard.request == "session/set_config_option":
            return failures.unknown_model(name, error.message)
        if heard.request != "session/prompt":
            return failures.not_started(name, call)
        reason = heard.ending.get("stopReason", "end_turn")
        return failure or (None if reason == "end_turn" else failures.stopped(name, reason))


def _report_in(said: str) -> bytes | None:
    """The protocol has no structured output, and a model puts words and fences around its JSON."""
    starts = [found.start() for found in re.finditer(r"(?m)^\{", said)]
    if (start := starts[-1] if starts else said.find('{"')) < 0:
        return None
    try:
        return said[start : json.JSONDecoder().raw_decode(said, start)[1]].encode()
    except (ValueError, RecursionError):
        return said[start:].encode()  # Its rejection then says what is wrong with it.
