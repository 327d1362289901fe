"""Storing cases. Every id is derived from the case, so one that comes twice, in any clone, is stored once."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from akinator.model import ids
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.playbook import entries, progress
from akinator.playbook.book import Book
from akinator.playbook.cases import CaseSequel, why_unverified
from akinator.playbook.conditions import condition
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.history import History, act_id, sequel_of
from akinator.playbook.situations import Line, Situation, fields_of, name_of, situation_of, spelled
from akinator.playbook.spec import Spec
from akinator.store.context import Context

_KNOWN = {
    "entity",
    "at",
    "features",
    "situation_id",
    "kind_digest",
    "snapshot",
    *PlaybookAnswer._fields,
}
_KNOWN |= {*CaseSequel.__struct_fields__, "route", "rule", "audit"}


class RecordedCases(Struct, frozen=True):
    """`cases` has an id for each case that was sent; `standings` counts them."""

    cases: list[str]
    new: int
    standings: dict[str, int]
    notes: list[str]


class _Sent(NamedTuple):
    line: int
    id: str
    situation: Situation
    answer: PlaybookAnswer
    sequel: CaseSequel


def record(ctx: Context, lines: Sequence[Line], file: str = "cases") -> RecordedCases:
    """Store cases, each a mapping or a line of JSON: all of them or, if one is wrong, none."""
    ctx.require_supervisor("record cases")
    book, ignored = Book(ctx), set[str]()
    sent = list(_read(book, lines, file, ignored))
    wanted = [entry for case in sent for entry in _ids(book, case)]
    stored = {entry.id: entry for entry in ctx.log.with_ids(wanted)}
    new = sum(case_id not in stored for case_id in {case.id for case in sent})
    sequels = {
        it.id: ctx.log.citing(it.id, kind=entries.SEQUEL) if it.id in stored else [] for it in sent
    }
    for case in sent:
        for entry in _entries(book, case, stored, file):
            if entry.kind == entries.SEQUEL:
                entry = msgspec.structs.replace(entry, at=entries.after(ctx, sequels[case.id]))
                sequels[case.id].append(entry)
            stored[entry.id] = entry
            ctx.write.append(entry)
    history = History(book)
    case_ids = dict.fromkeys(case.id for case in sent)
    judged = [case for case in history.cases if case.id in case_ids]
    notes = [*why_unverified(judged), *progress.advance(book, history)]
    if masked := [case for case in judged if case.shifted]:
        moved = ", ".join(sorted({name for case in masked for name in case.shifted}))
        notes.append(
            f"These actions also moved {moved} off its normal, and may hide a fault: {progress.named(masked)}."
        )
    if ignored:
        notes.append(
            f"Not stored, since neither a case nor the spec has them: {', '.join(sorted(ignored)[:10])}."
        )
    return RecordedCases(
        list(case_ids), new, dict(Counter(case.standing for case in judged)), notes
    )


def _read(book: Book, lines: Iterable[Line], file: str, ignored: set[str]) -> Iterator[_Sent]:
    spec, earlier = book.spec, set[str]()
    for number, line in enumerate(lines, 1):
        if isinstance(line, str | bytes) and not line.strip():
            continue
        try:
            fields = _completed(book, fields_of(line), earlier)
            situation, answer = situation_of(fields, spec), _answer(fields, spec)
            sequel = sequel_of(dict(fields), spec)
            _check(fields, situation, sequel, spec)
        except Refusal as refusal:
            refusal.file, refusal.line = file, number
            raise
        if "facts" not in fields:
            ignored |= (
                fields.keys() - _KNOWN | fields.get("features", {}).keys() - spec.features.keys()
            )
        earlier.add(case_id := _case_id(situation, answer.diagnosis))
        yield _Sent(number, case_id, situation, answer, sequel)


def _case_id(situation: Situation, diagnosis: str) -> str:
    """With the diagnosis, since an audit gives one situation two answers."""
    return ids.derived_id("decision", entries.CASE, situation.entity, str(situation.at), diagnosis)


def _completed(book: Book, fields: Mapping[str, Any], earlier: Container[str]) -> Mapping[str, Any]:
    """A case that is sent again need not repeat its features, nor its diagnosis if its situation has only one."""
    if fields.keys().isdisjoint(("features", "facts", "snapshot")):
        fields = {**fields, "features": {}}
    if fields.get("diagnosis"):
        return fields
    situation = situation_of(fields, book.spec)
    possible = {_case_id(situation, code): code for code in (*book.spec.diagnoses, "unknown")}
    known = [
        code
        for case_id, code in possible.items()
        if case_id in earlier or book.ctx.log.get(case_id)
    ]
    return {**fields, "diagnosis": known[0]} if len(known) == 1 else fields


def _answer(fields: Mapping[str, Any], spec: Spec) -> PlaybookAnswer:
    def declared(field: str, known: Iterable[str]) -> str:
        typed, names = name_of(fields.get(field), field), list(known)
        found = [name for name in names if name == typed] or [
            name for name in names if name.lower() == typed.lower()
        ]
        if not found and (typed or field == "diagnosis"):
            cause = f"the spec declares no {field} {typed!r}" if typed else "`diagnosis` is missing"
            raise Refusal(cause, f"Use one of: {', '.join(names)}." if names else "Leave it out.")
        return found[0] if found else ""

    diagnosis = declared("diagnosis", dict.fromkeys((*spec.diagnoses, "unknown")))
    intent = declared("intent", spec.intents)
    return PlaybookAnswer(
        diagnosis, intent, declared("preset", spec.intents[intent].presets) if intent else ""
    )


def _check(fields: Mapping[str, Any], situation: Situation, sequel: CaseSequel, spec: Spec) -> None:
    for part, kept in (("features", situation.features), ("closing", sequel.closing)):
        for name, value in (fields.get(part) or {}).items():
            if (
                name in spec.features
                and name not in kept
                and value is not None
                and not isinstance(value, float)
            ):
                raise Refusal(
                    f"{part}.{name} is not {'a boolean' if spec.features[name] else 'a number'}",
                    "Correct it.",
                )
    for name, at in (("closed_at", sequel.closed_at), ("reopened_at", sequel.reopened_at)):
        if at is not None and at < situation.at:
            raise Refusal(f"`{name}` is before `at`", "Correct one of the times.")


def _ids(book: Book, case: _Sent) -> list[str]:
    fires = [entries.fire_id(rule.id, case.situation) for rule in book.rules if rule.term]
    return [case.id, act_id(case.id), _sequel_id(case), *fires]


def _sequel_id(case: _Sent) -> str:
    return ids.derived_id(
        "observation", case.id, msgspec.json.encode(case.sequel, order="sorted").decode()
    )


def _entries(book: Book, case: _Sent, stored: dict[str, Entry], file: str) -> Iterator[Entry]:
    """What the log lacks of this case."""
    ctx, (_, _, situation, answer, sequel) = book.ctx, case
    action = {"intent": answer.intent, "preset": answer.preset}
    act = stored.get(act_id(case.id))
    if decision := stored.get(case.id):
        before = decision.data.get("features", {})
        differs = [
            name for name, value in situation.features.items() if before.get(name, value) != value
        ]
        if differs or (act and answer.intent and act.data != action):
            cause = f"{case.id} has this entity, time and diagnosis, with another {differs[0] if differs else 'action'}"
            raise Refusal(cause, "Give a second answer its own `at`.", file=file, line=case.line)
        if situation.features.keys() - before.keys():
            added = ctx.amendment(
                decision, data=decision.data | {"features": before | situation.features}
            )
            yield msgspec.structs.replace(
                added, seq=max(added.seq, decision.seq + 1)
            )  # the last may be staged still
    elif situation.features:
        yield _decision(book, case, stored)
    else:
        remedy = f"The spec has: {', '.join(book.spec.features)}."
        raise Refusal(
            "the case is new, and has none of the spec's features",
            remedy,
            file=file,
            line=case.line,
        )
    if answer.intent and not act:
        what = f"{answer.intent} {answer.preset} on {situation.entity}".replace("  ", " ")
        yield ctx.entry(
            "act", id=act_id(case.id), cls=entries.CASE, what=what, decision=case.id, data=action
        )
    if sequel != CaseSequel() and _sequel_id(case) not in stored:
        times = {
            name: spelled(at)
            for name in ("closed_at", "reopened_at")
            if (at := getattr(sequel, name))
        }
        told = ["acknowledged"] * sequel.acknowledged + [
            f"{name[:-3]} {at}" for name, at in times.items()
        ]
        yield ctx.entry(
            "observation",
            id=_sequel_id(case),
            kind=entries.SEQUEL,
            detail=f"{situation.entity}: {', '.join(told) or 'closing readings'}",
            refs=(case.id,),
            data=entries.as_data(sequel) | times,
        )


def _decision(book: Book, case: _Sent, stored: dict[str, Entry]) -> Entry:
    """It names the approvals that it was recorded under, so that "after approval" does not rest on any clock."""
    situation = case.situation
    kind_digest = situation.kind_digest or book.settings.kind_digest
    watched = tuple(
        rule.approval.id
        for rule in book.rules
        if rule.approval and rule.in_service and kind_digest in ("", rule.kind_digest)
        if condition(rule.definition.when, book.spec.features).holds(situation.features)
    )
    fires = {
        it.id: fire
        for it in book.rules
        if it.term and (fire := entries.fire_id(it.id, situation)) in stored
    }
    return book.ctx.entry(
        "decision",
        id=case.id,
        cls=entries.CASE,
        what=f"{case.answer.diagnosis} on {situation.entity} at {spelled(situation.at)}",
        refs=tuple(fires.values()),
        data=entries.seen(
            situation,
            kind_digest=kind_digest,
            diagnosis=case.answer.diagnosis,
            watched=watched,
            fires=fires,
        ),
    )
