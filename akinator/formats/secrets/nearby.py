"""Credentials that follow their name in a syntax, or in prose, that `assignments` cannot read."""

import re

from akinator.formats.secrets.names import CONTEXT, NAMED_KIND, Meaning, Name
from akinator.formats.secrets.values import (
    JUDGED_CHARACTERS,
    REDACTED,
    Look,
    Secret,
    is_hash,
    look_of,
)

_NEARBY_WORD = r"""(?<![^\s"'`(\[=:>|,*])(?!\*)[^\s"'`()\[\]=:<>|,]{8,}+={0,2}"""
# A word with a number or a symbol behind it, as people make passwords.
_CHOSEN_PASSWORD = r"[A-Za-z@$]{4,}(?:\d{2,}[!@#$%*]*|\d[!@#$%*]+)"
# An id or a build's name can be a short run of letters in one case and digits.
_SHORTEST_IN_ONE_CASE = 20
_LONGEST_SYNTAX = 24


def value_nearby(text: str, name: Name) -> Secret | None:
    """Return a random word soon after a name, whatever syntax or prose lies between the two."""
    if name.meaning is Meaning.DOUBTFUL:
        return None
    rest = text[name.end : name.end + CONTEXT + JUDGED_CHARACTERS]
    # A value may have the next line to itself, after a name that ends its own.
    first_line, _, below = rest.partition("\n")
    reach = len(first_line)
    if first_line.strip() in (":", "=", "= (", "\\", '":'):
        reach += 1 + len(below.partition("\n")[0])
    for word in re.finditer(_NEARBY_WORD, rest[:reach]):
        # Once the name has had its value, later words are none of its business.
        if word.start() > CONTEXT or REDACTED in rest[: word.start()]:
            break
        value = word[0].rstrip(".;}\\")
        if _stands_out(value) or _is_chosen_password(name, rest[: word.start()], value):
            start = name.end + word.start()
            return Secret(start, start + len(value), NAMED_KIND)
    return None


def _is_chosen_password(name: Name, between: str, value: str) -> bool:
    """Tell whether a value reads as a person's password, with syntax and not prose before it."""
    if name.meaning is not Meaning.PASSWORD or len(between) > _LONGEST_SYNTAX:
        return False
    if not re.search(r"""(?:[=:\["']|--\w+ |^ [-\d] ) ?$""", between):
        return False
    return re.fullmatch(_CHOSEN_PASSWORD, value) is not None and look_of(value) >= Look.MIXED


def _stands_out(value: str) -> bool:
    """Tell whether a word is random in a way that no hash, path or identifier is."""
    if value.startswith("/") or value.isdigit() or not re.search(r"\d", value) or is_hash(value):
        return False
    is_one_case = value.islower() or value.isupper()
    if is_one_case and not (value.isalnum() and len(value) >= _SHORTEST_IN_ONE_CASE):
        return False
    return look_of(value) is Look.RANDOM
