"""What an agent has sent, message by message, put together.

Among the messages are the client's own: which method it has `requested`, and which tool call it has `denied`.
"""

from collections.abc import Iterable

from grammar.execution.traces import Kind, Outcome, Step, Trace
from runner.agents.streams import JsonObject, part, parts

_KINDS: dict[str, Kind] = {
    "execute": "command",
    **dict.fromkeys(("edit", "delete", "move"), "edit"),
    **dict.fromkeys(("read", "search", "think"), "read"),
}


class Transcript:
    """`said` is the text since the last call of a tool. `ending` or `error` answers the last `request`."""

    def __init__(self, messages: Iterable[JsonObject] = ()) -> None:
        self.tool_calls: dict[str, JsonObject] = {}
        self.said = ""
        self.session = ""
        self.request = ""
        self.cost: JsonObject = {}
        self.ending: JsonObject = {}
        self.error: JsonObject = {}
        self._denied: set[str] = set()
        for message in messages:
            self.add(message)

    def add(self, message: JsonObject) -> None:
        match message:
            case {"method": "session/update", "params": {"update": dict(update)}}:
                self._update(update)
            case {"method": "session/request_permission", "params": {"toolCall": dict(call)}}:
                self._merge(call)
            case {"requested": str(method)}:
                self.request = method
            case {"denied": str(name)}:
                self._denied.add(name)
            case {"result": {"sessionId": str(session)}}:
                self.session = session
            case {"result": {"stopReason": _} as ending}:
                self.ending = ending
            case {"error": dict(error)}:
                self.error = error

    def trace(self, failed_command: Outcome) -> Trace:
        return Trace(steps=tuple(self._step(name, failed_command) for name in self.tool_calls))

    def _update(self, update: JsonObject) -> None:
        match update.get("sessionUpdate"):
            case "agent_message_chunk":
                starts_over = part(update, "_meta").get("reset")  # Gemini, after a stream that broke off.
                self.said = ("" if starts_over else self.said) + str(part(update, "content").get("text", ""))
            case "tool_call":
                self.said = ""
                self._merge(update)
            case "tool_call_update":
                self._merge(update)
            case "usage_update":
                self.cost = part(update, "cost") or self.cost

    def _merge(self, news: JsonObject) -> None:
        """opencode calls any use of a tool `other` while it asks about a path outside the project."""
        told = {key: value for key, value in news.items() if value and (key, value) != ("kind", "other")}
        self.tool_calls.setdefault(str(news.get("toolCallId")), {}).update(told)

    def _step(self, name: str, failed_command: Outcome) -> Step:
        call = self.tool_calls[name]
        is_command = kind_of(call) == "command"
        endings: dict[str, Outcome] = {"completed": "ran", "failed": failed_command if is_command else "ran"}
        outcome = "denied" if name in self._denied else endings.get(str(call.get("status")), "unfinished")
        tool = str(call.get("name") or call.get("kind") or "other")
        subject = command_of(call) if is_command else ", ".join(paths_of(call)) or call.get("title", "")
        return Step(kind=kind_of(call), tool=tool, subject=str(subject), outcome=outcome)


def kind_of(call: JsonObject) -> Kind:
    return _KINDS.get(str(call.get("kind")), "other")


def command_of(call: JsonObject) -> str:
    """The protocol has no field for it. Gemini gives it only as the title."""
    given = part(call, "rawInput").get("command")
    return given if isinstance(given, str) else str(call.get("title", ""))


def paths_of(call: JsonObject) -> list[str]:
    places = (*parts(call.get("locations")), *parts(call.get("content")))
    return list(dict.fromkeys(str(place["path"]) for place in places if "path" in place))
