"""The methods of `Ledger` for coding agents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.choices import OpeningReason


class AgentMethods(LedgerBase):
    """Coding agents."""

    def export(self, *, to: str | Sequence[str] = ()) -> akinator.Export:
        """Write the rules in force where coding tools read them, and return what was changed.

        :param to: Targets such as `cursor`, each of which gets every rule. With none, each tool
            gets a rule once.
        """
        from akinator.export import exporting

        return self._write(exporting.export, to=as_list(to))

    def check_export(self, *, to: str | Sequence[str] = ()) -> akinator.Export:
        """Return what `export` would change. Nothing is written.

        :param to: Targets such as `cursor`, each of which gets every rule. With none, each tool
            gets a rule once.
        """
        from akinator.export import exporting

        return self._read(exporting.check, to=as_list(to))

    def open_conversation(
        self,
        session: str,
        *,
        source: OpeningReason = "startup",
        agent: str = "",
        adopt: str = "",
        tool: str = "",
    ) -> akinator.Told:
        """Return what an agent is told as its conversation opens, and record a start.

        :param session: The agent's id for the conversation.
        :param source: Why it opens. After `compact` the briefing is repeated, and `resume` and
            `fork` get none.
        :param agent: The id of a subagent that opens. It shares the conversation's start.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents import conversation
        from akinator.agents.turn import Speaker

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(conversation.opened, speaker, source=source)

    def lessons_for_prompt(
        self, session: str, text: str, *, agent: str = "", adopt: str = "", tool: str = ""
    ) -> akinator.Told:
        """Return the few lessons that match a prompt, each once, and record them on the start.

        :param session: The agent's id for the conversation.
        :param text: What the user asked for. It is never stored.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents import prompts
        from akinator.agents.turn import Speaker

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(prompts.prompted, speaker, text)

    @contextmanager
    def one_event(self) -> Iterator[None]:
        """Let the calls in a `with` block share one look at the rule folders.

        One event of an agent may take a call for each file, and each would stamp every rule.
        """
        with self._thread_lock:
            self._context.reload()
            outer = self._areas_kept_between_calls
            # Not the guides, which a call looks for only above its own files.
            self._areas_kept_between_calls = ("rules",)
            try:
                yield
            finally:
                self._areas_kept_between_calls = outer

    def touch_file(
        self,
        session: str,
        file: str | Sequence[str],
        *,
        is_read: bool = False,
        agent: str = "",
        adopt: str = "",
        tool: str = "",
    ) -> akinator.Told | None:
        """Return what governs a file and is new to an agent, or None if it is outside the root.

        :param session: The agent's id for the conversation.
        :param file: The file, or files, that the agent is about to read or change.
        :param is_read: Whether the agent only reads it.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents import conversation
        from akinator.agents.turn import Speaker

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(conversation.touched, speaker, as_list(file), is_read=is_read)

    def rules_in_words(self, paths: str | Sequence[str], budget: int) -> str:
        """Return the rules in force for some paths, as text for an agent.

        :param paths: Files or folders, which need not exist.
        :param budget: The text's greatest length, in characters.
        """
        from akinator.agents import context_text

        return self._read(context_text.rules_in_words, as_list(paths), budget)

    def inner_ledgers(self, paths: str | Sequence[str]) -> list[str]:
        """Return the folders above some paths that hold ledgers of their own, with other rules.

        :param paths: Files or folders, which need not exist.
        """
        from akinator.agents import context_text

        return self._read(context_text.inner_ledgers, as_list(paths))
