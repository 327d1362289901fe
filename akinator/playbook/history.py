"""The recorded cases, put together from their decisions, acts and observations."""

from collections import defaultdict
from contextlib import suppress

from akinator.model import ids
from akinator.model.entries import Entry, Role, verdict
from akinator.model.errors import Refusal
from akinator.playbook import entries
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cases import CaseSequel, PlaybookCase, sequel_of
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.entries import SituationData, act_id, data_of, time_after
from akinator.playbook.judging import judge
from akinator.playbook.situations import Situation, readings_of, time_of

_RESULT_BY_STANDING = {
    "verified": "confirmed",
    "failed": "failed",
    "pending": "acknowledged",
    "unknown": "unknown",
}
_FINAL_RESULTS = ("confirmed", "failed")


class History:
    """Every case that no correction has withdrawn.

    :ivar now: The ledger's clock, as an event time.
    :ivar cases: The cases, judged as of now, in event order.
    """

    def __init__(self, book: Book) -> None:
        self._book = book
        log = book.ctx.log
        decisions = log.rulings(entries.CASE)
        acts = {act.decision: act for act in log.live(log.select("act", entries.CASE))}
        self._observations = self._observations_by_target(decisions)
        found = []
        for decision in decisions:
            # A line that was edited into another shape does not hide the other cases.
            with suppress(Refusal):
                found.append(self._case(decision, acts.get(decision.id)))
        self.now = time_of(book.ctx.now(), "now")
        self.cases = judge(found, book.spec, self.now)

    def of_kind(self, rule: PromotedRule) -> list[PlaybookCase]:
        """Return the cases read with a rule's probes. Others say nothing about it."""
        return self.with_digest(rule.kind_digest)

    def with_digest(self, kind_digest: str) -> list[PlaybookCase]:
        return [case for case in self.cases if case.situation.kind_digest == kind_digest]

    def watched_by(self, rule: PromotedRule) -> list[PlaybookCase]:
        """Return the cases that matched a rule while its present approval was in force."""
        if rule.approval is None:
            return []
        return [case for case in self.cases if rule.approval.id in case.watched]

    def outcomes_due(self) -> list[Entry]:
        """Return an outcome for each case whose standing has changed since its last one.

        These let the rest of the ledger see a standing as it sees any act's outcome.
        """
        due = list(filter(None, map(self._outcome_due, self.cases)))
        # One that the log already has was withdrawn by a correction, and must stay so.
        logged = {entry.id for entry in self._book.ctx.log.with_ids(entry.id for entry in due)}
        return [entry for entry in due if entry.id not in logged]

    def _observations_by_target(self, decisions: list[Entry]) -> dict[str, list[Entry]]:
        """Return the sequels and outcomes of these cases and their acts, by what they name."""
        log = self._book.ctx.log
        case_ids = [decision.id for decision in decisions]
        targets = [*case_ids, *map(act_id, case_ids)]
        by_target = defaultdict(list)
        for kind in (entries.SEQUEL, "outcome"):
            for entry in log.live(log.about(targets, kind)):
                for ref in entry.refs:
                    by_target[ref].append(entry)
        return by_target

    def _case(self, decision: Entry, act: Entry | None) -> PlaybookCase:
        """Return a case that is not yet judged, or raise Refusal if its records are not one."""
        spec = self._book.spec
        logged = data_of(decision, SituationData)
        if logged is None:
            raise Refusal("not a case")
        situation = Situation(
            entity=logged.entity,
            at=time_of(logged.at, "at"),
            features=readings_of(logged.features, spec, "features"),
            id=logged.situation_id,
            kind_digest=logged.kind_digest or self._book.first_kind,
        )
        observations = self._observations[decision.id] + self._observations[act_id(decision.id)]
        sequel = CaseSequel()
        for entry in observations:
            if entry.kind == entries.SEQUEL:
                sequel = sequel.updated(sequel_of(entry.data, spec))
        return PlaybookCase(
            id=decision.id,
            situation=situation,
            answer=_answer(logged.diagnosis, act),
            sequel=sequel,
            watched=logged.watched,
            fires=logged.fires,
            reported=_reported(observations),
        )

    def _outcome_due(self, case: PlaybookCase) -> Entry | None:
        result = _RESULT_BY_STANDING.get(case.standing)
        if result is None or case.reported:
            return None
        act = act_id(case.id)
        earlier = [entry for entry in self._observations[act] if _is_judged_outcome(entry)]
        if earlier and not _replaces(result, earlier[-1].result):
            return None
        ctx = self._book.ctx
        return ctx.entry(
            "observation",
            id=ids.derived_id("observation", act, result, str(len(earlier))),
            at=time_after(ctx, earlier),
            kind="outcome",
            result=result,
            detail=case.reason,
            refs=(act, case.id, *self._agreeing_fires(case)),
            data={"standing": case.standing},
        )

    def _agreeing_fires(self, case: PlaybookCase) -> list[str]:
        """Return the fires that gave this case's answer, and so share its outcome."""
        fired = [rule for rule in self._book.rules if rule.id in case.fires]
        return [case.fires[rule.id] for rule in fired if rule.definition.answer == case.answer]


def _answer(diagnosis: str, act: Entry | None) -> PlaybookAnswer:
    if act is None:
        return PlaybookAnswer(diagnosis)
    intent = str(act.data.get("intent", ""))
    preset = str(act.data.get("preset", ""))
    return PlaybookAnswer(diagnosis, intent, preset)


def _is_judged_outcome(entry: Entry) -> bool:
    """Return whether an outcome came from `outcomes_due`, and not from a person."""
    return entry.is_outcome and "standing" in entry.data


def _reported(observations: list[Entry]) -> str:
    """Return the result that someone gave a case, if it overrules the check."""
    outcomes = [entry for entry in observations if entry.is_outcome]
    outcome = verdict(entry for entry in outcomes if not _is_judged_outcome(entry))
    if outcome is None or outcome.result not in _FINAL_RESULTS:
        return ""
    # A worker's word may count against an answer, but cannot earn it a rule.
    if outcome.result == "confirmed" and outcome.role == Role.WORKER:
        return ""
    return outcome.result


def _replaces(result: str, last_result: str) -> bool:
    """Return whether logging a result would change what the ledger holds for an act."""
    if last_result in _FINAL_RESULTS and result not in _FINAL_RESULTS:
        return False
    return result != last_result
