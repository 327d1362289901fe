"""`akinator hook`: one event of a coding agent in, context for that agent out.

Exit 2 would block the agent's tool call, and a permission decision would skip its user's prompt.
So whatever happens, this exits 0 and prints context or nothing.
"""

import codecs
import os
import sys
from contextlib import chdir
from typing import Any

import msgspec

from akinator.agents.conversation import Told
from akinator.agents.hooks.protocol import CodingAgent, FileAccess, Opening
from akinator.agents.hooks.registry import AGENTS
from akinator.ledger import Ledger
from akinator.model.errors import LedgerError, Refusal


def main(root: str | None = None, now: str | None = None) -> int:
    """Answer the event on stdin, and return the exit code."""
    try:
        _answer_stdin(root, now)
    except (LedgerError, OSError) as error:
        _say(f"nothing was given: {error}")
    except Exception as error:
        _say(f"nothing was given: {error!r}")
    return 0


def _answer_stdin(root: str | None, now: str | None) -> None:
    payload = _read_payload()
    agent = next((agent for agent in AGENTS if agent.recognises(payload)), None)
    if agent is None:
        raise _no_event("no known agent sends such an object")
    try:
        event = agent.parse(payload)
    except msgspec.ValidationError as error:
        raise _no_event(error) from None
    if event is None:
        return

    told = _ask_nearest_ledger(agent, event, root, now)
    for note in told.notes:
        _say(note)
    if told.text:
        sys.stdout.buffer.write(agent.render(event, told.text) + b"\n")
        sys.stdout.flush()


def _read_payload() -> dict[str, Any]:
    if sys.stdin.isatty():
        raise _no_event("it is a terminal")
    sent = sys.stdin.buffer.read().removeprefix(codecs.BOM_UTF8)
    try:
        return msgspec.json.decode(sent, type=dict[str, Any])
    except (ValueError, msgspec.DecodeError) as error:
        raise _no_event(error) from None


def _no_event(reason: object) -> Refusal:
    remedy = "A coding agent sends one; see docs/agents.md."
    return Refusal(f"stdin holds no hook event ({reason})", remedy)


def _ask_nearest_ledger(
    agent: CodingAgent, event: Opening | FileAccess, root: str | None, now: str | None
) -> Told:
    """Return the answer of the first ledger that the event is about."""
    for folder in dict.fromkeys(event.folders):
        with chdir("." if root else folder):
            # What the agent is told already names the files that could not be read.
            ledger = Ledger(root, role="worker", now=now, patient=False, on_gaps=None)
        with ledger:
            told = _ask(ledger, agent, event)
        if told is not None:
            return told
    return Told()


def _ask(ledger: Ledger, agent: CodingAgent, event: Opening | FileAccess) -> Told | None:
    adopt = os.environ.get("AKINATOR_START", "").strip()
    if isinstance(event, Opening):
        return ledger.open_conversation(
            event.session, source=event.reason, adopt=adopt, tool=agent.name
        )
    return ledger.touch_file(
        event.session,
        event.files,
        is_read=event.is_read,
        agent=event.subagent,
        adopt=adopt,
        tool=agent.name,
    )


def _say(text: str) -> None:
    # A message may quote a file, and a control character in it must not reach a terminal.
    printable = text if text.isprintable() else ascii(text)
    print("akinator hook:", printable, file=sys.stderr)
