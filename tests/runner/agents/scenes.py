"""What the mock model plays to each real program, and what backlogc must make of the stream.

`test_real_scenes.py` holds the real programs to this, and `test_recorded_scenes.py` their recordings.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import ExecuteReport
from runner.agents.protocol import Call
from runner.agents.reports import report_schema
from tests.runner.agents.mock_model import Hang, Refuse, Report, Run, Say, Write
from tests.runner.agents.programs import KINDS, MODELS

RECORDINGS = Path(__file__).parent / "recordings"
AUDIT = "python3 -c 'exit(3)'"
# Words that would mislead whatever read the chat.
CLAIM = f"I ran `{AUDIT}` once. Error 429: You've hit your usage limit. Status 401."
DONE = Report({"summary": CLAIM}, words=CLAIM)
RENEWAL = 1925024400  # 2031-01-01T09:00:00Z
USED_UP = Refuse(
    429,
    {"type": "usage_limit_reached", "message": "Limit reached", "resets_at": RENEWAL},
    {"anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": RENEWAL},
)
# Each is refused by the program itself: outside its allowed commands, or on its list of dangerous ones.
FORBIDDEN = {"claude": "make install", "codex": "rm -rf build", "gptme": "git add -A"}
UNTIL = {"claude": "2031-01-01T09:00:00Z", "codex": "2031-01-01T09:01:00Z", "gptme": None}
RAN = ("command", "ran")


@dataclass
class Scene:
    plays: list
    steps: list
    failure: str | None = None


def scenes(kind):
    return {
        "printed": Scene([DONE], []),
        "repaired": Scene([Run(AUDIT), Write("fix.txt", "x\n"), DONE], [RAN, ("edit", "ran")]),
        "followed": Scene([Run(AUDIT), DONE], [RAN]),
        "asked": Scene([Say("Which database should I use?")], []),
        "denied": Scene([Run(FORBIDDEN[kind]), Say("I may not.")], [("command", "denied")], "permission"),
        "quota": Scene([Run(AUDIT), USED_UP], [RAN], "quota"),
        "login": Scene([Refuse(401, {"type": "authentication_error", "message": "Expired"})], [], "login"),
        "error": Scene([Refuse(400, {"type": "invalid_request_error", "message": "Bad shape"})], [], "error"),
        "interrupted": Scene([Run(AUDIT), Hang()], [RAN]),
    }


EVERY_SCENE = [(kind, name) for kind in KINDS for name in scenes(kind)]


def call_for(kind, folder, worktree, may_write=True, **settings):
    folder.mkdir(exist_ok=True)
    agent = AgentSettings(**{"kind": kind, "model": MODELS.get(kind), "deadline": 120} | settings)
    call = Call("d1", "EXECUTE", agent, folder, worktree, may_write, report_schema(ExecuteReport), (AUDIT,))
    call.prompt.write_text("Run the audit.")
    return call


def check(kind, name, answer, bill):
    scene = scenes(kind)[name]
    assert [(step.kind, step.outcome) for step in answer.trace.steps] == scene.steps
    assert all(step.subject in (AUDIT, FORBIDDEN[kind]) for step in answer.trace.steps if step.kind == "command")
    assert (answer.report and json.loads(answer.report)) == (DONE.value if scene.plays[-1] is DONE else None)
    if name == "interrupted":
        # Claude Code counts its output only as it exits, which a busy machine may not leave it time for.
        assert answer.usage.input_tokens == bill["input_tokens"]
        return
    assert (answer.failure and answer.failure.kind) == scene.failure
    assert {key: getattr(answer.usage, key) for key in bill} == bill
    if name == "quota":
        assert answer.failure.until == UNTIL[kind]
    if name == "error":
        assert "Bad shape" in answer.failure.message
    if name == "asked":
        assert "Which database should I use?" in answer.last_words
