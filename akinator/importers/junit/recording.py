"""Writing what reports say into the log, so that each report counts once."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, structs

from akinator.decisions import observations
from akinator.formats.new_text import free_text
from akinator.importers.junit.messages import key_of
from akinator.importers.junit.report import EndedTest, JunitReport, read_report
from akinator.model import ids
from akinator.model.choices import OutcomeResult
from akinator.model.entries import FAILING_TEST, Entry
from akinator.model.errors import Refusal
from akinator.model.results import clipped, counted
from akinator.store.context import Context

_LONGEST_NAME = 200
_LONGEST_MESSAGE = 300
_FAILURES_IN_AN_OUTCOME = 5


class Sighting(Struct, frozen=True):
    """A failing or flaky test, and its observation. One that is not new was imported before."""

    id: str
    key: str
    test: str
    message: str
    flaky: bool
    is_new: bool


class ImportedTests(Struct, frozen=True):
    """What some reports held. `outcome` is the id of the start's outcome, if one was named."""

    passed: int
    failed: int
    flaky: int
    skipped: int
    result: OutcomeResult
    observations: list[Sighting]
    outcome: str = ""
    notes: list[str] = []

    @property
    def summary(self) -> str:
        """The counts in a sentence."""
        tests = counted(self.passed + self.failed + self.flaky + self.skipped, "test")
        return (
            f"{tests}: {self.passed:,} passed, {self.failed:,} failed, "
            f"{self.flaky:,} flaky, {self.skipped:,} skipped."
        )


def read_reports(files: Sequence[str | Path]) -> list[JunitReport]:
    """Return each distinct report, or raise Refusal if any file is not one."""
    if not files:
        raise Refusal("no report was named", "Name one or more JUnit XML files.")
    return list({report.digest: report for report in map(read_report, files)}.values())


def record(ctx: Context, reports: Sequence[JunitReport], start: str) -> ImportedTests:
    """Log the failing and flaky tests that the log lacks, and give a start its outcome."""
    endings = Counter(test.ending for report in reports for test in report.tests)
    imported = ImportedTests(
        passed=endings["passed"],
        failed=endings["failed"],
        flaky=endings["flaky"],
        skipped=endings["skipped"],
        result=_result(reports),
        observations=[seen for report in reports for seen in _observe(ctx, report)],
    )
    if not start:
        return imported
    return structs.replace(imported, outcome=_judge(ctx, start, reports, imported))


def _result(reports: Sequence[JunitReport]) -> OutcomeResult:
    endings = {test.ending for report in reports for test in report.tests}
    if "failed" in endings:
        return "failed"
    if endings <= {"skipped"}:
        return "unknown"
    return "confirmed"


def _observe(ctx: Context, report: JunitReport) -> list[Sighting]:
    """Return the sightings of one report, having logged those that are new."""
    troubled = [test for test in report.tests if test.ending in ("failed", "flaky")]
    sightings = {seen.id: seen for seen in (_sighting(report, test) for test in troubled)}
    for logged in ctx.log.with_ids(sightings):
        sightings[logged.id] = structs.replace(sightings[logged.id], is_new=False)
    ctx.write.append(*(_entry(ctx, seen) for seen in sightings.values() if seen.is_new))
    return list(sightings.values())


def _sighting(report: JunitReport, test: EndedTest) -> Sighting:
    # Redaction comes first, since a cut could disguise a secret.
    name = free_text(test.name)
    message = clipped(free_text(test.message), _LONGEST_MESSAGE)
    key = key_of(name, message)
    return Sighting(
        id=ids.derived_id("observation", report.digest, key),
        key=key,
        test=clipped(name, _LONGEST_NAME),
        message=message,
        flaky=test.ending == "flaky",
        is_new=True,
    )


def _entry(ctx: Context, seen: Sighting) -> Entry:
    """Return a line that depends on the report alone, so that every clone writes the same."""
    data = {"test": seen.test, "flaky": seen.flaky}
    return ctx.entry(
        "observation",
        id=seen.id,
        kind=FAILING_TEST,
        key=seen.key,
        detail=_in_words(seen),
        data=data,
    )


def _in_words(seen: Sighting) -> str:
    how = "is flaky" if seen.flaky else "failed"
    if not seen.message:
        return f"{seen.test} {how}"
    return f"{seen.test} {how}: {seen.message}"


def _judge(
    ctx: Context, start: str, reports: Sequence[JunitReport], imported: ImportedTests
) -> str:
    """Return the id of the outcome that these reports give a start, logging it if it is new."""
    [judged] = observations.judged(ctx, [start])
    if not judged.is_start:
        remedy = "Name a start by its id or its work."
        raise Refusal(f"{judged.id} is not a start", remedy, parameters=("start",))
    digests = sorted(report.digest for report in reports)
    outcome_id = ids.derived_id("observation", judged.id, *digests)
    if ctx.log.get(outcome_id):
        return outcome_id
    failures = sorted(_in_words(seen) for seen in imported.observations if not seen.flaky)
    detail = "\n".join([imported.summary, *failures[:_FAILURES_IN_AN_OUTCOME]])
    outcome = observations.outcome_entry(ctx, [judged.id], imported.result, detail)
    ctx.write.append(structs.replace(outcome, id=outcome_id), to_outbox=True)
    return outcome_id
