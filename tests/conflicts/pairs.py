"""Compare two mandates without a repository. A mandate is its text, or its text and its heading."""

from akinator.conflicts.comparison.compare import strongest
from akinator.conflicts.grammar.parse import Parser

PARSER = Parser()


def claims(mandate, parser=PARSER):
    if isinstance(mandate, str):
        return parser.claims(mandate)
    return parser.claims(*mandate)


def clash(one, other, parser=PARSER):
    """Return the strongest clash, which must not depend on the order of the two."""
    ours = claims(one, parser)
    theirs = claims(other, parser)
    found = strongest(ours, theirs, parser.words)
    assert found == strongest(theirs, ours, parser.words)
    return found


def tier(one, other, parser=PARSER):
    found = clash(one, other, parser)
    if found is None:
        return "none"
    return "conflict" if found.certain else "possible"
