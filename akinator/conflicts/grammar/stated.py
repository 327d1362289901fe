"""Claims that a rule states outright in its frontmatter. They are compared exactly, so any language will do.

claims:
  - {subject: row lock, is: required}
  - {subject: queue, is: [kafka, nats], when: production}
  - {subject: request timeout, max: 30 s}
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from akinator.conflicts.grammar.bounds import excludes
from akinator.conflicts.grammar.types import NONE, Stated, Terms, Verdict
from akinator.conflicts.grammar.vocabulary import Vocabulary
from akinator.model.errors import Refusal

_RELATIONS = ("is", "not", "min", "max")
_FORM = "Write it as {subject: timeout, max: 30 s}, with one or more of is, not, min and max, and optionally when."


def read(fields: Mapping[str, Any], words: Vocabulary) -> tuple[Stated, ...]:
    """The claims of one entry under `claims:`. A malformed entry is refused."""
    if unknown := sorted(map(str, fields.keys() - {"subject", "when", *_RELATIONS})):
        raise Refusal(f"a claim has the unknown key {unknown[0]!r}", _FORM)
    if not isinstance(fields.get("subject"), str) or not (subject := _fold(fields["subject"])):
        raise Refusal("a claim has no subject", _FORM)
    when = _values(fields, "when") if "when" in fields else NONE
    claims = []
    for relation in (it for it in _RELATIONS if it in fields):
        values = _values(fields, relation)
        amount = _amount(min(values), words) if len(values) == 1 else None
        if relation in ("min", "max") and amount is None:
            raise Refusal(f"{relation} of the claim on {subject!r} is not a number", _FORM)
        value, unit = amount or (None, "")
        word = {"is": "", "not": "not ", "min": "at least ", "max": "at most "}[relation]
        claims.append(
            Stated(
                says=word + " or ".join(sorted(values)),
                when=when,
                subject=subject,
                relation=relation,
                values=values if amount is None else frozenset((f"{value} {unit}",)),
                low=value if relation in ("is", "min") else None,
                high=value if relation in ("is", "max") else None,
                unit=unit,
            )
        )
    if not claims:
        raise Refusal(f"the claim on {subject!r} demands nothing", _FORM)
    return tuple(claims)


def sentence(claims: tuple[Stated, ...]) -> str:
    """An entry as a line of a report."""
    when = f" when {' or '.join(sorted(claims[0].when))}" if claims[0].when else ""
    return f"{claims[0].subject}: {', '.join(it.says for it in claims)}{when}"


def compare(one: Stated, other: Stated) -> Verdict | None:
    if one.subject != other.subject or (
        one.when and other.when and one.when.isdisjoint(other.when)
    ):
        return None
    one, other = sorted((one, other), key=lambda it: (it.relation, it.says))
    if (one.relation, other.relation) == ("is", "is"):
        clash = one.values.isdisjoint(other.values)
    elif other.relation == "not":
        clash = one.relation == "is" and one.values <= other.values
    else:
        differ = one.relation == other.relation and one.values != other.values
        clash = one.unit == other.unit and (
            differ or excludes(one.low, one.high, other.low, other.high)
        )
    reason = f'one states that "{one.subject}" is {one.says} and the other that it is {other.says}'
    return Verdict(1.0, "stated", one.subject, reason) if clash else None


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _values(fields: Mapping[str, Any], key: str) -> Terms:
    items = fields[key] if isinstance(fields[key], list | tuple) else [fields[key]]
    if not items or not all(isinstance(it, str | int | float) and str(it).strip() for it in items):
        raise Refusal(f"{key} of a claim must be a value or a list of values", _FORM)
    return frozenset(_fold(str(it)) for it in items)


def _amount(text: str, words: Vocabulary) -> tuple[float, str] | None:
    """A number in its unit's smallest measure. A unit that the vocabulary lacks is compared as written."""
    if not (match := re.fullmatch(r"(-?\d{1,18}(?:\.\d+)?) ?([^\d.,]*)", text)):
        return None
    term = words.term(match[2])
    unit, factor = words.units.get(term, (term, 1))
    return float(match[1]) * factor, unit
