"""Calling an agent: leaving its prompt, starting it, and collecting what it left."""

import json
from collections.abc import Mapping
from dataclasses import replace

from runner.agents import agent_of
from runner.agents.lingering import Lingering
from runner.agents.prices import priced
from runner.agents.protocol import Answer, Call
from runner.system.git import plain_environment
from runner.system.processes import Exit, noting_its_pid, run_process
from runner.system.store import make_folder, save_json
from writer import disk


def leave_prompt(call: Call, prompt: str, brief: Mapping[str, object] | None = None) -> None:
    """`brief` has the values that the prompt was made of."""
    make_folder(call.folder)
    files = {call.prompt: prompt.encode(errors="surrogateescape")}
    if brief:
        files[call.brief] = json.dumps(brief, indent=2).encode()
    disk.save(files)


def launch(call: Call, committer: str, variables: Mapping[str, str] | None = None) -> Exit:
    env = plain_environment() | {
        **(variables or {}),
        "BACKLOGC_STAGE": call.stage,
        "BACKLOGC_DISPATCH": call.id,
        "BACKLOGC_REPORT": str(call.report),
        "BACKLOGC_BRIEF": str(call.brief),
        "GIT_COMMITTER_NAME": committer,
        "PWD": str(call.worktree),
    }
    start = agent_of(call.settings).invocation(call, env)
    for path, text in start.files.items():
        make_folder(path.parent)
        disk.save({path: text.encode(errors="surrogateescape")})
    ended = run_process(
        noting_its_pid(start.command, call.pid_file),
        call.worktree,
        start.env,
        call.settings.deadline,
        output=call.output,
        errors=call.errors,
        stdin=call.prompt if start.prompt_on_stdin else None,
        is_lingering=Lingering(call).is_seen,
    )
    disk.save({call.status_file: str(ended.status).encode()})
    return ended


def collect(call: Call) -> Answer:
    """The answer of a call that has ended. Its trace is kept beside its stream."""
    answer = agent_of(call.settings).answer(call)
    if answer.trace:
        save_json(call.trace, answer.trace)
    return replace(answer, usage=priced(answer.usage, call.settings.prices))
