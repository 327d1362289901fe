"""Recognising a commit that undoes another, and one that brings an undone change back."""

import re

from msgspec import Struct

from akinator.formats.commits import prose

# What may stand before the verb: an emoji, `[JIRA-1]`, `JIRA-1`, `net:` or `fix(api):`.
_LABELS = r"(?:[^\w\s\[\"']{1,4} ?|\[[^\]]{1,40}\]:? *|[a-z]+-\d+:? +|[\w./()!, -]{1,40}: +){0,3}?"
_UNDOES = re.compile(
    rf"{_LABELS}(?:(?:partial(?:ly)?|temporarily) )?\[?revert(?:s|ed|ing)?(?![\w./-])\]?"
    r"(?:\([^)]*\))?!?:? *(?P<rest>.*)",
    re.IGNORECASE,
)
_RESTORES = re.compile(
    rf"{_LABELS}\[?(?:re-?appl(?:y|ied)|re-?land(?:ed)?|un-?revert)\b\]?:? *(?P<rest>.*)",
    re.IGNORECASE,
)
# Gerrit writes the revert of a revert as `Revert^2`.
_NUMBERED = re.compile(r"\^(?P<times>\d{1,2}) ")
_QUOTED = re.compile(r'(?:of:? )?["“](?P<subject>.*)["”]')

# Git's own sentence, in its long, merge and `--reference` forms.
_GITS_SENTENCE = (
    r"this reverts\s+commit\s+[0-9a-f]{7,64}\b"
    r"(?:,\s+reversing\s+changes\s+made\s+to\s+[0-9a-f]+)?(?:\s+\([^\n]{0,300}\))?"
)
_FORGES_SENTENCE = r"(?:this )?reverts (?:merge request )?[\w./-]*[#!]\d+"
# Where an author has carried the sentence on, it is part of the reason.
_STOCK_SENTENCE = re.compile(
    rf"(?:{_GITS_SENTENCE}|^{_FORGES_SENTENCE})(?:\.|$)", re.IGNORECASE | re.MULTILINE
)
_TARGET = (
    r"(?:(?:part\s+of|(?:the\s+)?changes\s+(?:in|from))\s+)?"
    r"(?:(?:commit|pr|pull request|merge request)s?\s+)?"
    r"(?:(?:https?://\S{1,200}/commit/)?(?P<commit>[0-9a-f]{7,64})|[\w./-]*[#!](?P<request>\d{1,9}))\b"
)
_TARGET_IN_SUBJECT = re.compile(_TARGET, re.IGNORECASE)
_TARGET_IN_BODY = re.compile(
    rf"(?:\bthis\s+(?:\w+\s+)?reverts|^reverts?)\s+{_TARGET}", re.IGNORECASE | re.MULTILINE
)


class Revert(Struct, frozen=True):
    """What a commit says that it undoes, or brings back. Any part may be left unsaid."""

    # Commit ids as the author wrote them, so they may be short, or absent from this clone.
    commits: tuple[str, ...]
    pull_requests: tuple[int, ...]
    # The subject of the undone commit, if this one quotes it.
    subject: str
    # The author's words, without git's stock sentence and the trailers.
    reason: str
    # What its own subject says after the verb, apart from a quoted subject.
    remark: str = ""


def read_revert(message: str) -> Revert | None:
    """Return what a commit undoes, or None if it is no revert. The revert of a revert is none.

    Every message that this accepts holds "revert" in some case, so git can filter by that word.
    """
    subject, body = prose.split(message)
    if _brings_back(subject):
        return None
    if undoes := _UNDOES.match(subject):
        return _named(undoes["rest"], body)
    # The subject was reworded. A squashed message does not count: it may undo its own neighbour.
    if prose.squashed_messages(body):
        return None
    if re.search(_GITS_SENTENCE, prose.own_words(body), re.IGNORECASE):
        return _named("", body)
    return None


def read_squashed_reverts(message: str) -> list[Revert]:
    """Return the reverts among a squash merge's messages. Most undo a commit that never landed."""
    squashed = prose.squashed_messages(prose.split(message)[1])
    return [revert for revert in map(read_revert, squashed) if revert]


def read_reland(message: str) -> Revert | None:
    """Return what a commit says it brings back, or None if it says no such thing."""
    subject, body = prose.split(message)
    verb = _RESTORES.match(subject) or _UNDOES.match(subject)
    if verb is None or not _brings_back(subject):
        return None
    return _named(verb["rest"], body)


def _brings_back(subject: str) -> bool:
    """Return whether a subject re-applies a change, or reverts it an even number of times."""
    if _RESTORES.match(subject):
        return True
    times = 0
    while undoes := _UNDOES.match(subject):
        numbered = _NUMBERED.match(undoes["rest"])
        times += int(numbered["times"]) if numbered else 1
        subject = re.sub(r"^(?:of:? |the )?[\"'“]?", "", undoes["rest"])
    return times > 0 and times % 2 == 0


def _named(after_verb: str, body: str) -> Revert:
    """Return what the rest of a subject and a body name."""
    remark = prose.without_request(_NUMBERED.sub("", after_verb))
    words = prose.own_words(body)
    targets = list(_TARGET_IN_BODY.finditer(words))
    if target := _TARGET_IN_SUBJECT.match(remark):
        targets.append(target)
    subject = ""
    if quoted := _QUOTED.match(remark):
        subject = quoted["subject"]
        remark = remark[quoted.end() :].strip()
    commits = [target["commit"].lower() for target in targets if target["commit"]]
    requests = [int(target["request"]) for target in targets if target["request"]]
    return Revert(
        commits=tuple(dict.fromkeys(commits)),
        pull_requests=tuple(dict.fromkeys(requests)),
        subject=subject,
        reason=_reason(words),
        remark=remark,
    )


def _reason(words: str) -> str:
    """Return a body without stock sentences. Of a squash, only the messages that revert count."""
    if squashed := prose.squashed_messages(words):
        parts = map(prose.split, squashed)
        words = "\n\n".join(body for subject, body in parts if _UNDOES.match(subject))
    told = _STOCK_SENTENCE.sub("", words)
    return re.sub(r"\n\n\s*\n", "\n\n", told).strip()
