"""The methods of `Ledger` for playbooks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.results import Recorded


class PlaybookMethods(LedgerBase):
    """Playbooks."""

    def playbook_init(
        self,
        spec_file: str | Path,
        *,
        name: str = "",
        kind: str = "",
        kind_digest: str = "",
        audit_every: int | None = None,
        max_error: float | None = None,
    ) -> list[str]:
        """Set the ledger up to learn rules for a spec's domain, and return notes for the user.

        :param spec_file: The stream runtime's SituationSpec. One outside the root is copied in, so
            that every clone has it.
        :param name: The playbook's name in the runtime.
        :param kind: The kind of entity, if it is not the spec's.
        :param kind_digest: The runtime's `pinnedKind.digest`.
        :param audit_every: Audit one answer in this many.
        :param max_error: The highest error bound, as a share, that earns a contradicted rule.
        """
        from akinator.playbook import settings

        return self._write(
            settings.init,
            spec_file,
            name=name,
            kind=kind,
            kind_digest=kind_digest,
            audit_every=audit_every,
            max_error=max_error,
        )

    def playbook_record(
        self, lines: Sequence[Mapping[str, Any] | str | bytes], file: str = "cases"
    ) -> akinator.RecordedCases:
        """Store cases: all of them or, if one is wrong, none.

        :param lines: The cases, each a mapping or a line of JSON.
        :param file: The name by which an error refers to them.
        """
        from akinator.playbook import recording

        return self._write(recording.record, as_list(lines), file)

    def playbook_record_file(
        self, source: str | Path | BinaryIO, *, name: str = ""
    ) -> akinator.RecordedCases:
        """Store the cases of a file, one a line: all of them or, if one is wrong, none.

        :param source: The file's path, or a stream of its bytes. It may hold 64 MiB.
        :param name: The name by which an error refers to it, if not its path.
        """
        from akinator.playbook import case_lines

        # It is read before the lock is taken, so that a slow pipe keeps no other writer waiting.
        name = name or case_lines.name_of_source(source)
        return self.playbook_record(case_lines.lines_in(source, name), name)

    def playbook_propose(
        self, *, when: str = "", diagnosis: str = ""
    ) -> akinator.PlaybookProposals:
        """Write the proposed rules that each answer has earned, and say why others got none.

        :param when: Your own condition in CEL, in place of a drafted one.
        :param diagnosis: Propose for this diagnosis only.
        """
        from akinator.playbook.learning import proposing

        return self._write(proposing.propose, when=when, diagnosis=diagnosis)

    def playbook_approve(self, typed: str, why: str = "") -> Recorded:
        """Approve a rule as it now stands, and put it in shadow.

        :param typed: The playbook rule.
        :param why: The reason, for the log.
        """
        from akinator.playbook import supervision

        return self._write(supervision.approve, typed, why)

    def playbook_reject(self, typed: str, why: str = "") -> Recorded:
        """Turn a proposal down, until more of its cases are verified.

        :param typed: The playbook rule.
        :param why: The reason, for the log.
        """
        from akinator.playbook import supervision

        return self._write(supervision.reject, typed, why)

    def playbook_suspend(self, typed: str, why: str = "") -> Recorded:
        """Stop a rule at once. This needs neither the spec nor a readable rule file.

        :param typed: The playbook rule.
        :param why: The reason, for the log.
        """
        from akinator.playbook import supervision

        return self._write(supervision.suspend, typed, why)

    def playbook_resume(self, typed: str, why: str = "") -> Recorded:
        """Lift a suspension. What was known against the rule so far does not suspend it again.

        :param typed: The playbook rule.
        :param why: The reason, for the log.
        """
        from akinator.playbook import supervision

        return self._write(supervision.resume, typed, why)

    def playbook_export(self, path: str | Path) -> akinator.PlaybookExchange:
        """Write the approved rules as Playbook v1, unless that would lose what the runtime wrote.

        :param path: The file to write.
        """
        from akinator.playbook import exporting

        return self._write(exporting.export, path)

    def playbook_import(self, path: str | Path) -> akinator.PlaybookExchange:
        """Merge the runtime's playbook into the ledger. Its approvals stand as approvals here.

        :param path: A Playbook v1 file.
        """
        from akinator.playbook import importing

        return self._write(importing.import_file, path)

    def playbook_status(self) -> akinator.PlaybookStatus:
        """Return where each rule and case stands, and whether an export is due."""
        from akinator.playbook import status

        return self._read(status.status)

    def playbook_replay(self, typed: str) -> akinator.PlaybookRuleStatus:
        """Run one rule over all the recorded cases.

        :param typed: The playbook rule.
        """
        from akinator.playbook import status

        return self._read(status.replay_of, typed)

    def playbook_cases(self) -> list[akinator.PlaybookCase]:
        """List every case with its standing, in event order."""
        from akinator.playbook import status

        return self._read(status.cases)

    def playbook_router(self, *, dry_run: bool = False) -> akinator.Router:
        """Return a router on this ledger, with the ledger's role and clock.

        :param dry_run: Answer situations, but log nothing.
        """
        from akinator.playbook import router

        return self._read(router.router_for, dry_run=dry_run)

    def playbook_audits(self) -> list[akinator.UnansweredAudit]:
        """List the active rules' audits for which no case was recorded, oldest first."""
        from akinator.playbook import audits

        return self._read(audits.unanswered)

    def playbook_collect(
        self, sources: str | Path | Sequence[str | Path | BinaryIO]
    ) -> akinator.CollectedReports:
        """Log a fleet's audits, suspensions and counts. What comes again is stored once.

        :param sources: Files of events, folders of such files, or streams of their bytes.
        """
        from akinator.playbook.fleet import collecting, reports

        if isinstance(sources, str | Path):
            sources = [sources]
        # They are read before the lock is taken, so that a slow pipe keeps no other writer waiting.
        return self._write(collecting.collect, reports.read_reports(sources))
