"""`akinator hook`: one event of a coding agent in, and an answer for that agent out.

Some agents take any other exit code as a denial of the tool. So whatever happens, this exits 0.
An event that calls for no work is settled here, before the ledger is imported.
"""

import json
import os
import sys

from akinator.agents.hooks.payload import MalformedEvent, Payload
from akinator.agents.hooks.protocol import CodingAgent
from akinator.agents.hooks.registry import AGENTS, BY_NAME
from akinator.hook.dispatch import calls_for
from akinator.hook.glance import Glance
from akinator.model import limits


def main(agent: str | None = None, root: str | None = None, now: str | None = None) -> int:
    """Answer the event on stdin, and return the exit code.

    :param agent: The name of the agent that calls. Without it, the event's shape tells.
    """
    try:
        _answer_stdin(agent, root, now)
    except MalformedEvent as error:
        _say(f"stdin holds no hook event ({error}). A coding agent sends one; see docs/agents.md.")
    except Exception as error:
        _say(f"nothing was given: {error!a}")
    return 0


def _answer_stdin(agent_name: str | None, root: str | None, now: str | None) -> None:
    if sys.stdin.isatty():
        raise MalformedEvent("it is a terminal")
    sent = sys.stdin.buffer.read(limits.HOOK_EVENT_BYTES + 1)
    if len(sent) > limits.HOOK_EVENT_BYTES:
        limit = limits.in_words(limits.HOOK_EVENT_BYTES)
        _say(f"nothing was given: the event is over the limit of {limit}.")
        return
    payload = Payload.from_json(sent)
    agent = _sender(payload, agent_name)
    event = agent.parse(payload)
    if event.steps and not event.session:
        raise MalformedEvent("it names no session")
    if root:
        event = event._replace(root=os.path.abspath(root))
    glance = Glance(event)
    calls = calls_for(glance)
    can_deliver = event.steps and event.takes_context and glance.holds_text
    if not calls and not can_deliver:
        return

    _import_msgspec_alone()
    from akinator.hook import answering

    answer = answering.answer(event, calls, agent, now)
    if answer.message:
        print(answer.message, file=sys.stderr)
    if output := agent.render(event, answer):
        print(json.dumps(output), flush=True)


def _import_msgspec_alone() -> None:
    """Import msgspec without `typing_extensions`, which it takes only if it is installed.

    From Python 3.11 on `typing` serves it as well, and the other is 14 ms: a tenth of the hook.
    """
    if "typing_extensions" in sys.modules:
        return
    # None in this place is how Python is told that a module is absent.
    sys.modules["typing_extensions"] = None  # type: ignore[assignment]
    try:
        import msgspec  # noqa: F401
    finally:
        del sys.modules["typing_extensions"]


def _sender(payload: Payload, name: str | None) -> CodingAgent:
    if name in BY_NAME:
        return BY_NAME[name]
    for agent in AGENTS:
        if agent.recognises(payload):
            return agent
    raise MalformedEvent("no known agent sends such an object")


def _say(text: str) -> None:
    print("akinator hook:", text, file=sys.stderr)
