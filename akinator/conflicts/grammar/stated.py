"""Read the claims that a rule states outright in its frontmatter. Any language will do.

claims:
  - {subject: row lock, is: required}
  - {subject: queue, is: [kafka, nats], when: production}
  - {subject: request timeout, max: 30 s}
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from akinator.conflicts.grammar.claims import NO_TERMS, Relation, Stated, Terms
from akinator.conflicts.grammar.vocabulary import Unit, Vocabulary
from akinator.model.errors import Refusal

# Each relation, with the words that a report puts before its value.
_RELATIONS: dict[Relation, str] = {"is": "", "not": "not ", "min": "at least ", "max": "at most "}
_AMOUNT = re.compile(r"(?P<number>-?\d{1,18}(?:\.\d+)?) ?(?P<unit>[^\d.,]*)")
_REMEDY = (
    "Write it as {subject: timeout, max: 30 s}, with one or more of is, not, min and max,"
    " and optionally when."
)


class _StatedAmount(NamedTuple):
    """A number in the smallest unit of its kind."""

    value: float
    unit: str


def read(fields: Mapping[str, Any], words: Vocabulary) -> tuple[Stated, ...]:
    """Return the claims of one entry under `claims:`, or raise Refusal if it is malformed."""
    unknown = fields.keys() - {"subject", "when", *_RELATIONS}
    if unknown:
        raise Refusal(f"a claim has the unknown key {min(map(str, unknown))!r}", _REMEDY)
    written = fields.get("subject")
    subject = _fold(written) if isinstance(written, str) else ""
    if not subject:
        raise Refusal("a claim has no subject", _REMEDY)
    when = _values(fields, "when") if "when" in fields else NO_TERMS
    claims = tuple(
        _claim(subject, relation, _values(fields, relation), when, words)
        for relation in _RELATIONS
        if relation in fields
    )
    if not claims:
        raise Refusal(f"the claim on {subject!r} demands nothing", _REMEDY)
    return claims


def sentence(claims: tuple[Stated, ...]) -> str:
    """Return the claims of one entry as a line of a report."""
    first = claims[0]
    text = f"{first.subject}: {', '.join(claim.says for claim in claims)}"
    if first.when:
        text += f" when {' or '.join(sorted(first.when))}"
    return text


def _claim(
    subject: str, relation: Relation, values: Terms, when: Terms, words: Vocabulary
) -> Stated:
    says = _RELATIONS[relation] + " or ".join(sorted(values))
    amount = _amount(values, words)
    if amount is None:
        if relation in ("min", "max"):
            raise Refusal(f"{relation} of the claim on {subject!r} is not a number", _REMEDY)
        return Stated(says=says, when=when, subject=subject, relation=relation, values=values)
    return Stated(
        says=says,
        when=when,
        subject=subject,
        relation=relation,
        # "60 s" and "1 minute" become the same value.
        values=frozenset([f"{amount.value} {amount.unit}"]),
        low=amount.value if relation in ("is", "min") else None,
        high=amount.value if relation in ("is", "max") else None,
        unit=amount.unit,
    )


def _fold(text: str) -> str:
    """Return the text without differences of letter case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _values(fields: Mapping[str, Any], key: str) -> Terms:
    """Return the one value or the several under a key."""
    values = fields[key]
    if not isinstance(values, list | tuple):
        values = [values]
    if not values or not all(map(_is_value, values)):
        raise Refusal(f"{key} of a claim must be a value or a list of values", _REMEDY)
    return frozenset(_fold(str(value)) for value in values)


def _is_value(value: object) -> bool:
    return isinstance(value, str | int | float) and bool(str(value).strip())


def _amount(values: Terms, words: Vocabulary) -> _StatedAmount | None:
    """Return the amount, if the values are a single number with or without a unit."""
    if len(values) != 1:
        return None
    [text] = values
    match = _AMOUNT.fullmatch(text)
    if not match:
        return None
    term = words.term(match["unit"])
    # A unit that the vocabulary lacks is compared as it is written.
    unit = words.units.get(term, Unit(term, 1))
    return _StatedAmount(float(match["number"]) * unit.scale, unit.kind)
