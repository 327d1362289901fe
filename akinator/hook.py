"""`akinator hook`: one Claude Code event in, context for the agent out.

Exit 2 would block the agent's tool call, and a permission decision would skip its user's prompt. So whatever happens,
this exits 0 and prints context or nothing.
"""

import os
import sys
from contextlib import chdir

import msgspec

from akinator.agents.conversation import Told
from akinator.ledger import Ledger
from akinator.model.errors import LedgerError, Refusal


class _ToolInput(msgspec.Struct):
    file_path: str = ""
    notebook_path: str = ""


class _Event(msgspec.Struct):
    hook_event_name: str
    session_id: str
    cwd: str = "."
    source: str = "startup"
    agent_id: str | None = None
    tool_name: str = ""
    tool_input: _ToolInput | None = None

    @property
    def file(self) -> str:
        named = self.tool_input and (self.tool_input.file_path or self.tool_input.notebook_path)
        return os.path.abspath(os.path.join(self.cwd, named)) if named else ""


def main(root: str | None = None, now: str | None = None) -> int:
    try:
        event = _read_event()
        told = _answer(event, root, now)
        for note in told.notes:
            _say(note)
        if told.text:
            output = {"hookEventName": event.hook_event_name, "additionalContext": told.text}
            sys.stdout.buffer.write(msgspec.json.encode({"hookSpecificOutput": output}) + b"\n")
            sys.stdout.flush()
    except Exception as error:
        _say(
            f"nothing was given: {error if isinstance(error, LedgerError | OSError) else repr(error)}"
        )
    return 0


def _read_event() -> _Event:
    typed = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    try:
        return msgspec.json.decode(typed.removeprefix(b"\xef\xbb\xbf"), type=_Event)
    except (ValueError, msgspec.DecodeError) as error:
        raise Refusal(
            f"stdin holds no hook event ({error})", "Claude Code sends one; see docs/agents.md."
        ) from None


def _answer(event: _Event, root: str | None, now: str | None) -> Told:
    session, adopt = event.session_id, os.environ.get("AKINATOR_START", "").strip()
    if event.hook_event_name == "SessionStart":
        with _open(event.cwd, root, now) as ledger:
            return ledger.open_conversation(session, source=event.source, adopt=adopt)
    if event.hook_event_name == "PreToolUse" and event.file:
        is_read, agent = event.tool_name == "Read", event.agent_id or ""
        # The agent's shell may have moved into a submodule, or out of the project.
        for folder in dict.fromkeys((event.cwd, os.environ.get("CLAUDE_PROJECT_DIR") or event.cwd)):
            with _open(folder, root, now) as ledger:
                if told := ledger.touch_file(
                    session, event.file, is_read=is_read, agent=agent, adopt=adopt
                ):
                    return told
    return Told()


def _open(folder: str, root: str | None, now: str | None) -> Ledger:
    with chdir("." if root else folder):
        return Ledger(root, role="worker", now=now, patient=False)


def _say(text: str) -> None:
    print("akinator hook:", text if text.isprintable() else ascii(text), file=sys.stderr)
