"""An edge in words, as it reads from either of its ends."""

# An edge's `why` reads well from one end only: a decision "rests on" a rule, but a failure
# "introduced" one. Each table rewords those that would read backwards.
_FROM_THE_CITING_RECORD = {
    "introduced": "introduced by",
    "caused": "caused by",
    "superseded by": "supersedes",
    "approved": "approved by",
    "carried out": "carries out",
    "started": "started by",
    "merged": "merged into",
}
_FROM_THE_CITED_RECORD = {
    "rests on": "basis of",
    "cites": "cited by",
    "given": "given to",
    "evidence": "evidence for",
    "about": "named by",
    "carried out": "carried out by",
    "merged": "also recorded as",
}


def comes_from(why: str) -> str:
    """Return the words for an edge as read from the record that cites, against its arrow."""
    return _FROM_THE_CITING_RECORD.get(why, why)


def leads_to(why: str) -> str:
    """Return the words for an edge as read from the record that is cited, along its arrow."""
    return _FROM_THE_CITED_RECORD.get(why, why)
