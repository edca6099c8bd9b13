"""An agent that speaks the Agent Client Protocol from a script, without the library: `acp_agent.py STEPS`.

A step is {"ask": TOOL_CALL}, {"run": COMMAND}, which it does unasked and says the output of, {"update": UPDATE},
or the {"result": …} or {"error": …} that ends the turn. What the client chose goes to standard error.
"""

import json
import subprocess
import sys

OPTIONS = [
    {"optionId": f"{kind}!", "name": "Choose me", "kind": kind}
    for kind in ("allow_always", "reject_always", "allow_once", "reject_once")
]
MODELS = {"id": "brain", "name": "Brain", "category": "model", "type": "select", "currentValue": "a", "options": []}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def update(**news):
    send(method="session/update", params={"sessionId": "s", "update": news})


def take_turn(steps):
    for number, step in enumerate(steps):
        name = {"toolCallId": str(number)}
        match step:
            case {"ask": call}:
                update(sessionUpdate="tool_call", **{"title": "A tool"} | name | call)
                asked = {"sessionId": "s", "toolCall": name, "options": OPTIONS}
                send(id=f"ask{number}", method="session/request_permission", params=asked)
                print(json.loads(input())["result"]["outcome"]["optionId"], file=sys.stderr)
                update(sessionUpdate="tool_call_update", status="completed", **name)
            case {"run": command}:
                said = subprocess.check_output(command, shell=True, stdin=subprocess.DEVNULL, text=True)
                for chunk in (said[:5], said[5:]):
                    update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": chunk})
            case {"update": news}:
                update(**news)
            case ending:
                return ending
    return {"result": {"stopReason": "end_turn"}}


if __name__ == "__main__":
    print("A banner, which is no message", flush=True)
    for request in map(json.loads, sys.stdin):
        match request.get("method"):
            case "initialize":
                send(id=request["id"], result={"protocolVersion": 1})
            case "session/new":
                send(id=request["id"], result={"sessionId": "s", "configOptions": [MODELS]})
            case "session/set_config_option" if request["params"].items() >= {("configId", "brain"), ("value", "b")}:
                send(id=request["id"], result={"configOptions": [MODELS]})
            case "session/prompt":
                send(id=request["id"], **take_turn(json.loads(sys.argv[1])))
            case str():
                send(id=request["id"], error={"code": -32602, "message": "No such thing"})
