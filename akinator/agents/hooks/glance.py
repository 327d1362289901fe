"""A quick look at what is remembered of a conversation, to tell whether an event has work."""

import json
import os
import re
from typing import Any

from akinator.agents.hooks.protocol import HookEvent
from akinator.store.finding import LedgerFolders, find_ledger

MEMORY_FOLDER = "conversations"


def memory_file(shared: str, session: str) -> str:
    """Return the file that holds a conversation's state, in a ledger's shared folder."""
    # Agents send UUIDs. Only another kind of id pays for the import of hashlib.
    if not re.fullmatch(r"[0-9a-z-]{1,64}", session):
        from akinator.model.ids import derived_name

        session = derived_name(session)
    return os.path.join(shared, MEMORY_FOLDER, session)


def named_root(event: HookEvent) -> str:
    """Return the root that the hook's command or its environment names, or ""."""
    return event.root or os.environ.get("AKINATOR_ROOT", "")


def own_ledgers(event: HookEvent) -> list[LedgerFolders]:
    """Return the ledgers around the agent's folders, or else the one that was named."""
    if named := named_root(event):
        return [find_ledger(os.path.realpath(named), is_root=True)]
    folders = map(os.path.realpath, dict.fromkeys(event.folders))
    return list(dict.fromkeys(find_ledger(folder) for folder in folders if os.path.isdir(folder)))


def conversing_ledgers(event: HookEvent) -> list[LedgerFolders]:
    """Return the ledgers that hold the conversation, or else the one around the agent.

    The agent's shell may have moved into a nested ledger, a submodule, or out of the project. The
    outermost ledger comes last.
    """
    own = own_ledgers(event)
    outer = []
    if not named_root(event):
        outer = [find_ledger(each.top) for each in own if each.top not in ("", each.root)]
    holding: dict[str, LedgerFolders] = {}
    for ledger in [*own, *outer]:
        if os.path.isfile(memory_file(ledger.shared, event.session)):
            # Work trees of one clone share the conversation, and the agent's own answers for it.
            holding.setdefault(ledger.shared, ledger)
    return list(holding.values()) or own[:1]


def home_ledger(event: HookEvent) -> LedgerFolders | None:
    """Return the ledger that keeps what belongs to the conversation as a whole."""
    return next(reversed(conversing_ledgers(event)), None)


def glance(event: HookEvent) -> dict[str, Any] | None:
    """Return the fields of the conversation's `Remembered`, or None if they cannot be read.

    It takes no lock, so None also means that another call is just writing them.
    """
    ledger = home_ledger(event)
    if ledger is None:
        return None
    try:
        with open(memory_file(ledger.shared, event.session), "rb") as stream:
            fields = json.load(stream)
    except (OSError, ValueError):
        return None
    return fields if isinstance(fields, dict) else None


def holds_text(event: HookEvent) -> bool:
    """Return whether some text waits for this event's agent to be able to take it."""
    return bool((glance(event) or {}).get("held", {}).get(event.subagent))
