"""The recorded cases, put together from their decisions, acts and observations."""

from collections import defaultdict
from contextlib import suppress

from akinator.model import ids
from akinator.model.entries import Entry, Role, verdict
from akinator.model.errors import Refusal
from akinator.playbook import entries
from akinator.playbook.book import Book, Promoted
from akinator.playbook.cases import CaseSequel, PlaybookCase, judge
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.entries import Seen, after, data_of
from akinator.playbook.situations import Situation, readings_of, time_of
from akinator.playbook.spec import Spec

_RESULTS = {
    "verified": "confirmed",
    "failed": "failed",
    "pending": "acknowledged",
    "unknown": "unknown",
}


def act_id(case_id: str) -> str:
    return ids.derived_id("act", entries.CASE, case_id)


def sequel_of(fields: dict[str, object], spec: Spec) -> CaseSequel:
    """From a line of input, or from the data of a logged sequel, which is spelled the same."""
    closed, reopened, closing = (
        fields.get("closed_at"),
        fields.get("reopened_at"),
        fields.get("closing"),
    )
    if not isinstance(acknowledged := fields.get("acknowledged") or False, bool):
        raise Refusal("`acknowledged` is not true, false or null", "Correct the line.")
    return CaseSequel(
        acknowledged,
        time_of(closed, "closed_at") if closed else None,
        readings_of(closing, spec, "closing") if closing else {},
        time_of(reopened, "reopened_at") if reopened else None,
    )


class History:
    """Every case that no correction has withdrawn, judged as of now, in event order."""

    def __init__(self, book: Book) -> None:
        self._book = book
        log = book.ctx.log
        acts = {act.decision: act for act in log.live(log.select("act", entries.CASE))}
        self.about: dict[str, list[Entry]] = defaultdict(
            list
        )  # sequels and outcomes, by what they refer to
        decisions = log.rulings(entries.CASE)
        targets = [
            *(it.id for it in acts.values()),
            *(name for it in decisions for name in (it.id, act_id(it.id))),
        ]
        for kind in (entries.SEQUEL, "outcome"):
            for entry in log.live(log.about(targets, kind)):
                for ref in entry.refs:
                    self.about[ref].append(entry)
        found = []
        for decision in decisions:
            with suppress(Refusal):  # a line that was edited into another shape
                found.append(self._case(decision, acts.get(decision.id)))
        self.cases = judge(found, book.spec, time_of(book.ctx.now(), "--now"))

    def of_kind(self, rule: Promoted) -> list[PlaybookCase]:
        """Readings taken with other probes say nothing about a rule."""
        return [case for case in self.cases if case.situation.kind_digest == rule.kind_digest]

    def outcomes_due(self) -> list[Entry]:
        """An ordinary outcome for each case whose standing has changed, so the rest of the ledger sees it too."""
        ctx, due = self._book.ctx, []
        for case in self.cases:
            act, result = act_id(case.id), _RESULTS.get(case.standing)
            earlier = [
                entry
                for entry in self.about.get(act, ())
                if entry.is_outcome and "standing" in entry.data
            ]
            said = earlier[-1].result if earlier else ""
            outranked = said in ("confirmed", "failed") and result not in ("confirmed", "failed")
            if result and result != said and not outranked and not case.reported:
                due.append(
                    ctx.entry(
                        "observation",
                        id=ids.derived_id("observation", act, result, str(len(earlier))),
                        at=after(ctx, earlier),
                        kind="outcome",
                        result=result,
                        detail=case.reason,
                        refs=(act, case.id, *self._fires_that_agree(case)),
                        data={"standing": case.standing},
                    )
                )
        withdrawn = {entry.id for entry in ctx.log.with_ids(entry.id for entry in due)}
        return [entry for entry in due if entry.id not in withdrawn]

    def _fires_that_agree(self, case: PlaybookCase) -> list[str]:
        rules = self._book.rules if case.fires else ()
        return [
            case.fires[it.id]
            for it in rules
            if it.id in case.fires and it.definition.answer == case.answer
        ]

    def _case(self, decision: Entry, act: Entry | None) -> PlaybookCase:
        spec = self._book.spec
        if (seen := data_of(decision, Seen)) is None:
            raise Refusal("not a case")
        action = act.data if act else {}
        about = self.about.get(decision.id, []) + self.about.get(act_id(decision.id), [])
        sequel = CaseSequel()
        for entry in about:
            if entry.kind == entries.SEQUEL:
                sequel = sequel.updated(sequel_of(entry.data, spec))
        said = verdict(it for it in about if it.is_outcome and "standing" not in it.data)
        counts = said and (
            said.result == "failed" or (said.result == "confirmed" and said.role != Role.WORKER)
        )
        return PlaybookCase(
            id=decision.id,
            situation=Situation(
                seen.entity,
                time_of(seen.at, "at"),
                readings_of(seen.features, spec, "features"),
                seen.situation_id,
                kind_digest=seen.kind_digest or self._book.first_kind,
            ),
            answer=PlaybookAnswer(
                seen.diagnosis, str(action.get("intent", "")), str(action.get("preset", ""))
            ),
            sequel=sequel,
            watched=seen.watched,
            fires=seen.fires,
            reported=said.result if said and counts else "",
        )
