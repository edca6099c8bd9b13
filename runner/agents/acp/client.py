"""One turn with an agent, as a process of its own: `client.py ORDERS`, with the prompt on standard input.

All that the agent sends goes to standard output. So the turn can end, and be read, even if backlogc is killed.
"""

import asyncio
import json
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Any, cast

import acp
from acp.connection import StreamDirection, StreamEvent
from acp.schema import (
    AllowedOutcome,
    DeniedOutcome,
    NewSessionResponse,
    PermissionOption,
    TextContentBlock,
    ToolCallUpdate,
)

from runner.agents.acp.orders import Orders
from runner.agents.acp.transcript import Transcript
from runner.agents.streams import JsonObject


class _Client:
    """It offers the agent no files and no terminal, so the agent uses its own tools."""

    def __init__(self, orders: Orders) -> None:
        self._orders, self._transcript = orders, Transcript()

    def hear(self, event: StreamEvent) -> None:
        if event.direction is StreamDirection.INCOMING:
            self._transcript.add(event.message)
            _write(event.message)
        elif method := event.message.get("method"):
            _write({"requested": method})

    async def session_update(self, **heard_already: Any) -> None:
        pass

    async def request_permission(
        self, tool_call: ToolCallUpdate, options: list[PermissionOption], **others: Any
    ) -> acp.RequestPermissionResponse:
        """Never `always`, which the program would remember beyond this stage."""
        offered = {option.kind: option.option_id for option in options}
        if "allow_once" in offered and self._orders.permit(self._transcript.tool_calls[tool_call.tool_call_id]):
            choice: str | None = offered["allow_once"]
        else:
            choice = offered.get("reject_once")
            _write({"denied": tool_call.tool_call_id})
        outcome = AllowedOutcome(outcome="selected", option_id=choice) if choice else DeniedOutcome(outcome="cancelled")
        return acp.RequestPermissionResponse(outcome=outcome)


async def _take_turn(orders: Orders, prompt: str) -> None:
    client = _Client(orders)
    starting = acp.spawn_agent_process(
        cast(acp.Client, client), *orders.command, env=os.environ, observers=[client.hear]
    )
    async with starting as (agent, _):
        await asyncio.wait_for(agent.initialize(protocol_version=acp.PROTOCOL_VERSION), orders.seconds_to_greet)
        session = await agent.new_session(cwd=str(orders.worktree), mcp_servers=[])
        if orders.model:
            await agent.set_config_option(_model_option(session), session.session_id, orders.model)
        await agent.prompt(session_id=session.session_id, prompt=[TextContentBlock(type="text", text=prompt)])


def _model_option(session: NewSessionResponse) -> str:
    return next((option.id for option in session.config_options or () if option.category == "model"), "model")


def _write(message: JsonObject) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.disable()  # The library's tracebacks would bury what the agent complains of.
    try:
        asked = sys.stdin.buffer.read().decode(errors="replace")
        asyncio.run(_take_turn(Orders.model_validate_json(Path(sys.argv[1]).read_bytes()), asked))
    except TimeoutError:
        sys.exit("it does not answer in the Agent Client Protocol; its `command` may lack a flag such as --acp")
    except (acp.RequestError, OSError, ValueError) as error:
        sys.exit(str(error))
