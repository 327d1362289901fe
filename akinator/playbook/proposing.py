"""From verified cases to proposed rules."""

from collections import defaultdict
from typing import NamedTuple

import msgspec
from msgspec import Struct

from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.playbook import entries, progress, rule_files
from akinator.playbook.book import OPEN, Book, Promoted
from akinator.playbook.cases import PlaybookCase, distinct, why_unverified
from akinator.playbook.conditions import condition
from akinator.playbook.definition import (
    MAX_SOURCES,
    Definition,
    Kind,
    PlaybookAnswer,
    Provenance,
    Range,
    Recommend,
    ShadowExit,
    cap_of,
    envelope_of,
)
from akinator.playbook.drafting import draft
from akinator.playbook.history import History
from akinator.playbook.replay import cautions, replay, stances
from akinator.playbook.rulings import ruled
from akinator.playbook.status import PlaybookRuleStatus, rule_status
from akinator.playbook.validation import answer_faults, rule_faults
from akinator.store.context import Context

ENOUGH = 3
_RATE_CAP = 6


class WithheldProposal(Struct, frozen=True):
    """An answer that has verified cases and got no proposal, and why."""

    answer: str
    reason: str
    contradicting: tuple[str, ...] = ()


class PlaybookProposals(Struct, frozen=True):
    proposed: list[PlaybookRuleStatus]
    withheld: list[WithheldProposal]
    notes: list[str]


class _Key(NamedTuple):
    answer: PlaybookAnswer
    kind_digest: str
    cases: list[PlaybookCase]  # all of that kind
    verified: list[PlaybookCase]
    misread: list[
        PlaybookCase
    ]  # earlier looks at the verified situations, which the model took for something else
    rules: list[Promoted]


def propose(ctx: Context, *, when: str = "", diagnosis: str = "") -> PlaybookProposals:
    """Write a rule file for each answer that has earned one. `when` is an author's condition in place of a draft."""
    book = Book(ctx)
    book.require_whole()
    if diagnosis and diagnosis not in book.spec.diagnoses:
        raise Refusal(
            f"the spec has no diagnosis {diagnosis!r}",
            f"Use one of: {', '.join(book.spec.diagnoses)}.",
        )
    history = History(book)
    keys = [key for key in _keys(book, history) if diagnosis in ("", key.answer.diagnosis)]
    keys = _narrowed(book, keys, when) if when else keys
    made, withheld, taken = [], [], set[str]()
    for key in keys:
        outcome = _consider(book, key, when.strip(), taken)
        if isinstance(outcome, WithheldProposal):
            withheld.append(outcome)
        elif outcome:
            made.append(outcome)
    notes = [] if ctx.role == Role.WORKER else progress.advance(book, history)
    if not made:
        notes += [
            f"{rule.id} waits for approval." for rule in book.rules if rule.status == "proposed"
        ]
        notes += why_unverified(history.cases)
    book = Book(ctx)
    return PlaybookProposals(
        [rule_status(book, history, rule) for rule in book.rules if rule.id in made],
        withheld,
        notes,
    )


def _keys(book: Book, history: History) -> list[_Key]:
    of_kind, verified = defaultdict(list), defaultdict(list)
    for case in history.cases:
        digest = case.situation.kind_digest
        of_kind[digest].append(case)
        if case.standing == "verified" and book.settings.kind_digest in ("", digest):
            verified[case.answer, digest].append(case)
    return [
        _key(book, answer, kind, of_kind[kind], verified[answer, kind])
        for answer, kind in sorted(verified)
    ]


def _key(
    book: Book,
    answer: PlaybookAnswer,
    kind_digest: str,
    cases: list[PlaybookCase],
    verified: list[PlaybookCase],
) -> _Key:
    """A case that lacks the fault's own reading is no source, or the draft would have to do without that reading."""
    misread = [
        it
        for it in cases
        if it.needed == answer and it.answer.diagnosis not in (answer.diagnosis, "unknown")
    ]
    check = book.spec.recovery.get(answer.diagnosis)
    if check and any(check.reading in it.situation.features for it in verified):
        verified = [it for it in verified if check.reading in it.situation.features]
        misread = [it for it in misread if check.reading in it.situation.features]
    rules = [
        it for it in book.rules if (it.definition.answer, it.kind_digest) == (answer, kind_digest)
    ]
    return _Key(answer, kind_digest, cases, verified, misread, rules)


