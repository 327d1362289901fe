"""Whether a statement names something as present in the repository.

Most names that cannot be found are no mistake: they are examples, placeholders, bans, history, or
things that the reader is to create. The words around a name tell which.
"""

import re
from typing import Literal, NamedTuple

from akinator.stale.statements import StatementLine

Presence = Literal["present", "doubtful", "unclaimed"]

# These are compiled on first use, since most ledgers have no name that is missing.
_PLACEHOLDER = (
    r"<[^>]*>|\{[^,}]*\}|\$|\.\.\.|…|path/to|_NAME(?:$|[./])|NameHere|[-_]name(?:$|[./])"
    r"|[a-z]Name(?:[./]|Page)|[-_]v?[NXx](?:$|[./])"
    r"|(?<![A-Za-z])(?:(?i:foos?|acme|bar|baz|xx+|xyz|yyyy\w*|nnn+)(?![a-z])"
    r"|(?:[Mm]y|[Yy]our|[Ss]ome)(?:[-_]|[A-Z]))"
)
_PAST = "removed|deleted|renamed|moved|migrated|replaced|dropped|retired|gone|merged|superseded"
_HISTORY = (
    r"(?i)\b(?:no longer|formerly|former|previously|used to (?:be|live|have)|the old|deprecated"
    rf"|obsolete|(?:was|were|been|is|are|now|got)(?: \w+ly| since| later)? (?:{_PAST})"
    rf"|(?:{_PAST}) (?:in|to|from|out|into)|replaces|(?:does|do|did)(?: not|n't) exist"
    r"|there(?: is| are|'s) no)\b|\((?:removed|deleted|was)\b|~~"
)
_HISTORY_BEFORE = rf"(?i)\b(?:{_PAST}|old|legacy|was)\W*$"
_HISTORY_AFTER = r"\W*(?:was|were|had|used to)\b"
_BAN = (
    r"(?i)❌|🚫|\b(?:never|(?:do|must|should) not|don['\u2019]t|avoid|instead of|rather than"
    r"|bad|wrong|incorrect|forbidden)\b|\b(?:not|no|nor|without)\b(?:\W+\w+){0,3}\W*$"
)
# "Example" in other languages that guides are often written in. `例外` means "exception".
_EXAMPLE_ABROAD = r"例(?!外)|예시|\b(?:ejemplos?|exempl[eo]s?|beispiele?|z\. ?b|(?:на)?примеры?)\b"
_EXAMPLE = (
    r"(?i)\b(?:e\.g|eg|ex|for (?:example|instance)|such as|like|naming|named|imagine|suppose"
    r"|equivalent (?:of|to))\b"
    rf"|\bexamples?\b(?:\W*$|\W*:)|^\W*example\b|{_EXAMPLE_ABROAD}"
)
_TO_CREATE = (
    r"(?i)\b(?:creat(?:e|es|ed|ing)|generat(?:e|es|ed)|writes?|written|saves?|saved|outputs?"
    r"|produces?|emits?|scaffolds?|mkdir|touch|new)\b"
)
# In "Never guess; see X" and "Create it, then run X", the first verb does not reach the name.
_NEW_ORDER = (
    r"(?i)(?:[;,:(—–]| -|\bthen|\bbut)\s*(?:always |instead |just )?"  # noqa: RUF001
    r"(?=(?:use|see|prefer|call|run|follow|read|check|update|edit)\b)"
)
_AS_MEANS = r"(?i)\b(?:using|via|with|from|through|by|use|see|follow(?:ing)?|extend(?:ing)?)\W*$"
_UNSURE = (
    r"(?i)\b(?:(?:if|when|unless|whether)\b.{0,40}\b(?:exists?|present|missing|absent|available)"
    r"|optional|planned|future|not yet|to be (?:created|added)|(?:git-?)?ignored|untracked"
    r"|not (?:committed|tracked|checked in)|out of scope|at runtime|auto-?generated|upstream"
    r"|(?:that|other|another|separate|sibling|their|user's|target) (?:repo|repository|project))\b"
    r"|\((?:generated|created|new|later)\b|`[\w./-]+`\W{0,3} repo(?:sitory)?\b"
)
_DOUBTFUL_SECTION = (
    r"(?i)❌|🚫|\b(?:examples?|e\.g|templates?|naming|don['\u2019]ts?|never|avoid|bad|wrong|incorrect"
    r"|anti-?patterns?|mistakes|removed|deleted|deprecated|no longer|legacy|history|changelog"
    r"|planned|future|roadmap|proposed|todo|target (?:structure|layout|architecture)"
    r"|files? to (?:create|add)|new files?|if (?:configured|available|present)"
    r"|auto(?:-?|matically )(?:detect|discover)\w*|search (?:order|paths?))\b"
    rf"|\bdo not\W*$|{_EXAMPLE_ABROAD}"
)
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!etc)[.!?]\s"
# Code and the targets of links hold words that are no part of the sentence.
_NOT_WORDS = r"`[^`]*`|\]\([^)]*\)|\S*/\S*[./]\w+|\S+/(?!\S)|[*_]{2}"
# How far a sentence is followed over the lines around it, and how far a fence's comment reaches.
_LINES_AROUND = 3


