"""`akinator mcp`: the tools that a role may use, served by the official SDK."""

import inspect
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from akinator.ledger.vetted import VettedLedger
from akinator.mcp_server.answers import bounded
from akinator.mcp_server.tools import Tools
from akinator.model.entries import Role
from akinator.model.errors import LedgerError

_INSTRUCTIONS = (
    "This project's ledger of rules, past failures, lessons and decisions. Call briefing before a task, "
    "rules_for_paths before changing files, and search when you meet an error. At the end, call report_outcome, and "
    "propose_lesson if you learned something that the next agent needs."
)


def build(ledger: VettedLedger) -> MCPServer[None]:
    tools = Tools(ledger)
    reading: list[Callable[..., str]] = [
        tools.rules_for_paths,
        tools.search,
        tools.show,
        tools.lineage,
        tools.evolve_brief,
    ]
    writing: list[Callable[..., str]] = [
        tools.briefing,
        tools.report_failure,
        tools.report_outcome,
        tools.propose_lesson,
    ]
    if ledger.role != Role.WORKER:
        writing += [tools.decide, tools.accept_lesson]
    server: MCPServer[None] = MCPServer(
        "akinator",
        instructions=_INSTRUCTIONS,
        version=version("akinator-ledger"),
        log_level="WARNING",
    )
    for tool in (*reading, *writing):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(
            _guarded(tool),
            description=inspect.getdoc(tool),
            annotations=hints,
            structured_output=False,
        )
    return server


def _guarded(tool: Callable[..., str]) -> Callable[..., str]:
    """Bounds the answer, and turns a refusal into a tool error that the agent can act on."""

    @wraps(tool)
    def call(**arguments: object) -> str:
        try:
            return bounded(tool(**arguments))
        except LedgerError as error:
            raise ToolError(bounded(str(error))) from None
        except OSError as error:
            raise ToolError(
                f"{error}. Ask the user to check the disk's free space and the permissions."
            ) from None

    return call