def _narrowed(book: Book, keys: list[_Key], when: str) -> list[_Key]:
    """The keys that an author's condition is about, each with the verified cases that it holds on."""
    holds = condition(when, book.spec.features).holds
    narrowed = [
        key._replace(verified=[it for it in key.verified if holds(it.situation.features)])
        for key in keys
    ]
    if not (found := [key for key in narrowed if distinct(key.verified) >= ENOUGH]):
        raise Refusal(
            f"--when holds on fewer than {ENOUGH} verified cases of any one answer",
            "Widen it, or record more.",
        )
    return found


def _consider(book: Book, key: _Key, when: str, taken: set[str]) -> str | WithheldProposal | None:
    """The id of a new proposal, or why there is none, or None where a rule already stands."""
    current = _current(key)
    reason = (
        "It is an author's own condition."
        if when
        else _why_replace(book, key, current)
        if current
        else ""
    )
    if current and not reason:
        return None
    if obstacle := _obstacle(book, key):
        return WithheldProposal(str(key.answer), obstacle)
    drafted = (when, key.verified) if when else _draft(book, key, current)
    if isinstance(drafted, WithheldProposal):
        return drafted
    when, sources = drafted
    definition = _definition(book, key, when, sources, current)
    if current and (definition.when, definition.cap) == (
        current.definition.when,
        current.definition.cap,
    ):
        return None
    if faults := list(rule_faults(definition, book.spec)):
        return WithheldProposal(str(key.answer), "; ".join(faults))
    diagnosis, intent, preset = key.answer
    stem = rule_files.free_stem(
        book, diagnosis if preset == diagnosis else f"{diagnosis} {intent}", taken
    )
    remarks = [f"It replaces `{current.id}` once it is active. {reason}"] if current else []
    remarks += [f"**Caution:** {caution}." for caution in cautions(key.verified)]
    return rule_files.create(
        book,
        stem,
        msgspec.structs.replace(definition, id=stem),
        status="proposed",
        supersedes=[rule.id for rule in key.rules if rule.status in OPEN],
        remarks=remarks,
        sources=sources[-MAX_SOURCES:],
    )


def _current(key: _Key) -> Promoted | None:
    """The newest open rule of a key."""
    rules = [rule for rule in key.rules if rule.status in OPEN]
    older = {ref for rule in rules for ref in rule.document.refs("supersedes")}
    return next((rule for rule in reversed(rules) if rule.id not in older), None)


def _why_replace(book: Book, key: _Key, current: Promoted) -> str:
    definition = current.definition
    holds = condition(definition.when, book.spec.features).holds
    sources = set(definition.provenance.source_episodes)
    drafted_at = max((case.situation.at for case in key.cases if case.id in sources), default=0)

    def is_left_out(case: PlaybookCase) -> bool:
        features = case.situation.features
        return (
            bool(definition.outside(features))
            if holds(features)
            else case.situation.at > drafted_at
        )

    if distinct(filter(is_left_out, key.verified + key.misread)) >= ENOUGH:
        return "Verified cases have gathered outside the cap or the condition of that rule."
    against = stances(key.cases, key.answer)["disagree"]
    if any(
        _contradicts(it) and it.situation.at > drafted_at and holds(it.situation.features)
        for it in against
    ):
        return "Later cases contradict that rule."
    return ""


