"""A stand-in for a model's API on loopback, in the dialects that the programs speak.

It plays a list of steps, one for each request, and keeps a bill of the tokens that it charged.
"""

import json
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Run:
    command: str


@dataclass
class Write:
    path: str
    text: str


@dataclass
class Read:
    path: str


@dataclass
class UseSkill:
    name: str


@dataclass
class UseTool:
    name: str
    arguments: dict


@dataclass
class Report:
    """Hands in the report, and says `words` beside it where the program allows that."""

    value: dict
    words: str = "Done."


@dataclass
class Say:
    words: str


@dataclass
class Refuse:
    """An HTTP error, for this request and every later one."""

    status: int
    error: dict
    headers: dict = field(default_factory=dict)


@dataclass
class Hang:
    pass


class MockModel(ThreadingHTTPServer):
    """`next_step` is called with each request's body."""

    def __init__(self, next_step):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.next_step, self.requests, self.bill = next_step, [], Counter()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def charge(self, writes_cache):
        """No two requests cost the same, so that one counted twice cannot hide one left out."""
        number = len(self.requests)
        tokens = {
            "input_tokens": 1000 + number,
            "output_tokens": 50 + number,
            "cache_read_tokens": 300 + number,
            "cache_write_tokens": (20 + number) * writes_cache,
        }
        self.bill.update(tokens)
        return tokens


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (dialect := _DIALECTS.get(self.path.partition("?")[0])):
            return self.send_error(404)
        self.server.requests.append(request)
        step = self.server.next_step(request)
        if isinstance(step, Hang):
            return time.sleep(600)
        if isinstance(step, Refuse):
            return self._send({"type": "error", "error": step.error}, step.status, step.headers)
        tokens = self.server.charge(writes_cache=dialect is _anthropic)
        return self._send(dialect(step, request, tokens, len(self.server.requests)))

    def _send(self, body, status=200, headers=()):
        """A list goes as server-sent events."""
        is_stream = isinstance(body, list)
        data = ("".join(map(_event, body)) if is_stream else json.dumps(body)).encode()
        self.send_response(status)
        kind = "text/event-stream" if is_stream else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)


def _event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _anthropic(step, request, tokens, number):
    tool = None
    match step:
        case Run(command):
            tool = "Bash", {"command": command}
        case Write(path, text):
            tool = "Write", {"file_path": path, "content": text}
        case Read(path):
            tool = "Read", {"file_path": path}
        case UseSkill(name):
            tool = "Skill", {"skill": name}
        case UseTool(name, arguments):
            tool = name, arguments
        case Report(value):
            tool = "StructuredOutput", value
    blocks = []
    if isinstance(step, Say | Report):
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": step.words}))
    if tool:
        start = {"type": "tool_use", "id": f"toolu_{number}", "name": tool[0], "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(tool[1])}))
    usage = {
        "input_tokens": tokens["input_tokens"],
        "output_tokens": 1,
        "cache_read_input_tokens": tokens["cache_read_tokens"],
        "cache_creation_input_tokens": tokens["cache_write_tokens"],
    }
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": request["model"]}
    events = [{"type": "message_start", "message": message | {"content": [], "usage": usage}}]
    for index, (start, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = {"stop_reason": "tool_use" if tool else "end_turn"}
    return [
        *events,
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens["output_tokens"]}},
        {"type": "message_stop"},
    ]


def _responses(step, request, tokens, number):
    def command(line):
        arguments = json.dumps({"cmd": line, "login": False})
        return {"type": "function_call", "call_id": f"call_{number}", "name": "exec_command", "arguments": arguments}

    def message(text):
        return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}

    match step:
        case Run(line):
            item = command(line)
        case Read(path):
            item = command(f"cat {path}")
        case Write(path, text):
            added = "".join(f"+{line}\n" for line in text.splitlines())
            item = command(f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\nEND")
        case Report(value):
            item = message(json.dumps(value))
        case Say(words):
            item = message(words)
    sent = tokens["input_tokens"] + tokens["cache_read_tokens"]
    usage = {
        "input_tokens": sent,
        "input_tokens_details": {"cached_tokens": tokens["cache_read_tokens"]},
        "output_tokens": tokens["output_tokens"],
        "total_tokens": sent + tokens["output_tokens"],
    }
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item | {"id": f"item_{number}"}},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def _chat(step, request, tokens, number):
    """gptme asks for a whole answer, and opencode for a stream."""
    if request.get("stream"):
        return _streamed_chat(step, request, tokens, number)
    match step:
        case Run(command):
            name, arguments = "shell", {"command": command}
        case Write(path, content):
            name, arguments = "save", {"path": path, "content": content}
        case Read(path):
            name, arguments = "read", {"path": path}
        case Report(value):
            name, arguments = "report", {"json": json.dumps(value)}
        case Say():
            name, arguments = "complete", {}
    call = _function_call(name, arguments, number)
    message = {"role": "assistant", "content": getattr(step, "words", ""), "tool_calls": [call]}
    return _completion({"finish_reason": "tool_calls", "message": message}, request, tokens, number)


def _streamed_chat(step, request, tokens, number):
    match step:
        case Run(command):
            name, arguments = "bash", {"command": command, "description": "Runs it"}
        case Write(path, content):
            name, arguments = "write", {"filePath": path, "content": content}
        case Read(path):
            name, arguments = "read", {"filePath": path}
        case _:
            return [_completion({"finish_reason": "stop", "delta": {"content": _text(step)}}, request, tokens, number)]
    delta = {"tool_calls": [_function_call(name, arguments, number) | {"index": 0}]}
    return [_completion({"finish_reason": "tool_calls", "delta": delta}, request, tokens, number)]


def _function_call(name, arguments, number):
    return {"id": f"call_{number}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def _completion(choice, request, tokens, number):
    sent = tokens["input_tokens"] + tokens["cache_read_tokens"]
    return {
        "id": f"chat_{number}",
        "object": "chat.completion",
        "model": request["model"],
        "choices": [choice | {"index": 0}],
        "usage": {
            "prompt_tokens": sent,
            "prompt_tokens_details": {"cached_tokens": tokens["cache_read_tokens"]},
            "completion_tokens": tokens["output_tokens"],
            "total_tokens": sent + tokens["output_tokens"],
        },
    }


def _gemini(step, request, tokens, number):
    match step:
        case Run(command):
            part = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}
        case Write(path, content):
            part = {"functionCall": {"name": "write_file", "args": {"file_path": path, "content": content}}}
        case Read(path):
            part = {"functionCall": {"name": "read_file", "args": {"file_path": path}}}
        case _:
            part = {"text": _text(step)}
    usage = {
        "promptTokenCount": tokens["input_tokens"] + tokens["cache_read_tokens"],
        "cachedContentTokenCount": tokens["cache_read_tokens"],
        "candidatesTokenCount": tokens["output_tokens"] - 7,
        "thoughtsTokenCount": 7,
    }
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage}]


def _text(step):
    """A model that is bound to no schema puts words around its report."""
    return f"{step.words}\n```json\n{json.dumps(step.value, indent=2)}\n```" if isinstance(step, Report) else step.words


_DIALECTS = {
    "/v1/messages": _anthropic,
    "/v1/responses": _responses,
    "/v1/chat/completions": _chat,
    "/v1beta/models/mock:streamGenerateContent": _gemini,
}
