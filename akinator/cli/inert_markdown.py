"""Pieces of Markdown in which the ledger's text stays text: no link, image, mention or HTML."""

import re
from collections.abc import Iterable

from akinator.formats.markdown.code import span
from akinator.model.results import clipped

TITLE_LENGTH = 300
_TEXT_LENGTH = 2000
# This limits the lists that only inform. What widens trust or changes a rule is never cut short.
_ITEMS_LISTED = 30

_MARKUP = re.compile(
    r"""
      (?P<span> `(?<!``) [^`]+ `(?!`) )
    | (?P<address> \w+://\S+ | www\.\S+ | (?<!\w)@[\w/-]+ )
    | [\\`*\[\]<>&~$]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore is markup only at the edge of a word
    """,
    re.VERBOSE,
)


def text(words: str, length: int = _TEXT_LENGTH) -> str:
    """Return words on one line, with nothing left in them that a code host would act on."""
    inert = _MARKUP.sub(_disarmed, clipped(words, length))
    return " ".join(inert.split())


def _disarmed(markup: re.Match[str]) -> str:
    if markup["span"]:
        # Nothing inside a code span is active.
        return markup["span"]
    if markup["address"]:
        # A backslash would not stop a code host from making a link or a mention of it.
        return f" {code(markup['address'])} "
    return f"\\{markup[0]}"


def code(words: str) -> str:
    """Return words as a code span on one line."""
    return span(" ".join(words.split()))


def codes(texts: Iterable[str]) -> str:
    """Return each text as a code span, with commas between."""
    return ", ".join(map(code, texts))


def capped(items: list[str], most: int = _ITEMS_LISTED) -> list[str]:
    """Return the first items of a list, and one more that counts the rest."""
    if len(items) <= most:
        return items
    return [*items[:most], f"- and {len(items) - most:,} more, which `--json` lists"]
