"""What a check is handed: the ledger, with the answers that several checks share."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from akinator.formats.secrets import redact
from akinator.model import ids
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Document, Knowledge, LinkField, Rule
from akinator.model.findings import Finding, Severity
from akinator.sources.registry import source_of
from akinator.store import gaps, worktree
from akinator.store.areas import Area
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.links import AREAS, ResolvedLink

if TYPE_CHECKING:
    from akinator.checks.changes import Changes


class Inspection:
    """One run of the checks over a ledger. Paths are relative to the ledger's root.

    `changes` is None unless only what is new since a commit was asked for.
    """

    def __init__(self, ctx: Context, changes: "Changes | None" = None) -> None:
        self.ctx = ctx
        self.changes = changes
        self._unread_by_area: dict[Area, list[str]] = {}

    @cached_property
    def rules(self) -> list[Rule]:
        """Every rule, of any status and from any tool's file."""
        return self.ctx.docs.rules()

    @cached_property
    def knowledge(self) -> list[Knowledge]:
        """All knowledge, of any status."""
        return self.ctx.docs.knowledge()

    @cached_property
    def documents(self) -> list[Document]:
        """Every rule, failure and piece of knowledge."""
        return [*self.rules, *self.ctx.docs.failures(), *self.knowledge]

    @cached_property
    def successions(self) -> list[ResolvedLink]:
        """Every `supersedes` and `superseded_by` link."""
        fields: tuple[LinkField, ...] = ("supersedes", "superseded_by")
        return [*self.ctx.docs.links("rule", *fields), *self.ctx.docs.links("knowledge", *fields)]

    @cached_property
    def _files_with_prose_links(self) -> set[str]:
        return {rule.file for rule in self.rules if source_of(rule).links_are_prose}

    def severity_of(self, link: ResolvedLink) -> Severity:
        """Return how bad a broken link is. ADR tools take links as prose, and accept anything."""
        return "warning" if link.file in self._files_with_prose_links else "error"

    @cached_property
    def files(self) -> list[str]:
        """The repository's files that git does not ignore, sorted."""
        return worktree.files(self.ctx)

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        return tuple(f"{folder}/" for folder in worktree.submodules(self.ctx))

    def is_in_submodule(self, path: str) -> bool:
        return path.startswith(self._submodules)

    def exists(self, path: str) -> bool:
        """Return whether the repository has this file or folder."""
        return worktree.exists(self.ctx, path)

    def read(self, path: str) -> str:
        """Return a file's text, which is empty if there is no such file."""
        return worktree.read(self.ctx, path).decode(errors="replace")

    def existing(self, record_ids: set[str]) -> set[str]:
        """Return the ids that have a record, or whose removal a correction accounts for."""
        stored = set(self.ctx.records.stored(record_ids))
        if stored == record_ids:
            return stored
        return stored | (record_ids & self.ctx.log.withdrawn())

    @cached_property
    def _partial_areas(self) -> set[Area]:
        every: tuple[Area, ...] = (*DOCUMENTS, "log")
        return {area for area in every if any(gaps.outside_checkout(self.ctx, [area]))}

    def is_partial(self, area: Area) -> bool:
        """Return whether the checkout leaves out files of an area, such as "rules"."""
        return area in self._partial_areas

    def may_be_left_out(self, record_id: str) -> bool:
        """Return whether a record that was not found is perhaps unread, or not checked out."""
        if record_id.startswith("rule/"):
            # Only a rule whose id is a path can be in a guide.
            areas = AREAS["rule"] if "." in record_id else ("rules",)
        elif record_id.startswith("failure/"):
            areas = AREAS["failure"]
        elif record_id.startswith(ids.PREFIXES["knowledge"]):
            areas = AREAS["knowledge"]
        elif record_id.startswith(tuple(ids.PREFIXES.values())):
            areas = ("log",)
        else:
            areas = ("rules", "failures", "knowledge")
        if not self._partial_areas.isdisjoint(areas):
            return True
        return any(_may_hold(file, record_id) for area in areas for file in self._unread(area))

    def _unread(self, area: Area) -> list[str]:
        """Return the files and folders of an area that are there, and could not be read."""
        if area not in self._unread_by_area:
            found = [*gaps.unreadable(self.ctx, [area]), *gaps.in_other_formats(self.ctx, [area])]
            self._unread_by_area[area] = [gap.file for gap in found]
        return self._unread_by_area[area]

    def on_new_log_lines(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return the findings, less those on old log lines if only what is new was asked for."""
        if self.changes is None:
            return list(findings)
        added = {(line.file, line.number) for line in self.changes.added_lines}
        return [finding for finding in findings if (finding.file, finding.line) in added]

    def from_reader(self, finding: Finding) -> Finding:
        """Return what a parser noted about a file, made fit to report."""
        own_folders = self.ctx.config.folders.all()
        own_paths = tuple(f"{path}/" for path in (CONFIG_FILE, *own_folders))
        is_own = f"{finding.file}/".startswith(own_paths)
        # Another tool's file answers to that tool, which may well accept it.
        severity = finding.severity if is_own else "warning"
        # The message may quote the value that could not be read.
        return Finding(finding.code, severity, finding.file, finding.line, redact(finding.message))


def _may_hold(unread: str, record_id: str) -> bool:
    """Return whether an unread file is named after a record, or could hold any record."""
    is_folder = not posixpath.splitext(unread)[1]
    if is_folder or unread.endswith(".jsonl"):
        return True
    name = posixpath.basename(record_id).lower()
    if numbered := re.fullmatch(r"(?:adr\W?)?0*(\d+)", name):
        name = numbered[1]
    as_word = rf"(?<![a-z\d])0*{re.escape(name)}(?![a-z\d])"
    return re.search(as_word, posixpath.basename(unread).lower()) is not None
