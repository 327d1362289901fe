"""Whether statements are in English, the one language whose bans and history can be read."""

from collections.abc import Iterable

from akinator.stale.statements import StatementLine

# Above this share of letters, a text is not in English. French amid code has about one in 100.
_FOREIGN_LETTERS = 0.004
# English has a few too, as in "café".
_BORROWED_LETTERS = 2


def is_other_language(statements: Iterable[StatementLine]) -> bool:
    """Return whether these lines and their headings have letters that English lacks."""
    lines = {line for each in statements for line in (each.text, *each.block.headings)}
    letters = [letter for line in lines for letter in line if letter.isalpha()]
    foreign = sum(not letter.isascii() for letter in letters)
    return foreign > max(len(letters) * _FOREIGN_LETTERS, _BORROWED_LETTERS)