class _Sentence(NamedTuple):
    """The words before a name and after it."""

    before: str
    after: str


def presence(statement: StatementLine, name: str, *, is_file: bool = True) -> Presence:
    """Return how surely a line says that the name, which it holds as written, is there today.

    :param is_file: Whether "write" or "create" may mean that it is yet to be made. Before the name
        of a class, they say what it is for.
    """
    if is_placeholder(name):
        return "unclaimed"
    sentence = _sentence(statement, name)
    if _tells_history(sentence):
        return "unclaimed"
    before, after = sentence
    clause = re.split(_NEW_ORDER, before)[-1]
    if re.search(_BAN, clause):
        return "unclaimed"
    if statement.page.is_for_others or _gives_example(sentence):
        return "doubtful"
    if is_file and re.search(_TO_CREATE, clause) and not re.search(_AS_MEANS, clause):
        return "doubtful"
    if re.search(_UNSURE, f"{before} {after}") or re.search(_UNSURE, statement.text):
        return "doubtful"
    if re.search(_DOUBTFUL_SECTION, _above(statement)):
        return "doubtful"
    return "present"


def is_placeholder(name: str) -> bool:
    """Return whether a name stands for whichever one the reader has in mind."""
    return bool(re.search(_PLACEHOLDER, name))


def is_history(statement: StatementLine, name: str) -> bool:
    """Return whether the sentence itself says that something is gone."""
    return _tells_history(_sentence(statement, name))


def _tells_history(sentence: _Sentence) -> bool:
    before, after = sentence
    if re.search(_HISTORY_BEFORE, before) or re.match(_HISTORY_AFTER, after):
        return True
    return bool(re.search(_HISTORY, f"{before} {after}"))


def is_example(statement: StatementLine, name: str) -> bool:
    """Return whether the sentence gives the name as one of a kind."""
    return _gives_example(_sentence(statement, name))


def _gives_example(sentence: _Sentence) -> bool:
    # Examples in brackets end with them.
    before = re.sub(r"\([^()]*\)", "", sentence.before)
    return bool(re.search(_EXAMPLE, before))


def _sentence(statement: StatementLine, name: str) -> _Sentence:
    block = statement.block
    position = statement.line - block.first_line
    # A name may also begin a longer one on the same line.
    written = f"`{name}`" if f"`{name}`" in statement.text else name
    before, _, after = statement.text.partition(written)
    if not block.is_fence:
        before = " ".join([*block.lines[max(position - _LINES_AROUND, 0) : position], before])
        after = " ".join([after, *block.lines[position + 1 : position + 1 + _LINES_AROUND]])
    if before.count("`") % 2:
        before += "`"
        after = f"`{after}"
    return _Sentence(
        re.split(_SENTENCE_END, _words(before))[-1], re.split(_SENTENCE_END, _words(after))[0]
    )


def _words(text: str) -> str:
    return re.sub(" +", " ", re.sub(_NOT_WORDS, " ", text.replace(" > ", " ")))


def _above(statement: StatementLine) -> str:
    """Return the nearest heading, the lead-in's last sentence, and a fence's comments close by."""
    block = statement.block
    above = [*block.headings[-1:], re.split(_SENTENCE_END, _words(block.lead_in).strip())[-1]]
    if block.is_fence:
        position = statement.line - block.first_line
        # A comment that opens the fence is about all of it.
        close_by = [block.lines[0], *block.lines[max(position - _LINES_AROUND, 0) : position]]
        above += [line for line in close_by if line.lstrip().startswith(("#", "//"))]
    return " ".join(above)
