"""Comparing the text of an answer with what an oracle asks of it."""

import re
from unicodedata import normalize

from akinator.evaluation.cases import Value, same_value
from akinator.model.errors import Refusal

# Scripts that are written without spaces have no word ends to look for, so only these count.
_WORD_CHARACTER = "[a-z0-9]"


def reads_as(given: Value, expected: Value) -> bool:
    """Return whether two answers are the same. A model answers in text, so "42" is 42."""
    if same_value(given, expected):
        return True
    return _plain(given).removesuffix(".").split() == _plain(expected).removesuffix(".").split()


def contains(answer: Value, phrase: str) -> bool:
    """Return whether an answer holds a phrase as whole words, so "outcome" holds no "UTC"."""
    wanted = _plain(phrase)
    pattern = re.escape(wanted)
    if re.match(_WORD_CHARACTER, wanted[0]):
        pattern = f"(?<!{_WORD_CHARACTER}){pattern}"
    if re.match(_WORD_CHARACTER, wanted[-1]):
        pattern = f"{pattern}(?!{_WORD_CHARACTER})"
    return re.search(pattern, _plain(answer)) is not None


def matches(answer: Value, regex: str) -> bool:
    """Return whether a regex matches anywhere in an answer, or raise Refusal if it is unusable."""
    # Imported on use: most datasets have no regex.
    from akinator.patterns.regexes import compiled

    text = str(answer).replace("\r\n", "\n")
    return compiled(regex, across_lines=True).search(text.encode(errors="replace")) is not None


def flaw_in_regex(regex: str) -> str:
    """Return why a regex cannot score an answer, or an empty string."""
    try:
        matches("", regex)
    except Refusal as refusal:
        return f"{refusal.cause}. {refusal.remedy.removesuffix('.')}"
    return ""


def code_in(answer: str) -> list[str]:
    """Return the fenced blocks of an answer, or the whole answer if it has none.

    A model that explains which call it avoided has not made that call.
    """
    import pyromark

    blocks: list[str] = []
    is_in_fence = False
    for event in pyromark.events(answer):
        match event:
            case {"Start": {"CodeBlock": {"Fenced": _}}}:
                is_in_fence = True
                blocks.append("")
            case {"Text": str(text)} if is_in_fence:
                blocks[-1] += text
            case _:
                is_in_fence = False
    return blocks or [answer]


def _plain(answer: Value) -> str:
    """Return an answer in lower case, with one space for each run of white space."""
    return " ".join(normalize("NFKC", str(answer)).casefold().split())
