"""Reads the numbers in a clause as limits."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from msgspec.structs import replace

from akinator.conflicts.grammar.tokens import END, Token
from akinator.conflicts.grammar.types import Limit, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

_BOUNDS = {"most": "high", "less": "high", "least": "low", "more": "low"}
_CAPPING = frozenset(("limit", "limits", "restrict", "within"))
_REACTIONS = (
    "split",
    "break",
    "refactor",
    "extract",
    "reject",
    "wrap",
    "truncat",
    "flag",
    "delet",
    "remov",
    "purg",
)
_TRIGGERS = frozenset(("alert", "page", "warn", "scale", "fail"))
_WORDED = {"single": 1, "multiple": 2}
_ANYTHING = frozenset(("times", "items", "results", "rows", "entries", "records"))
_ORDINALS = frozenset(
    ("step", "steps", "rule", "phase", "section", "chapter", "option", "example", "part", "figure")
)
_STANDARDS = frozenset(
    ("pep", "psr", "rfc", "iso", "wcag", "eip", "erc", "cwe", "cve", "adr", "sha", "utf")
)
_USUAL_SIDE = {
    "characters": "high",
    "lines": "high",
    "levels": "high",
    "share": "low",
    " rate": "high",
}
_NO_UNIT = ("", 1.0)
_MOST = 4
_LONGEST_SUBJECT = 5


def limits(
    tokens: list[Token], wanted: bool, fallback: Terms, words: Vocabulary
) -> Iterator[Limit]:
    """A limit for each quantity. `fallback` is the subject when the clause names none: "Keep it short: 20 lines"."""
    spans = list(_spans(tokens, words))[:_MOST]
    starts = [0, *(_boundary(tokens, before[1], span[0]) for before, span in pairwise(spans))]
    for (start, end), first, stop in zip(spans, starts, [*starts[1:], len(tokens)], strict=False):
        span, before, after = tokens[start:end], tokens[first:start], tokens[end:stop]
        side = _side(before, after, tokens, words.units.get(span[-1].term, _NO_UNIT)[0], wanted)
        # In "keep functions under 20 lines and 3 parameters", the second quantity borrows the first one's subject.
        borrows = not any(it.part == "word" for it in before) and ":" not in [
            it.part for it in tokens[:start]
        ]
        lead = tokens[: spans[0][0]] if borrows else before
        rest = list(
            takewhile(lambda it: it.part not in ("means", "that", ",", "and", "resume"), after)
        )
        if side is not None and (limit := _limit(lead, span, rest, side, words)):
            is_bare = limit.subject <= {limit.counted}
            yield (
                replace(limit, subject=limit.subject | fallback - words.measures - words.vague)
                if is_bare
                else limit
            )


def _limit(
    lead: list[Token], span: list[Token], rest: list[Token], side: str, words: Vocabulary
) -> Limit | None:
    unit, scale = words.units.get(span[-1].term, _NO_UNIT)
    numbers, last = [it for it in span if it.part == "number"], lead[-1] if lead else END
    values = [_value(it) for it in numbers] or [_WORDED.get(span[0].lower, 1)]
    subject = frozenset([it.term for it in (*lead, *rest) if it.part == "word"])
    counted = None if unit else _counted(rest, words)
    says = _gist(span, side, counted)
    period = next((b for a, b in pairwise(rest) if a.part == "per" and _is_time(b, words)), None)
    if counted and not side and (rest[0].text.istitle() or (not counted.plural and values[0] > 1)):
        return None  # "two-phase commit", or the number of an item in a list
    if (
        not unit
        and numbers
        and last.part == "word"
        and last.named
        and (not counted or "." in span[0].term or lead[1:])
    ):
        if last.lower in _STANDARDS:
            return None
        unit, subject, counted, says = (
            "version",
            frozenset((last.term,)),
            None,
            _gist(span, side, None),
        )
        values = [_version(it) for it in numbers]
    elif period:
        unit, scale = f"{unit} rate", scale / words.units[period.term][1]
        subject, says = subject - {period.term}, f"{says} per {period.text}"
    elif unit == "time" and last.lower in ("every", "each"):
        unit, says = "interval", f"every {says}"
    elif unit == "time" and subject & words.lifetimes:
        unit, subject = "lifetime", subject - words.lifetimes
    subject -= words.measures | words.vague
    bound = side or ("low" if span[0].lower == "multiple" else _USUAL_SIDE.get(unit, ""))
    return Limit(
        says=says,
        shaky=len(subject) > _LONGEST_SUBJECT,
        subject=subject,
        unit=unit,
        scale=scale,
        counted=counted.term if counted else "",
        low=None if bound == "high" else min(values) * scale,
        high=None if bound == "low" else max(values) * scale,
        leeway=(min(values) * scale, max(values) * scale) if bound and len(values) > 1 else None,
    )


def _is_time(token: Token, words: Vocabulary) -> bool:
    return words.units.get(token.term, _NO_UNIT)[0] == "time"


def has_quantity(tokens: list[Token]) -> bool:
    return any(it.part == "number" or it.lower in ("per", "each", "every") for it in tokens)


def _spans(tokens: list[Token], words: Vocabulary) -> Iterator[tuple[int, int]]:
    """Where each quantity starts and ends: a number or a range, then its unit."""
    end = 0
    for start, token in enumerate(tokens):
        before = tokens[start - 1] if start else token
        if token.part == "word":
            each = before.lower == "every" and _is_time(token, words)
            if each or (token.lower in _WORDED and _is_per(tokens, start)):
                yield start, start + 1
        if (
            token.part != "number"
            or start < end
            or len(token.term) > 15
            or before.lower in _ORDINALS
        ):
            continue
        end = start + 1
        ahead = tokens[end : end + 2]
        joins = ("to", "or", "and") if before.lower == "between" else ("to", "or")
        if (
            len(ahead) == 2
            and ahead[0].lower in joins
            and ahead[1].part == "number"
            and len(ahead[1].term) <= 15
        ):
            end += 2
        if end < len(tokens) and tokens[end].term in words.units:
            end += 1
        elif (
            token.lower in ("one", "zero")
            and not _is_per(tokens, start)
            and before.part not in (*_BOUNDS, "use")
        ):
            continue
        yield start, end


def _is_per(tokens: list[Token], at: int) -> bool:
    return any(it.lower in ("per", "each") for it in tokens[at : at + 5])


def _boundary(tokens: list[Token], after: int, before: int) -> int:
    """Where the words about one quantity give way to those about the next."""
    return next(
        (at for at in range(after, before) if tokens[at].part in (",", "and", "or", ":")), before
    )


def _side(
    before: list[Token], after: list[Token], clause: list[Token], unit: str, wanted: bool
) -> str | None:
    """Which bound the quantity sets: "low", "high", "" for both, or None when it is only a condition."""
    sign = next((it for it in reversed(before) if it.part in _BOUNDS), None)
    sign = sign or next((it for it in after[:3] if it.part in ("most", "least")), None)
    conditional = any(it.part in ("when", "unless") for it in before) and not any(
        it.part == "resume" for it in before
    )
    if sign is None:
        if any(it.lower in _CAPPING for it in (*before, *after[:2])):
            return "high"
        return "" if wanted and not conditional else None
    side = _BOUNDS[sign.part]
    if sign.part in ("most", "least"):
        return None if conditional else side
    negated = (
        not wanted or any(it.part == "never" for it in before[-2:]) or sign.lower.startswith("no ")
    )
    if negated or (sign.part == "more" and any(it.lower.startswith(_REACTIONS) for it in clause)):
        return "low" if side == "high" else "high"
    if conditional and (
        clause[0].lower in _TRIGGERS
        or (side == "low" and unit in ("lines", "characters", "levels"))
    ):
        return (
            "low" if side == "high" else "high"
        )  # the threshold is the bound of what is tolerated
    return (
        None
        if conditional or (side == "low" and any(it.part == "for" for it in before[-3:]))
        else side
    )


def _counted(following: list[Token], words: Vocabulary) -> Token | None:
    """The head of the noun after a number: "parameters" in "4 positional parameters"."""
    head = None
    for token in following:
        if token.part != "word":
            break
        head = (
            token
            if token.term not in words.measures or (token.plural and token.lower not in _ANYTHING)
            else head
        )
        if token.plural:
            break
    return head


def _value(token: Token) -> float:
    return float(".".join(token.term.split(".")[:2]))


def _version(token: Token) -> float:
    """Orders 3.9 before 3.11."""
    major, minor, *_ = [*token.term.split("."), "0"]
    return int(major) + int(minor) / 1000


def _gist(span: list[Token], side: str, noun: Token | None) -> str:
    amount = " ".join(it.text for it in [*span, *([noun] if noun else [])] if it.text).replace(
        " %", "%"
    )
    return {"low": "at least ", "high": "at most ", "": ""}[side] + amount
