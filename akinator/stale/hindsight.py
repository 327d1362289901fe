"""Signs that a line may speak of a removal, in words that `presence` cannot be sure of.

Such a line is stale for certain only if it was written before the removal.
"""

import re
from collections.abc import Iterable

from akinator.stale.statements import StatementLine

# Above this share of letters, a text is not in English. French amid code has about one in 100.
_FOREIGN_LETTERS = 0.004
# English has a few too, as in "café".
_BORROWED_LETTERS = 2
_CHANGE_IN_LINE = r"(?i)→|->|=>|\b(?:gone|renam|remov|replac|migrat)"
_CHANGE_IN_HEADING = r"(?i)\b(?:change[ds]|renam|migrat|upgrad|breaking|porting)"


def is_other_language(statements: Iterable[StatementLine]) -> bool:
    """Return whether these lines and their headings have letters that English lacks."""
    lines = {line for each in statements for line in (each.text, *each.block.headings)}
    letters = [letter for line in lines for letter in line if letter.isalpha()]
    foreign = sum(not letter.isascii() for letter in letters)
    return foreign > max(len(letters) * _FOREIGN_LETTERS, _BORROWED_LETTERS)


def speaks_of_change(statement: StatementLine) -> bool:
    """Return whether a line may set an old name against a new one, as a table of renames does."""
    if re.search(_CHANGE_IN_LINE, statement.text):
        return True
    return any(re.search(_CHANGE_IN_HEADING, heading) for heading in statement.block.headings)