def _obstacle(book: Book, key: _Key) -> str:
    have = distinct(it for it in key.cases if it.answer == key.answer and it.standing == "verified")
    if (usable := distinct(key.verified)) < ENOUGH:
        lack = (
            f", and {have - usable} more without the reading of its recovery check"
            if have > usable
            else ""
        )
        return f"it has {usable} of the {ENOUGH} verified situations that a rule needs{lack}"
    if faults := list(answer_faults(key.answer, book.spec)):
        return "; ".join(faults)
    for rule in key.rules:
        judged = [ruled(it).verified for it in book.rulings.live(rule.id, entries.REJECTION)]
        if rule.status in ("rejected", "retired") and all(
            it.cls != entries.REJECTION for it in book.rulings.ever(rule.id)
        ):
            judged = [
                len(rule.definition.provenance.source_episodes)
            ]  # ended in its file, with no count in the log
        if have <= max(judged, default=0):
            return f"{rule.id} was {rule.status}, and no further case has been verified since"
    return ""


def _contradicts(case: PlaybookCase) -> bool:
    """Of a case that disagrees: whether that is evidence, and not an answer whose outcome is still unknown."""
    return (
        case.standing in ("verified", "failed", "no action") and case.answer.diagnosis != "unknown"
    )


def _draft(
    book: Book, key: _Key, current: Promoted | None
) -> tuple[str, list[PlaybookCase]] | WithheldProposal:
    """The best draft takes in the misread looks and shuts out every other answer. A lesser one may have to do."""
    both = sorted(key.verified + key.misread, key=lambda it: (it.situation.at, it.id))
    if current:
        found = replay(current.definition, key.cases, book.spec)
        holds = condition(current.definition.when, book.spec.features).holds
        if not found.disagree and all(holds(case.situation.features) for case in both):
            return current.definition.when, both
    against = stances(key.cases, key.answer)["disagree"]
    contradicting = list(filter(_contradicts, against))
    for wanted, unwanted in (
        (both, against),
        (both, contradicting),
        (key.verified, against),
        (key.verified, contradicting),
    ):
        readings = [[case.situation.features for case in cases] for cases in (wanted, unwanted)]
        when, stuck = draft(readings[0], readings[1], book.spec, key.answer.diagnosis)
        if when:
            return when, wanted
    if not stuck:
        return WithheldProposal(
            str(key.answer),
            "its verified cases have no feature in common; give a condition with --when",
        )
    cases = [contradicting[at] for at in stuck]
    reason = f"no condition separates its verified cases from {progress.named(cases)}"
    return WithheldProposal(str(key.answer), reason, tuple(case.id for case in cases))


def _definition(
    book: Book, key: _Key, when: str, sources: list[PlaybookCase], current: Promoted | None
) -> Definition:
    spec, settings = book.spec, book.settings
    checked = condition(when, spec.features)
    numbers = [name for name in {*checked.reads, *spec.context} if not spec.features[name]]
    envelope = envelope_of([case.situation.features for case in sources], numbers)
    cap = cap_of(envelope, spec.margin)
    for name, old in current.definition.cap.items() if current else ():
        if name in cap:
            cap[name] = Range(min(old.min, cap[name].min), max(old.max, cap[name].max))
    # The runtime reads a missing number as 0.0, and only a guard or the cap keeps it from dividing by that.
    for name in checked.divisors:
        is_guarded = any(f"features.{name} {sign} 0.0" in when for sign in (">", "<", "!="))
        if not is_guarded and (name not in cap or cap[name].min <= 0 <= cap[name].max):
            when = f"features.{name} != 0.0 && ({when})"
    return Definition(
        id="draft",
        version=1,
        diagnosis_code=key.answer.diagnosis,
        when=when,
        recommend=Recommend(key.answer.intent, key.answer.preset),
        envelope=envelope,
        cap=cap,
        pinned_kind=Kind(settings.kind, key.kind_digest or None),
        shadow_exit=ShadowExit(spec.shadow_agreeing, 0),
        audit_every=settings.audit_every,
        rate_cap_per_hour=settings.rate_cap_per_hour
        or spec.intents[key.answer.intent].rate_limit_per_hour
        or _RATE_CAP,
        provenance=Provenance(tuple(case.id for case in sources[-MAX_SOURCES:])),
    )
