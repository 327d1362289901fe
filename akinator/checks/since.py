"""Which findings are new since a merge base, so that old ones need not block every change."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from akinator.checks.catalog import CHECKS
from akinator.checks.changes import Changes
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store import worktree
from akinator.store.context import Context
from akinator.store.history import at_ref


def new_findings(ctx: Context, ref: str) -> list[Finding]:
    """Return what the checks find now, and did not find at the merge base with a ref."""
    with at_ref(ctx, ref) as past:
        changes = Changes(ctx, past)
        present = Inspection(ctx, changes)
        new: list[Finding] = []
        maybe_old: list[Finding] = []
        to_run_on_past = []
        for check in CHECKS:
            findings = list(check.find(present))
            if check.knows_what_is_new:
                new += findings
            elif findings:
                maybe_old += findings
                to_run_on_past.append(check)
        if to_run_on_past:
            earlier = _PastInspection(changes, present)
            old = [finding for check in to_run_on_past for finding in check.find(earlier)]
            new += _without_old(changes, maybe_old, old)
        return new


class _PastInspection(Inspection):
    """The merge base, whose files are copied out of git as the checks ask for them."""

    def __init__(self, changes: Changes, present: Inspection) -> None:
        super().__init__(changes.past)
        self._past = changes.past
        self._former_ids = changes.former_ids
        self._present = present
        # Fetching starts git, so the files that checks are known to want come in one batch.
        targets = {
            mechanism.target.partition("::")[0]
            for rule in self.rules
            for mechanism in rule.mechanisms
        }
        by_name = {path for path in self.files if posixpath.basename(path) in targets}
        self._fetched = {".gitmodules", *targets, *by_name}
        self._past.fetch(self._fetched)

    def _fetch(self, path: str) -> None:
        if path not in self._fetched:
            self._fetched.add(path)
            self._past.fetch([path])

    def exists(self, path: str) -> bool:
        self._fetch(path)
        return super().exists(path)

    def read(self, path: str) -> str:
        self._fetch(path)
        return super().read(path)

    def existing(self, record_ids: set[str]) -> set[str]:
        # The past's log is not indexed: it held what the log holds now, and what was removed.
        return self._present.existing(record_ids) | self._former_ids


class _Identity(NamedTuple):
    """What a finding keeps when its line moves."""

    code: str
    file: str
    message: str


def _without_old(changes: Changes, present: list[Finding], old: list[Finding]) -> Iterator[Finding]:
    """Yield the findings that the past did not have in the same record, on whatever line."""

    @cache
    def lines(side: Context, file: str) -> list[bytes]:
        return worktree.read(side, file).split(b"\n")

    def line_text(side: Context, finding: Finding) -> bytes:
        return b"".join(lines(side, finding.file)[finding.line - 1 : finding.line]).strip()

    changes.past.fetch({finding.file for finding in old})
    unclaimed: Counter[_Identity] = Counter()
    unclaimed_on_line: Counter[tuple[_Identity, bytes]] = Counter()
    for finding in old:
        file = changes.moves.get(finding.file, finding.file)
        identity = _Identity(finding.code, file, finding.message)
        unclaimed[identity] += 1
        unclaimed_on_line[identity, line_text(changes.past, finding)] += 1

    # Findings on unchanged lines claim the old ones first, so that the new line gets the blame.
    on_changed_lines = []
    for finding in present:
        identity = _Identity(finding.code, finding.file, finding.message)
        text = line_text(changes.ctx, finding)
        if unclaimed_on_line[identity, text]:
            unclaimed_on_line[identity, text] -= 1
            unclaimed[identity] -= 1
        else:
            on_changed_lines.append(finding)

    for finding in on_changed_lines:
        identity = _Identity(finding.code, finding.file, finding.message)
        unclaimed[identity] -= 1
        # Two different secrets give one message, so a secret on a changed line is always new.
        if unclaimed[identity] < 0 or finding.code == "secret":
            yield finding
