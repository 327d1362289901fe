"""Recognising a commit that undoes another, and one that brings an undone change back."""

import re

from msgspec import Struct

from akinator.formats.commits import prose

# What may stand before the verb: `[JIRA-1]`, `net:` or `fix(api):`.
_LABELS = r"(?:\[[^\]]{1,40}\]:? *|[\w./()!, -]{1,40}: +){0,2}"
_UNDOES = re.compile(
    rf"{_LABELS}?(?:(?:partial(?:ly)?|temporarily) )?\[?revert(?:s|ed|ing)?\b\]?"
    r"(?:\([^)]*\))?!?:? *(?P<rest>.*)",
    re.IGNORECASE,
)
_RESTORES = re.compile(
    rf"{_LABELS}?\[?(?:re-?appl(?:y|ied)|re-?land(?:ed)?|un-?revert)\b\]?:? *(?P<rest>.*)",
    re.IGNORECASE,
)
# Git's own sentence, in its long, merge and `--reference` forms, and that of GitHub and GitLab.
_STOCK_SENTENCE = re.compile(
    r"(?:this (?:partially )?reverts\s+commits?\s+(?P<commit>[0-9a-f]{7,64})\b"
    r"(?:,\s+reversing\s+changes\s+made\s+to\s+[0-9a-f]+|\s+\([^\n]*\))?"
    r"|^(?:this )?reverts (?:merge request )?[\w./-]*[#!](?P<request>\d{1,9})\b)\.?",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(r'(?:of:? )?"(?P<subject>.*)"')


class Revert(Struct, frozen=True):
    """What a commit says that it undoes, or brings back. Any part may be left unsaid."""

    # Commit ids as the author wrote them, so they may be short, or absent from this clone.
    commits: tuple[str, ...]
    pull_requests: tuple[int, ...]
    # The subject of the undone commit, if this one quotes it.
    subject: str
    # The author's words, without git's stock sentence and the trailers.
    reason: str


def read_revert(message: str) -> Revert | None:
    """Return what a commit undoes, or None if it is no revert. The revert of a revert is none.

    Every message that this accepts holds "revert" in some case, so git can filter by that word.
    """
    subject, body = prose.split(message)
    if _RESTORES.match(subject) or not _UNDOES.match(subject):
        return None
    if not _takes_away(subject):
        return None
    return _named(subject, body)


def read_reland(message: str) -> Revert | None:
    """Return what a commit says it brings back, or None if it says no such thing."""
    subject, body = prose.split(message)
    if _RESTORES.match(subject) or (_UNDOES.match(subject) and not _takes_away(subject)):
        return _named(subject, body)
    return None


def _takes_away(subject: str) -> bool:
    """Return whether a subject has an odd number of reverts, each inside the one before."""
    is_odd = False
    while undoes := _UNDOES.match(subject):
        is_odd = not is_odd
        subject = re.sub(r'^(?:of:? |the )?["\']?', "", undoes["rest"])
    return is_odd


def _named(subject: str, body: str) -> Revert:
    stock = list(_STOCK_SENTENCE.finditer(body))
    quoted = _QUOTED.search(subject)
    return Revert(
        commits=tuple(dict.fromkeys(said["commit"].lower() for said in stock if said["commit"])),
        pull_requests=tuple(int(said["request"]) for said in stock if said["request"]),
        subject=quoted["subject"] if quoted else "",
        reason=prose.own_words(_STOCK_SENTENCE.sub("", body)).strip(),
    )
