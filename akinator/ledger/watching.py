"""The methods of `Ledger` that watch a coding agent work, so that outcomes record themselves."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list


class WatchingMethods(LedgerBase):
    """Watching an agent work."""

    def watch_conversation(
        self, session: str, *, agent: str = "", adopt: str = "", tool: str = ""
    ) -> akinator.Told:
        """Fix the checks that decide a conversation's start, as the settings name them now.

        :param session: The agent's id for the conversation.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents.turn import Speaker
        from akinator.agents.watching import watches

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(watches.began, speaker)

    def after_edit(
        self,
        session: str,
        files: str | Sequence[str],
        *,
        agent: str = "",
        adopt: str = "",
        tool: str = "",
    ) -> akinator.Told | None:
        """Note that an agent edited files, or return None if they are outside the root.

        :param session: The agent's id for the conversation.
        :param files: The file, or files, that it changed.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents.turn import Speaker
        from akinator.agents.watching import watches

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(watches.edited, speaker, as_list(files))

    def before_command(
        self, session: str, command: str, *, agent: str = "", adopt: str = "", tool: str = ""
    ) -> akinator.Told:
        """Note a check that begins, and remind a commit or a push of records in the outbox.

        :param session: The agent's id for the conversation.
        :param command: The line of shell that it is about to run.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents.turn import Speaker
        from akinator.agents.watching import planned_commands

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(planned_commands.planned, speaker, command)

    def after_command(
        self,
        session: str,
        command: str,
        exit_code: int | None,
        output: str = "",
        *,
        agent: str = "",
        adopt: str = "",
        tool: str = "",
    ) -> akinator.Told:
        """Note how an agent's command ended, and return what documents its error.

        :param session: The agent's id for the conversation.
        :param command: The line of shell that it ran.
        :param exit_code: The line's exit code, or None if that is not known.
        :param output: What the line printed.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents.turn import Speaker
        from akinator.agents.watching.ended_commands import ended

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(ended, speaker, command, exit_code, output)

    def stop_conversation(
        self, session: str, *, agent: str = "", adopt: str = "", tool: str = ""
    ) -> akinator.Told:
        """Give a conversation's start the outcome that the last run of its checks shows.

        :param session: The agent's id for the conversation.
        :param agent: The id of a subagent, which is told apart from the main one.
        :param adopt: The id of a start to use, in place of a new one.
        :param tool: The coding agent that asks, if it is not Claude Code.
        """
        from akinator.agents.turn import Speaker
        from akinator.agents.watching import check_runs

        speaker = Speaker(session, agent, adopt, tool)
        return self._read(check_runs.stopped, speaker)
