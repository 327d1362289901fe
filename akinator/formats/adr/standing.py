"""What a record's statements come to: its status today, and the records that it is linked to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from akinator.formats.adr import clauses
from akinator.formats.adr import vocabulary as words
from akinator.formats.adr.clauses import SUPERSEDES, StatusClause
from akinator.formats.adr.exceptions import leaves_a_part
from akinator.formats.adr.statements import StatusStatement
from akinator.model import times
from akinator.model.documents import LinkField
from akinator.model.errors import Refusal

# A record only moves forward, so of several statuses without dates the furthest holds.
_STAGES = {"draft": 0, "proposed": 1, "active": 2}
_ENDED = 3
# Fewer statuses side by side are a history, such as "Proposed, accepted".
_SHORTEST_MENU = 3

_PARTLY = rf"(?i:(?<![a-z])(?:{words.PARTLY}){words.WORD_END})"
_PIECE = rf"(?i){_PARTLY}|\b(?:{words.PIECE})\b|§"
# After a target: "ADR-3's cache", "ADR-3 for the API", "ADR-3 (storage only)".
_NARROWED = (
    r"(?i)^['\u2019]s\b|\bonly\W*$|^\W*only\b"
    r"|^\W*(?:regarding|concerning|where it|as regards|(?:with (?:respect|regard)|as) to|insofar)\b"
    r"|^\W*(?:for|para|pour|für)\b(?!.*\b(?:reasons?|details|more|good|simplicity|clarity)\b)"
)
_EXPLANATION = r"(?i)[,:\u2013\u2014]|\s-\s|\b(?:which|because|after|when|see)\b"
_REST_STANDS = (
    r"(?i)\b(?:the rest|the remainder|everything else|otherwise)\b[^.;]{0,60}"
    r"\b(?:stands?|remains?|appl(?:y|ies)|holds?|valid|in (?:force|effect)|unchanged)\b"
)
_FORMERLY = r"(?i)^\W*(?:was|originally|initially)\b"
_AFTERWARDS = r"(?i)\b(?:then|later|now|currently|subsequently)\b"
_EMPTY = rf"(?i)\W*(?:(?:{words.BY})\W*(?:{words.NOTHING})?|(?:{words.NOTHING}))\W*"
_DATED = rf"(?i)\W*(?:(?:on|in|as of|since|at) )?(?:{words.DATE}|\d{{4}}\b)"
_ENDED_WITH_REASON = (
    rf"(?i)\s*(?:(?:{words.BY}|in favou?r of|because|due to|after)\b|[\u2013\u2014-])"
)
_SAYS_NO_STATUS = (
    rf"(?i)[\W\d]*(?:(?:{words.OTHER_FIELD}|amends|refines|extends|relate[sd]|see)\b|$)"
    rf"|\W*(?:{words.DATE})\W*$"
)


class StatusChange(NamedTuple):
    """A status that a record took, and when, as a time stamp, if it says."""

    status: str
    date: str = ""


class Relation(NamedTuple):
    """A supersession that a record states. The target is a number or a path, as written."""

    field: LinkField
    target: str
    line: int


def changes(
    statements: Sequence[StatusStatement], *, is_labelled: bool = True
) -> list[StatusChange]:
    """Return the statuses that one field, table or section states.

    :param is_labelled: Whether they stand under a status label. There, the first word is the status
        whatever follows it. Any other must stand nearly alone, unlike "Rejected options: ...".
    """
    found: list[StatusChange] = []
    for statement in statements:
        text = clauses.plain(_chosen(statement.text))
        for clause in clauses.own_clauses(text):
            if _is_empty(clause) or _field(clause) == "supersedes":
                continue
            is_first = is_labelled and not found
            if not is_first and not _stands_alone(clause):
                continue
            if _is_partial(clause, text):
                found = found or [StatusChange("active")]
                continue
            if re.search(_AFTERWARDS, clause.lead):
                found.clear()
            found.append(StatusChange(clause.status, _date(clause)))
        if is_labelled and not found and _ends_a_piece(text):
            found.append(StatusChange("active"))
    return found


def latest(history: Sequence[StatusChange]) -> str:
    """Return the status that holds after these changes, in whichever order they are listed."""

    def stage(change: StatusChange) -> int:
        return _STAGES.get(change.status, _ENDED)

    if all(change.date for change in history):
        return max(history, key=lambda change: (change.date, stage(change))).status
    return max(history, key=stage).status


def unrecognised(statements: Sequence[StatusStatement]) -> StatusStatement | None:
    """Return the first statement that should have named a status, where none was found."""
    for statement in statements:
        text = clauses.plain(statement.text)
        first = next(clauses.own_clauses(text), None)
        if is_menu(statement.text):
            return statement
        if first and first.opens_statement:
            continue
        if not re.match(_SAYS_NO_STATUS, text):
            return statement
    return None


def relations(statement: StatusStatement) -> Iterator[Relation]:
    """Yield the supersessions that a statement declares of the record itself."""
    text = clauses.plain(_chosen(statement.text))
    for clause in clauses.own_clauses(text):
        field = _field(clause)
        if field is None:
            continue
        for target in clauses.targets(clause.rest):
            if not _is_partial_throughout(clause, text) and not _narrows(target.qualifier):
                yield Relation(field, target.name, statement.line)
            elif field == "superseded_by":
                yield Relation("partly_superseded_by", target.name, statement.line)


def is_partly_superseded(statement: StatusStatement) -> bool:
    """Return whether a statement says that a part of the record was superseded."""
    text = clauses.plain(statement.text)
    for clause in clauses.own_clauses(text):
        if clause.status == "superseded":
            return _is_partial(clause, text)
    return _ends_a_piece(text)


def is_menu(markdown: str) -> bool:
    """Return whether a text offers statuses to choose from, as a template does."""
    options = re.split(r"[|/,]| or ", clauses.plain(markdown))
    if len(options) < _SHORTEST_MENU:
        return False
    named = [option for option in options if any(clauses.own_clauses(option))]
    return len(named) >= _SHORTEST_MENU and not re.search(rf"(?i){words.DATE}|\bthen\b", markdown)


def _chosen(markdown: str) -> str:
    """Return a statement as it is, or of a template's menu only the option that is in bold."""
    if not is_menu(markdown):
        return markdown
    bold = re.findall(r"\*\*([^*|/]+)\*\*", markdown)
    return bold[0] if len(bold) == 1 else ""


