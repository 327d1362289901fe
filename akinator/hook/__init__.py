"""`akinator hook`: one event of a coding agent in, and an answer for that agent out.

Some agents take any other exit code as a denial of the tool. So whatever happens, this exits 0.
"""

import json
import sys

from akinator.agents.hooks.payload import MalformedEvent, Payload
from akinator.agents.hooks.registry import AGENTS
from akinator.hook.dispatch import handlers_of


def main(root: str | None = None, now: str | None = None) -> int:
    """Answer the event on stdin, and return the exit code."""
    try:
        _answer_stdin(root, now)
    except MalformedEvent as error:
        _say(f"stdin holds no hook event ({error}). A coding agent sends one; see docs/agents.md.")
    except Exception as error:
        _say(f"nothing was given: {error}")
    return 0


def _answer_stdin(root: str | None, now: str | None) -> None:
    if sys.stdin.isatty():
        raise MalformedEvent("it is a terminal")
    payload = Payload.from_json(sys.stdin.buffer.read())
    agent = next((agent for agent in AGENTS if agent.recognises(payload)), None)
    if agent is None:
        raise MalformedEvent("no known agent sends such an object")
    event = agent.parse(payload)
    if not any(handlers_of(step, event) for step in event.steps):
        return

    from akinator.hook import answering

    answer = answering.answer(event, agent.name, root, now)
    for line in answer.message.splitlines():
        _say(line)
    if output := agent.render(event, answer):
        print(json.dumps(output), flush=True)


def _say(text: str) -> None:
    # A message may quote a file, and a control character in it must not reach a terminal.
    printable = text if text.isprintable() else ascii(text)
    print("akinator hook:", printable, file=sys.stderr)
