"""What coding agents need."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from akinator.ledger.operation import Operations, as_list, reads, subjects, writes

if TYPE_CHECKING:
    from akinator.decisions.command_outcomes import Verdict


class AgentsOperations(Operations):
    export = writes(lambda: subjects.export.exporting.export)
    check_export = reads(lambda: subjects.export.exporting.check)

    open_conversation = reads(lambda: subjects.agents.conversation.opened)
    touch_file = reads(lambda: subjects.agents.conversation.touched)
    rules_in_words = reads(lambda: subjects.agents.context_text.rules_in_words)

    vetted_search = reads(lambda: subjects.agents.vetting.search)
    vetted_show = reads(lambda: subjects.agents.vetting.show)
    vetted_graph = reads(lambda: subjects.agents.vetting.graph)
    vetted_evolve = reads(lambda: subjects.agents.vetting.evolve)

    _subjects_of = reads(lambda: subjects.decisions.command_outcomes.subjects_of)
    _record_verdict = writes(lambda: subjects.decisions.command_outcomes.record)

    def outcome_of_command(
        self,
        records: Sequence[str],
        command: Sequence[str],
        *,
        note: str = "",
        cost: Mapping[str, float | str] = {},
    ) -> "Verdict":
        """Run a command, streaming its output, and record confirmed, failed or, if it is interrupted, unknown."""
        targets, command = self._subjects_of(records, note, cost), as_list(command)
        ran = subjects.decisions.command_runner.run(
            command
        )  # between two operations: it holds no lock and is never run again
        return self._record_verdict(targets, command, ran, note, cost)
