"""`akinator mcp`: the tools that a role may use, served by the official SDK."""

import inspect
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from akinator.formats.secrets import redact
from akinator.ledger.vetted import VettedLedger
from akinator.mcp_server.answers import bounded
from akinator.mcp_server.tools import Tools
from akinator.model.entries import Role
from akinator.model.errors import LedgerError, Refusal

Tool = Callable[..., str]

_INSTRUCTIONS = (
    "This project's ledger of rules, past failures, lessons and decisions. Call briefing before a "
    "task, rules_for_paths before changing files, and search when you meet an error. At the end, "
    "call report_outcome, and propose_lesson if you learned something that the next agent needs."
)


def build(ledger: VettedLedger, refusal: Refusal | None = None) -> MCPServer[None]:
    """Return a server with the tools that the ledger's role may use.

    :param refusal: What every tool answers, if the ledger is not one that may be used.
    """
    tools = Tools(ledger)
    look_ups: list[Tool] = [tools.search, tools.show, tools.lineage, tools.evolve_brief]
    writing: list[Tool] = [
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
    _add(server, tools.rules_for_paths, refusal, is_read_only=True)
    for tool in look_ups:
        _add(server, _warning_of_unread_rules(tool, ledger), refusal, is_read_only=True)
    for tool in writing:
        _add(server, tool, refusal, is_read_only=False)
    return server


def _add(
    server: MCPServer[None], tool: Tool, refusal: Refusal | None, *, is_read_only: bool
) -> None:
    hints = ToolAnnotations(
        read_only_hint=is_read_only, destructive_hint=False, open_world_hint=False
    )
    server.add_tool(
        _guarded(tool, refusal),
        description=inspect.getdoc(tool),
        annotations=hints,
        structured_output=False,
    )


def _warning_of_unread_rules(look_up: Tool, ledger: VettedLedger) -> Tool:
    """Return a look-up whose "nothing found" cannot be taken for "no such rule".

    It quotes files that were edited by hand, so its answer is redacted too.
    """

    @wraps(look_up)
    def call(**arguments: object) -> str:
        try:
            answer = redact(look_up(**arguments), spare_examples=True)
        except Refusal as refusal:
            raise ToolError(bounded(f"{ledger.warning_of_unread_rules()}{refusal}")) from None
        return ledger.warning_of_unread_rules() + answer

    return call


def _guarded(tool: Tool, refusal: Refusal | None) -> Tool:
    """Return a tool whose answer is bounded, and whose errors are ones that an agent can act on."""

    @wraps(tool)
    def call(**arguments: object) -> str:
        if refusal:
            raise ToolError(str(refusal))
        try:
            return bounded(tool(**arguments))
        except LedgerError as error:
            raise ToolError(bounded(str(error))) from None
        except OSError as error:
            remedy = "Ask the user to check the disk's free space and the permissions."
            raise ToolError(f"{error}. {remedy}") from None

    return call
