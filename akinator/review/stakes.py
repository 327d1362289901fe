"""What the ledger says about the changed files: the mandates on them, and what once broke there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from akinator.checks.changes import Changes
from akinator.formats.secrets import redact
from akinator.model.documents import Failure, Knowledge, Rule
from akinator.model.results import clipped
from akinator.reverts.lines import is_routine
from akinator.review.changed_files import FILES_NAMED, ChangedFiles
from akinator.rules.listing import whole

_MANDATES_QUOTED = 5
_SYMPTOM_LENGTH = 200
_EVERY_FILE = frozenset(["**", "**/*"])
_CODE_SPAN = re.compile(r"`([^`]+)`")
# Shorter words, such as `id` or `src`, are in every change.
_NAME = re.compile(r"[A-Za-z_]\w{3,}")


class PastFailure(Struct, frozen=True):
    """A failure. `files` names the first few of the `count` changed files among its paths."""

    id: str
    title: str
    file: str
    date: str
    symptom: str
    files: list[str]
    count: int


class QuotedMandate(Struct, frozen=True):
    """A mandate, and its line in its rule's file."""

    text: str
    line: int


class Governing(Struct, frozen=True):
    """A rule or lesson whose scope takes in `count` changed files. `files` names the first few.

    `mandates` holds a few of its `mandate_count`, and `failures` is what it was written against.
    """

    id: str
    type: str
    title: str
    file: str
    scope: tuple[str, ...]
    files: list[str]
    count: int
    everywhere: bool = False
    mandates: list[QuotedMandate] = []
    mandate_count: int = 0
    failures: list[PastFailure] = []


class Stakes:
    """The ledger's records, set against the files of one change."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._ctx = changes.ctx
        self._changed = ChangedFiles(filter(changes.is_outside_ledger, changes.files))

    def governing(self) -> list[Governing]:
        """Return the rules and lessons in force on a changed file, most telling first."""
        found = filter(None, map(self._governing, self._binding_records()))
        # A narrow rule with a failure behind it is the one that a reviewer would not think of.
        return sorted(found, key=lambda each: (each.everywhere, not each.failures, each.count))

    def past_failures(self) -> list[PastFailure]:
        """Return the failures in the changed files. Those that share most of theirs come first."""
        touched = [failure for failure in self._failures.values() if failure.count]

        def share_and_date(failure: PastFailure) -> tuple[float, str]:
            return failure.count / len(self._paths_by_failure[failure.id]), failure.date

        return sorted(touched, key=share_and_date, reverse=True)

    def _binding_records(self) -> Iterator[Rule | Knowledge]:
        for rule in self._ctx.docs.rules():
            if rule.binds_people and not rule.on_request:
                yield rule
        now = self._ctx.now()
        for knowledge in self._ctx.docs.knowledge():
            if knowledge.in_force and not knowledge.is_note and not knowledge.has_expired(now):
                yield knowledge

    def _governing(self, record: Rule | Knowledge) -> Governing | None:
        reach = self._changed.in_scope(record.matched_scope)
        if not reach.total:
            return None
        mandates = []
        if isinstance(record, Rule):
            mandates = [QuotedMandate(whole(record, each), each.line) for each in record.mandates]
        return Governing(
            id=record.id,
            type=record.type,
            title=record.title,
            file=record.file,
            scope=record.scope,
            files=reach.files,
            count=reach.total,
            everywhere=not record.scope or not _EVERY_FILE.isdisjoint(record.scope),
            mandates=self._most_telling(mandates),
            mandate_count=len(mandates),
            failures=list(self._failures_behind[record.id].values()),
        )

    def _most_telling(self, mandates: list[QuotedMandate]) -> list[QuotedMandate]:
        """Return a few mandates. Of a long guide's, those that name what the change touches."""
        if len(mandates) <= _MANDATES_QUOTED:
            return mandates
        chosen = sorted(mandates, key=self._names_touched, reverse=True)[:_MANDATES_QUOTED]
        return sorted(chosen, key=lambda mandate: mandate.line)

    def _names_touched(self, mandate: QuotedMandate) -> int:
        """Return how many of a mandate's code spans have all their names in the change."""
        spans = [set(_NAME.findall(span)) for span in _CODE_SPAN.findall(mandate.text)]
        return sum(names <= self._names_in_change for names in spans if names)

    @cached_property
    def _names_in_change(self) -> set[str]:
        names = set()
        for diff in self._changes.diffs:
            if diff.path in self._changed and not is_routine(diff.path):
                texts = [diff.path, *(line.text for line in diff.added)]
                names.update(_NAME.findall("\n".join(texts)))
        return names

    @cached_property
    def _paths_by_failure(self) -> dict[str, set[str]]:
        """Each failure's paths, with those of the failures that were merged into it."""
        survivors = self._ctx.docs.merges.survivors()
        paths: dict[str, set[str]] = defaultdict(set)
        for failure in self._ctx.docs.failures():
            paths[survivors.get(failure.id, failure.id)].update(failure.paths)
        return paths

    @cached_property
    def _failures(self) -> dict[str, PastFailure]:
        failures = self._ctx.docs.merges.unmerged()
        return {failure.id: self._described(failure) for failure in failures}

    def _described(self, failure: Failure) -> PastFailure:
        paths = sorted(self._paths_by_failure[failure.id])
        # Nearly every fix touches the changelog, which says nothing of where it broke.
        files = [path for path in paths if path in self._changed and not is_routine(path)]
        return PastFailure(
            id=failure.id,
            title=failure.title,
            file=failure.file,
            date=failure.date,
            # Once it is cut, the review's own redaction would not know a secret.
            symptom=clipped(redact(failure.symptom), _SYMPTOM_LENGTH),
            files=files[:FILES_NAMED],
            count=len(files),
        )

    @cached_property
    def _failures_behind(self) -> dict[str, dict[str, PastFailure]]:
        """The failures that each rule comes from, and that each lesson has as evidence."""
        docs = self._ctx.docs
        # A successor still stands against the failure that its first version was written for.
        successors = docs.successors("rule")
        survivors = docs.merges.survivors()
        behind: dict[str, dict[str, PastFailure]] = defaultdict(dict)
        for link in (*docs.links("rule", "introduced_by"), *docs.links("knowledge", "evidence")):
            target = link.target or ""
            if failure := self._failures.get(survivors.get(target, target)):
                for record in _with_successors(link.source, successors):
                    behind[record][failure.id] = failure
        return behind


def _with_successors(record: str, successors: dict[str, tuple[str, ...]]) -> list[str]:
    """Return a record's id, and those of all that have taken its place, however indirectly."""
    chain = [record]
    # The list grows while it is read.
    for each in chain:
        chain += [successor for successor in successors.get(each, ()) if successor not in chain]
    return chain
