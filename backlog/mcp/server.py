"""The tools, offered on standard input and output."""

import inspect
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from backlog.mcp.results import cut
from backlog.mcp.tools import Tools
from backlog.project import Project
from grammar.errors import BacklogError
from grammar.patch import OPERATIONS, Policy, SetOwners

Tool = Callable[..., object]

_INSTRUCTIONS = "Read and change the project's Markdown backlog with these tools, and do not edit its files by hand."


def build(project: Project, policy: Policy) -> MCPServer[None]:
    server = MCPServer[None](
        "backlogc", instructions=_INSTRUCTIONS, version=version("backlog-compiler"), log_level=None
    )
    tools = Tools(project, policy)
    reading = (tools.status, tools.next_, tools.list_, tools.show, tools.lint, tools.preview_patch)
    writing = (tools.apply_patch, tools.claim, tools.verify)
    for tool in (*reading, *writing):
        description = inspect.getdoc(tool) or ""
        server.add_tool(
            _saying_why(tool),
            name=tool.__name__.rstrip("_"),
            description=f"{description}\n\n{_operations(policy)}" if tool == tools.apply_patch else description,
            annotations=ToolAnnotations(read_only_hint=tool in reading),
        )
    return server


def _operations(policy: Policy) -> str:
    """A line for each, which is a tenth of its JSON Schema."""
    lines = [f"The policy is {policy}, and only the person who starts this server can change it. It allows:"]
    for name, kind in OPERATIONS.items():
        keys = (key + "?" * (not field.is_required()) for key, field in kind.model_fields.items() if key != "op")
        if policy.allows(kind.policy) or kind is SetOwners:
            lines.append(f"- {name}({', '.join(keys)}): {kind.__doc__}")
    return "\n".join(lines)


def _saying_why(tool: Tool) -> Tool:
    """The SDK keeps the words of any other error from the model."""

    @wraps(tool)
    def call(**arguments: object) -> object:
        try:
            return tool(**arguments)
        except BacklogError as error:
            raise ToolError(cut(str(error)) + (f"\nhelp: {error.hint}" if error.hint else "")) from None
        except OSError as error:
            raise ToolError(str(error)) from None

    return call
