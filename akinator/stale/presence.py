"""Whether a statement names something as present in the repository.

Most names that cannot be found are no mistake: they are examples, placeholders, bans, history, or
things that the reader is to create. The words around a name tell which.
"""

import re
from typing import Literal

from akinator.stale.statements import StatementLine

Presence = Literal["present", "doubtful", "unclaimed"]

_PLACEHOLDER = re.compile(
    r"<[^>]*>|\{[^,}]*\}|\$|\.\.\.|…|path/to|(?<![A-Za-z])(?:"
    r"(?i:foo|bar|baz|xxx+|xyz|yyyy\w*|nnn+)(?![a-z])|(?:[Mm]y|[Yy]our|[Ss]ome)(?:[-_]|[A-Z]))"
)
_GONE = re.compile(
    r"\b(?:no longer|formerly|previously|used to|the old|(?:was|were|been|is|are|now) "
    r"(?:removed|deleted|renamed|moved|replaced|dropped|retired|gone)|deprecated|obsolete"
    r"|(?:does|do|did)(?: not|n't) exist|there (?:is|are) no)\b",
    re.IGNORECASE,
)
_BAN = re.compile(
    r"❌|🚫|\b(?:never|not|don't|avoid|no|instead of|rather than|bad|wrong|incorrect)\b",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"\b(?:e\.g|examples?|for instance|such as|like)\b", re.IGNORECASE)
_TO_CREATE = re.compile(
    r"\b(?:creat(?:e|es|ed|ing)|generat(?:e|es|ed)|writes?|written|saves?|saved|outputs?|new)\b",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(r"\b(?:if (?:\w+ ){0,3}(?:exists?|present)|optional|planned)\b")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;]\s")
_CODE = re.compile(r"`[^`]*`")


def presence(statement: StatementLine, name: str) -> Presence:
    """Return how surely a line says that the name, which it holds as written, is there today."""
    if is_placeholder(name):
        return "unclaimed"
    before, _, after = statement.text.partition(name)
    before = _SENTENCE_END.split(_CODE.sub("", before))[-1]
    after = _SENTENCE_END.split(_CODE.sub("", after.removeprefix("`")))[0]
    if _GONE.search(f"{before} {after}") or _BAN.search(before):
        return "unclaimed"
    if _EXAMPLE.search(before) or _TO_CREATE.search(before) or _CONDITIONAL.search(after):
        return "doubtful"
    above = " ".join([*statement.block.headings[-1:], statement.block.lead_in])
    if statement.page.is_for_others or _EXAMPLE.search(above) or _GONE.search(above):
        return "doubtful"
    return "present"


def is_placeholder(name: str) -> bool:
    """Return whether a name stands for whichever one the reader has in mind."""
    return bool(_PLACEHOLDER.search(name))
