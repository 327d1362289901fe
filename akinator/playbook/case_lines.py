"""Reading the cases that a user sends, one a line.

:field entity: What the situation is about, such as a pump's name.
:field at: The time of the situation. With `entity`, it identifies a case that is sent again, whole
    or with only its new fields.
:field features: The readings, by the names that the spec gives them.
:field snapshot: The runtime's snapshot, in place of the three fields above. Its fields may also
    stand in the case itself.
:field situation_id: The answers that share it count as one situation. Without it, an answer joins
    the entity's previous one until that closes or its settle window ends.
:field kind_digest: The digest of the sensors, if they are not those that the settings name.
:field diagnosis: The model's diagnosis. Another one for the same `entity` and `at` is a second
    answer, as an audit gives.
:field intent: The action that the model chose. A case with no action has none.
:field preset: The preset of that action.
:field acknowledged: Whether the action was carried out.
:field closed_at: When the situation closed.
:field closing: The readings when it closed.
:field reopened_at: When it opened again, if it did.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from akinator.model.errors import Refusal
from akinator.playbook import entries
from akinator.playbook.book import Book
from akinator.playbook.cases import CaseSequel, sequel_of
from akinator.playbook.definition import UNKNOWN_DIAGNOSIS, PlaybookAnswer
from akinator.playbook.situations import Line, Situation, fields_of, name_of, situation_of
from akinator.playbook.spec import Spec
from akinator.store import named_files

_MAX_FILE_BYTES = 64 * 1024 * 1024

_RUNTIME_KEYS = ("situation_id", "situation_version", "kind_digest", "snapshot")
_SITUATION_KEYS = ("entity", "at", "features", *_RUNTIME_KEYS)
# A caller may merge a router's answer, or a listed audit, into the case that it sends.
_ROUTE_KEYS = ("route", "rule", "audit", "reason", "id")
_KNOWN_KEYS = frozenset(
    (*_SITUATION_KEYS, *PlaybookAnswer._fields, *CaseSequel.__struct_fields__, *_ROUTE_KEYS)
)


class SentCase(NamedTuple):
    """One line, checked.

    :ivar ignored_keys: Its keys and features that mean nothing here, and may be misspelled.
    """

    line: int
    id: str
    situation: Situation
    answer: PlaybookAnswer
    sequel: CaseSequel
    ignored_keys: set[str]


def name_of_source(source: str | Path | BinaryIO) -> str:
    return str(source) if isinstance(source, str | Path) else "cases"


def lines_in(source: str | Path | BinaryIO, name: str) -> list[str]:
    """Return the lines of a file or of an open stream. `name` is what an error calls it."""
    if isinstance(source, str | Path):
        text = named_files.read_text(source, name, _MAX_FILE_BYTES)
    else:
        text = named_files.as_text(source.read(_MAX_FILE_BYTES + 1), name, _MAX_FILE_BYTES)
    # `splitlines` would also split at characters that JSON allows inside a string.
    return text.split("\n")


def read_cases(book: Book, lines: Iterable[Line], file: str) -> list[SentCase]:
    """Return the case on each line that is not empty, or raise Refusal with the line's number."""
    cases = []
    earlier_ids: set[str] = set()
    for number, line in enumerate(lines, 1):
        if isinstance(line, str | bytes) and not line.strip():
            continue
        try:
            fields = _completed(book, fields_of(line), earlier_ids)
            case = _sent_case(number, fields, book.spec)
        except Refusal as refusal:
            refusal.file = file
            refusal.line = number
            raise
        earlier_ids.add(case.id)
        cases.append(case)
    return cases


def _completed(book: Book, fields: Mapping[str, Any], earlier_ids: set[str]) -> Mapping[str, Any]:
    """Fill in what a case that is sent again need not repeat: its features and its diagnosis."""
    if fields.keys().isdisjoint(("features", "facts", "snapshot")):
        fields = {**fields, "features": {}}
    if fields.get("diagnosis"):
        return fields
    situation = situation_of(fields, book.spec)
    known = []
    for diagnosis in _diagnoses(book.spec):
        case_id = entries.case_id(situation, diagnosis)
        if case_id in earlier_ids or book.ctx.log.get(case_id):
            known.append(diagnosis)
    # A situation with two answers leaves open which one is meant.
    if len(known) != 1:
        return fields
    return {**fields, "diagnosis": known[0]}


def _sent_case(number: int, fields: Mapping[str, Any], spec: Spec) -> SentCase:
    situation = situation_of(fields, spec)
    answer = _answer(fields, spec)
    sequel = sequel_of(fields, spec)
    _check_types(fields, "features", situation.features, spec)
    _check_types(fields, "closing", sequel.closing, spec)
    for name, at in {"closed_at": sequel.closed_at, "reopened_at": sequel.reopened_at}.items():
        if at is not None and at < situation.at:
            raise Refusal(f"`{name}` is before `at`", "Correct one of the times.")
    case_id = entries.case_id(situation, answer.diagnosis)
    return SentCase(number, case_id, situation, answer, sequel, _ignored_keys(fields, spec))


def _diagnoses(spec: Spec) -> list[str]:
    return list(dict.fromkeys((*spec.diagnoses, UNKNOWN_DIAGNOSIS)))


def _answer(fields: Mapping[str, Any], spec: Spec) -> PlaybookAnswer:
    diagnoses = _diagnoses(spec)
    diagnosis = _declared(fields, "diagnosis", diagnoses)
    if not diagnosis:
        raise Refusal("`diagnosis` is missing", _choose_from(diagnoses))
    intent = _declared(fields, "intent", list(spec.intents))
    if not intent:
        return PlaybookAnswer(diagnosis)
    preset = _declared(fields, "preset", list(spec.intents[intent].presets))
    return PlaybookAnswer(diagnosis, intent, preset)


def _declared(fields: Mapping[str, Any], field: str, names: list[str]) -> str:
    """Return a field's value as the spec spells it, or raise Refusal. It may be missing."""
    typed = name_of(fields.get(field), field)
    if not typed or typed in names:
        return typed
    for name in names:
        if name.lower() == typed.lower():
            return name
    raise Refusal(f"the spec declares no {field} {typed!r}", _choose_from(names))


def _choose_from(names: list[str]) -> str:
    if not names:
        return "Leave it out."
    return f"Use one of: {', '.join(names)}."


def _check_types(
    fields: Mapping[str, Any], part: str, kept: Mapping[str, object], spec: Spec
) -> None:
    """Raise Refusal for a feature that was set aside for its type. A router would go on."""
    for name, value in (fields.get(part) or {}).items():
        if name in kept or name not in spec.features:
            continue
        # A null or a NaN is a gap in the data, and no mistake of the sender's.
        if value is None or isinstance(value, float):
            continue
        expected = "a boolean" if spec.is_flag(name) else "a number"
        raise Refusal(f"{part}.{name} is not {expected}", "Correct it.")


def _ignored_keys(fields: Mapping[str, Any], spec: Spec) -> set[str]:
    # A snapshot has many keys of the runtime's own, and none of them is a misspelling.
    if "facts" in fields:
        return set()
    features: Mapping[str, Any] = fields.get("features", {})
    known_features = {*spec.features, *spec.facts.values()}
    return (fields.keys() - _KNOWN_KEYS) | (features.keys() - known_features)
