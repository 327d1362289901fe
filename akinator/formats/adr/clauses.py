"""Cutting a statement into the clauses in which a record speaks of its own status.

"Accepted. Refines ADR 38 (which superseded ADR 32)" has one such clause. The rest only mentions
what happened to other records.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from akinator.formats.adr import vocabulary as words

# The status of a clause that says what this record supersedes.
SUPERSEDES = "supersedes"

# What follows is explanation, and would only take time.
_LONGEST_STATEMENT = 1000

_PATH = r"(⟦[^⟦⟧]*⟧|(?<![\w./-])[\w./-]+\.md\b)"
_LINK = r"\[([^\[\]]*)\]\(<?([^()\s>]*+)[^()]*\)"
# A link is reduced to its target in these brackets, so that its title is not read as prose.
_LINKED = r"⟦(?P<linked>[^⟧]*)⟧"
_NAMED_NUMBER = r"\b(?:[a-z]+-)?adr[ #-]*+(?P<named>\d+)"
_FILE = r"(?<![\w./-])(?P<file>[\w./-]+\.md)\b"
# A bare number is a reference unless it is a date or counts something, as in "replaces 3 queues".
_BARE_NUMBER = r"#?(?P<bare>\d+)\b(?![-/.]\d)(?! (?!and\b|on\b|in\b|for\b|part)(?-i:[a-z]))"
_REFERENCE = rf"(?i){_LINKED}|{_FILE}|{_NAMED_NUMBER}"
_BEFORE_TARGET = (
    rf"(?>(?:[\s,:&|\[\]+-]++|(?:(?:on|in|as of) )?\(?(?:{words.DATE})\)?"
    rf"|\(?(?:{words.PARTLY})\b\)?|\b(?:{words.BY}|and|the|el|la|le|l'|a|o|y|et|und)\b)*)"
)
_TARGET = rf"(?i){_BEFORE_TARGET}(?:{_LINKED}|{_FILE}|{_NAMED_NUMBER}|{_BARE_NUMBER})\]?"
# What stands before the record in "by the new queue and ADR 8". That must end its clause, or it
# could be the subject of another: "by the new queue and ADR 8 says why".
_OTHER_SUCCESSOR = r"(?i) by [^,:()⟦]+? and (?=(?:⟦[^⟧]*⟧|adr[ #-]*\d+)\W*$)"

# Chinese and Japanese name the successor first.
_SUCCESSOR_BEFORE_VERB = (
    r"(?i)^(?:已?被 ?)?(⟦[^⟧]*⟧|adr\W?\d+) ?(?:取代|替代|に(?:より|よって)?置き?換え?)"
)
_SENTENCE_END = r"(?<=\S[.!])\s+|[;。→⟶➔➜]|[-=]>"
_CLAUSE_START = r"^|[,(\u2013\u2014·|]|\s[-/]\s|\b(?=(?:and|but|then)\b)"
_FILLER = (
    rf"{words.DATE}|and|but|then|later|now|since|subsequently|currently|originally|initially"
    r"|fully|completely|entirely|formally|conditionally|provisionally|note|update|warning|important"
    r"|(?:this|the) (?:adr|decision|record|document|proposal)|this|it|is|was|has|been|current|x"
)
_KEYWORD = "|".join(
    f"(?P<{status}>{spellings})"
    for status, spellings in {SUPERSEDES: words.SUPERSEDES, **words.STATUSES}.items()
)
_CLAUSE = (
    rf"(?i)(?:{_CLAUSE_START})(?P<lead>(?:[^\w⟦]++|(?:{_FILLER}|{words.PARTLY})"
    rf"{words.WORD_END}){{0,12}}?)(?:{_KEYWORD}){words.WORD_END}"
)


class StatusClause(NamedTuple):
    """A word of status, with the text before it and after it."""

    status: str
    lead: str
    word: str
    rest: str
    # Nothing but a date or a subject such as "This ADR" stands before it in its statement.
    opens_statement: bool


class Target(NamedTuple):
    """A record that a clause names, as a number or a path, and the words that follow it."""

    name: str
    qualifier: str


def plain(markdown: str) -> str:
    """Return a statement without emphasis, and with each link reduced to its target."""
    pieces = re.split(_PATH, re.sub(_LINK, _reduced, markdown[:_LONGEST_STATEMENT]))
    # The odd pieces are paths, whose underscores are no emphasis.
    pieces[::2] = [re.sub(r"[*`]", "", piece).replace("_", " ") for piece in pieces[::2]]
    text = " ".join("".join(pieces).split())
    text = re.sub(_SUCCESSOR_BEFORE_VERB, r"superseded by \1", text)
    return re.sub(r"^\d+[.)] ", "", text)


def _reduced(link: re.Match[str]) -> str:
    title, target = link.groups()
    path = target.partition("#")[0]
    is_record = path.endswith(".md") or (path and "://" not in path)
    if not is_record:
        # It leads to a discussion or a web page, so only a title such as "ADR-4" names a record.
        return title if re.match(rf"(?i){_NAMED_NUMBER}|(?:{_KEYWORD})", title) else "a link"
    opens_statement = not any(map(str.isalpha, link.string[: link.start()]))
    relation = re.match(rf"(?i)(?:{words.SUPERSEDED}) (?:{words.BY}) ", title)
    if opens_statement and relation:
        return f"{relation[0]}⟦{path}⟧"
    return f"⟦{path}⟧"


def own_clauses(text: str) -> Iterator[StatusClause]:
    """Yield the clauses of a `plain` statement whose subject is the record itself."""
    for index, sentence in enumerate(re.split(_SENTENCE_END, text)):
        starts = list(re.finditer(_CLAUSE, sentence))
        # Where the last clause that names its own targets ends.
        explained_to = 0
        for start, following in zip(starts, [*starts[1:], None], strict=False):
            end = following.start() if following else len(sentence)
            status = next(name for name in (SUPERSEDES, *words.STATUSES) if start[name])
            if _is_about_another(sentence, start, status, explained_to):
                continue
            opens_statement = index == 0 and start.start() == 0
            rest = sentence[start.end() : end]
            yield StatusClause(status, start["lead"], start[status], rest, opens_statement)
            if status in (SUPERSEDES, "superseded"):
                explained_to = end


def _is_about_another(sentence: str, start: re.Match[str], status: str, explained_to: int) -> bool:
    """Return whether a clause continues a mention of another record, or of a piece of this one."""
    before = sentence[: start.start()]
    if re.search(r"(?i)\b(?:which|that|whose)\b", before[explained_to:] or before):
        return True
    if start[0].startswith("("):
        return bool(re.search(_REFERENCE, before))
    # "Amends ADR 1 and supersedes ADR 2" goes on about this record, unlike "ADR 1, superseding".
    if status == SUPERSEDES and not start[status].endswith("ing"):
        return False
    return bool(re.search(_REFERENCE, before[explained_to:]))


def targets(rest: str) -> list[Target]:
    """Return the records that are named right after "Superseded" or "Supersedes"."""
    found = []
    position = 0
    pattern = re.compile(_TARGET)
    if not pattern.match(rest) and (other := re.match(_OTHER_SUCCESSOR, rest)):
        position = other.end()
    while match := pattern.match(rest, position):
        name = match["named"] or match["bare"] or unquote(match["linked"] or match["file"] or "")
        aside = re.compile(r" ?\([^()]*\)").match(rest, match.end())
        position = aside.end() if aside else match.end()
        following = pattern.match(rest, position)
        qualifier_end = position if following else len(rest)
        found.append(Target(name, rest[match.end() : qualifier_end]))
    return found


def before_targets(rest: str) -> str:
    """Return the words between the verb and the first record that it names."""
    reference = re.search(rf"{_REFERENCE}|\bby {_BARE_NUMBER}", rest)
    return rest[: reference.start()] if reference else rest
