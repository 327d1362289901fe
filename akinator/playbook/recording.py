"""Storing cases. One that is sent again adds only what the log lacks of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from akinator.model import ids
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.playbook import entries, progress
from akinator.playbook.book import Book
from akinator.playbook.case_lines import SentCase, read_cases
from akinator.playbook.cases import CaseSequel, PlaybookCase, name_some, why_unverified
from akinator.playbook.entries import act_id
from akinator.playbook.history import History
from akinator.playbook.situations import Line, Situation, spell_time
from akinator.store.context import Context

_MOST_KEYS_NAMED = 10


class RecordedCases(Struct, frozen=True):
    """The cases that were sent.

    :ivar cases: Their ids.
    :ivar new: How many of them the log did not have.
    :ivar standings: How many of them have each standing.
    """

    cases: list[str]
    new: int
    standings: dict[str, int]
    notes: list[str]


def record(ctx: Context, lines: Sequence[Line], file: str = "cases") -> RecordedCases:
    """Store cases, each a mapping or a line of JSON: all of them or, if one is wrong, none."""
    ctx.require_supervisor("record cases")
    book = Book(ctx)
    sent = read_cases(book, lines, file)
    sent_ids = dict.fromkeys(case.id for case in sent)
    recorder = _Recorder(book, sent)
    new = sum(not recorder.has(case_id) for case_id in sent_ids)
    for case in sent:
        try:
            recorder.store(case)
        except Refusal as refusal:
            refusal.file = file
            refusal.line = case.line
            raise

    history = History(book)
    judged = [case for case in history.cases if case.id in sent_ids]
    notes = [
        *why_unverified(judged),
        *progress.advance(book, history),
        *_masking_notes(judged),
        *_ignored_notes(sent),
    ]
    standings = Counter[str](case.standing for case in judged)
    return RecordedCases(list(sent_ids), new, dict(standings), notes)


class _Recorder:
    """Stages the records of sent cases."""

    def __init__(self, book: Book, sent: list[SentCase]) -> None:
        self._book = book
        self._ctx = book.ctx
        # Only a rule that was approved at some time can have fired.
        self._approved_ids = [rule.id for rule in book.rules if rule.term]
        # Two look-ups serve the whole file, and what is staged is added to them. Asking the log
        # between writes would take 0.5 ms a case, since it then indexes what was just staged.
        wanted = [record_id for case in sent for record_id in self._ids_around(case)]
        self._logged = {entry.id: entry for entry in self._ctx.log.with_ids(wanted)}
        self._sequels_by_case: dict[str, list[Entry]] = defaultdict(list)
        for sequel in self._ctx.log.about([case.id for case in sent], entries.SEQUEL):
            for case_id in sequel.refs:
                self._sequels_by_case[case_id].append(sequel)

    def has(self, record_id: str) -> bool:
        return record_id in self._logged

    def store(self, case: SentCase) -> None:
        """Stage what the log lacks of a case, or raise Refusal if it contradicts the log."""
        decision = self._logged.get(case.id)
        if decision:
            self._require_same(case, decision)
            self._add_features(case, decision)
        else:
            self._stage(self._decision(case))
        if case.answer.intent and not self.has(act_id(case.id)):
            self._stage(self._act(case))
        if case.sequel != CaseSequel() and not self.has(_sequel_id(case)):
            sequel = self._sequel(case)
            self._stage(sequel)
            self._sequels_by_case[case.id].append(sequel)

    def _stage(self, entry: Entry) -> None:
        self._ctx.write.append(entry)
        self._logged[entry.id] = entry

    def _ids_around(self, case: SentCase) -> list[str]:
        fires = self._possible_fires(case.situation)
        return [case.id, act_id(case.id), _sequel_id(case), *fires.values()]

    def _possible_fires(self, situation: Situation) -> dict[str, str]:
        return {rule: entries.fire_id(rule, situation) for rule in self._approved_ids}

    def _require_same(self, case: SentCase, decision: Entry) -> None:
        logged = decision.data.get("features", {})
        sent = case.situation.features
        differing = [name for name in sent if name in logged and logged[name] != sent[name]]
        act = self._logged.get(act_id(case.id))
        if act and case.answer.intent and act.data != _action_data(case):
            differing.append("action")
        if differing:
            cause = f"{case.id} has this entity, time and diagnosis, with another {differing[0]}"
            raise Refusal(cause, "Give a second answer its own `at`.")

    def _add_features(self, case: SentCase, decision: Entry) -> None:
        logged = decision.data.get("features", {})
        features = logged | case.situation.features
        if len(features) > len(logged):
            self._stage(self._ctx.amendment(decision, data=decision.data | {"features": features}))

    def _decision(self, case: SentCase) -> Entry:
        situation = case.situation
        if not situation.features:
            remedy = f"The spec has: {', '.join(self._book.spec.features)}."
            raise Refusal("the case is new, and has none of the spec's features", remedy)
        kind_digest = situation.kind_digest or self._book.settings.kind_digest
        possible_fires = self._possible_fires(situation)
        fires = {rule: fire for rule, fire in possible_fires.items() if self.has(fire)}
        data = entries.situation_data(
            situation,
            kind_digest=kind_digest,
            diagnosis=case.answer.diagnosis,
            watched=tuple(self._watching_approvals(situation, kind_digest)),
            fires=fires,
        )
        return self._ctx.entry(
            "decision",
            id=case.id,
            cls=entries.CASE,
            what=f"{case.answer.diagnosis} on {situation.entity} at {spell_time(situation.at)}",
            refs=tuple(fires.values()),
            data=data,
        )

    def _watching_approvals(self, situation: Situation, kind_digest: str) -> Iterator[str]:
        """Yield the approval of each rule in service that matches a situation.

        A case names these, so that "recorded after the approval" does not rest on any clock.
        """
        for rule in self._book.rules:
            if not rule.approval or not rule.in_service:
                continue
            if kind_digest not in ("", rule.kind_digest):
                continue
            if self._book.condition(rule.definition.when).holds(situation.features):
                yield rule.approval.id

    def _act(self, case: SentCase) -> Entry:
        action = f"{case.answer.intent} {case.answer.preset}".strip()
        return self._ctx.entry(
            "act",
            id=act_id(case.id),
            cls=entries.CASE,
            what=f"{action} on {case.situation.entity}",
            decision=case.id,
            data=_action_data(case),
        )

    def _sequel(self, case: SentCase) -> Entry:
        sequel = case.sequel
        data = entries.as_data(sequel)
        events = []
        if sequel.acknowledged:
            events.append("acknowledged")
        if sequel.closed_at:
            data["closed_at"] = spell_time(sequel.closed_at)
            events.append(f"closed {data['closed_at']}")
        if sequel.reopened_at:
            data["reopened_at"] = spell_time(sequel.reopened_at)
            events.append(f"reopened {data['reopened_at']}")
        return self._ctx.entry(
            "observation",
            id=_sequel_id(case),
            # Sequels are merged in the order of their times, and the latest word counts.
            at=entries.time_after(self._ctx, self._sequels_by_case[case.id]),
            kind=entries.SEQUEL,
            detail=f"{case.situation.entity}: {', '.join(events) or 'closing readings'}",
            refs=(case.id,),
            data=data,
        )


def _action_data(case: SentCase) -> dict[str, str]:
    return {"intent": case.answer.intent, "preset": case.answer.preset}


def _sequel_id(case: SentCase) -> str:
    content = msgspec.json.encode(case.sequel, order="sorted").decode()
    return ids.derived_id("observation", case.id, content)


def _masking_notes(cases: list[PlaybookCase]) -> Iterator[str]:
    masked = [case for case in cases if case.shifted]
    if masked:
        moved = ", ".join(sorted({name for case in masked for name in case.shifted}))
        yield (
            f"These actions also moved {moved} off its normal, "
            f"and may hide a fault: {name_some(masked)}."
        )


def _ignored_notes(sent: list[SentCase]) -> Iterator[str]:
    ignored = sorted({key for case in sent for key in case.ignored_keys})
    if ignored:
        names = ", ".join(ignored[:_MOST_KEYS_NAMED])
        yield f"Not stored, since neither a case nor the spec has them: {names}."