def _field(clause: StatusClause) -> LinkField | None:
    """Return which end of a supersession the record is, by this clause."""
    if clause.status == SUPERSEDES:
        return "supersedes"
    if clause.status != "superseded":
        return None
    # "Accepted. Superseded ADR 3" and "Replaced the old queue" say what this record did.
    has_object = re.match(r"(?i) (?:⟦|adr\b|the\b)", clause.rest)
    is_passive = re.search(r"(?i)\b(?:is|was|been)\b", clause.lead)
    has_subject = re.search(r"(?i)\b(?:this|it)\b", clause.lead)
    if has_object and not is_passive and (has_subject or not clause.opens_statement):
        return "supersedes"
    return "superseded_by"


def _is_empty(clause: StatusClause) -> bool:
    """Return whether a clause is a field that was not filled in, as "Superseded by: N/A" is."""
    return bool(re.fullmatch(_EMPTY, clause.rest))


def _stands_alone(clause: StatusClause) -> bool:
    """Return whether a word of status is followed by no more than its date or its cause."""
    has_ended = clause.status in ("superseded", "deprecated")
    if re.search(_FORMERLY, clause.lead) and not has_ended:
        return False
    if re.fullmatch(r"\s*[:|]\W*", clause.rest):
        # A history's line that still waits for its date.
        return False
    if re.match(r"\W*$|\s*\(", clause.rest) or re.match(_DATED, clause.rest):
        return True
    if re.search(f"(?i){words.DATE}", clause.lead):
        return True
    if clause.status in _STAGES:
        # "Approved by Ann" may be one vote of several.
        return bool(re.match(rf"(?i) by .*(?:{words.DATE})", clause.rest)) or (
            clause.word.lower() == "accepted" and clause.rest.startswith(" by ")
        )
    if clause.status == "superseded":
        # "Replaced with a queue" may be said of anything. "Superseded" is said of records.
        return bool(clauses.targets(clause.rest)) or clause.word.lower().startswith("super")
    return bool(re.match(_ENDED_WITH_REASON, clause.rest))


def _is_partial(clause: StatusClause, statement: str) -> bool:
    """Return whether a clause ends only a part of the record."""
    if clause.status in _STAGES:
        return False
    if clause.status != "superseded":
        if clause.status == "deprecated" and _has_exception(clause, statement):
            return True
        return bool(re.search(_PARTLY, clause.lead) or re.match(rf"\W*{_PARTLY}", clause.rest))
    if _is_partial_throughout(clause, statement):
        return True
    targets = clauses.targets(clause.rest)
    return bool(targets) and all(_narrows(target.qualifier) for target in targets)


def _is_partial_throughout(clause: StatusClause, statement: str) -> bool:
    """Return whether a supersession is partial for every record that it names."""
    if re.search(_PARTLY, clause.lead) or re.search(_REST_STANDS, statement):
        return True
    return _has_exception(clause, statement) or _narrows(clauses.before_targets(clause.rest))


def _has_exception(clause: StatusClause, statement: str) -> bool:
    """Return whether a statement exempts a part from all that one of its clauses ends."""
    around = statement
    for each in clauses.own_clauses(statement):
        around = around.replace(each.word + each.rest, f"{each.word}.", 1)
    if leaves_a_part(around):
        return True
    # After one of several older records, an exception is about that one alone.
    if _field(clause) == "supersedes":
        return False
    qualifiers = [target.qualifier for target in clauses.targets(clause.rest)]
    return any(map(leaves_a_part, [clause.rest, *qualifiers]))


def _narrows(qualifier: str) -> bool:
    """Return whether the words beside a target limit the supersession to a part."""
    if leaves_a_part(qualifier):
        return True
    text = qualifier.lstrip(" ,:\u2013\u2014-")
    # What follows a comma or "which" explains the change, and may use any word.
    text = re.split(_EXPLANATION, text, maxsplit=1)[0]
    return bool(re.search(_PIECE, text) or re.search(_NARROWED, text))


def _ends_a_piece(text: str) -> bool:
    """Return whether a statement is like "Section 2 is superseded by ADR 5"."""
    verb = re.search(f"(?i){words.SUPERSEDED}|super[sc]ession|deprecated", text)
    return bool(verb and re.search(_PIECE, text[: verb.start()]))


def _date(clause: StatusClause) -> str:
    date = re.search(f"(?i){words.DATE}", f"{clause.lead} {clause.rest}")
    if date:
        # A date that can be read two ways is as good as none.
        with suppress(Refusal):
            return times.stamp(times.parse_time(date[0]))
    return ""
