"""What a commit's author states about a failure. Nothing here is inferred from code."""

import re

from msgspec import Struct
from msgspec.structs import replace

from akinator.formats.commits import prose
from akinator.formats.commits.reasons import gives_reason
from akinator.formats.commits.reverts import (
    Revert,
    read_reland,
    read_revert,
    read_squashed_reverts,
)
from akinator.model.choices import StatementKind

# A longer squash carries other branches along, and is not itself the fix that it tells of.
_MOST_SQUASHED = 30
# How far before "introduced in" the thing that was introduced is looked for.
_CHARACTERS_BEFORE = 70

# Every statement holds one of these. A pattern that starts with a literal is searched for quickly.
_NAME_FOLLOWS = rb"(?s:.){1,80}?(?:[0-9a-f]{7}|[#!]\d|http|pr\s\d)"
_CUES = (
    re.compile(rb"revert"),
    re.compile(rb"fixes:?\s+(?:commit|http\S+/commit/|[0-9a-f]{7})"),
    *(
        re.compile(word + _NAME_FOLLOWS)
        for word in (b"regress", b"introduced", b"broke", b"caused")
    ),
)

# Release notes repeat other commits, and a dependency's notes tell of another project.
_RELAYS_NOTES = re.compile(
    r"\A(?:\S+: )?(?:bump \S+ from |bump the \S+ group |version packages|release[: ]+v?\d)"
    r"|\A.*\b(?:update|add)s? (?:the )?changelog\b"
    r"|^signed-off-by: dependabot|<summary>(?:release notes|changelog)",
    re.IGNORECASE | re.MULTILINE,
)
_REFERENCE = (
    r"(?:(?:the\s+)?(?:commit|pr|mr|pull\s+request|merge\s+request|change)s?:?\s+)?[(\[`*]{0,3}"
    r"(?:(?:https?://\S{1,200}/commits?/)?(?P<commit>[0-9a-f]{7,64})"
    r"|(?:pr\s*)?[#!](?P<request>\d{1,9})|(?<=pr\s)(?P<bare_request>\d{1,9})"
    r"|(?:https?://\S{1,200}/(?:pull|merge_requests)/|[\w.-]{1,40}/[\w.-]{1,100}#)\d+)\b"
)
_FIXES = re.compile(
    r"^[ \t]*fixes(?::|\s+commit)?\s+(?:commit\s+)?(?:https?://\S{1,200}/commit/)?"
    r"(?P<commit>[0-9a-f]{7,64})\b(?!-)",
    re.IGNORECASE | re.MULTILINE,
)
_BLAMES = re.compile(
    r"\b(?:(?P<plainly>regress(?:ion|ions|ed)|broken?)[\s,:(]+(?:(?:was|is|\w+ly)\s+){0,2}"
    r"(?:(?:introduced|caused|brought|added)\s+)?(?:from|by|due\s+to|(?P<loosely>since|in|with))"
    r"|introduced(?:\s+\w+ly|\s+back)?[\s-](?:in|by|with|via)|caused\s+by)"
    rf":?\s+{_REFERENCE}",
    re.IGNORECASE,
)
# "Introduced in" mostly dates a feature. It blames only after one of these.
_FAULT = re.compile(
    r"\b(?:bugs?|regressions?|issues?|problems?|defect|leaks?|crash(?:es)?|race|deadlock|hang"
    r"|breakage|failures?|errors?|mistake|flaw|panic|overflow|vulnerability|slowdown|flakiness"
    r"|segfault|corruption|exception|loop)\b"
    r"(?! (?:messages?|codes?|handl|types?|class|templates?|pages?|tests?|check))",
    re.IGNORECASE,
)
_MENDS = re.compile(
    r"\b(?:(?:hot|bug)?fix|repair|correct|restore|avoid|prevent|stop|handle|don't|do not)",
    re.IGNORECASE,
)
_NAMES_ORIGIN = re.compile(r"introduced|caused|brought|added|/pull/|\bpr\b", re.IGNORECASE)
# Such a commit may tell of a fault, and leaves it as it is.
_ONLY_DESCRIBES = re.compile(
    r"(?:docs?|tests?)\b[^:]*: add|(?:\S+: )?add (?:\w+ ){0,2}(?:tests?|specs?)\b", re.IGNORECASE
)
# "#12 fixes a regression from #10" tells of another change's work.
_FIXED_BY_REQUEST = re.compile(r"(?P<request>#\d+),? (?:which |already )?fixe[sd] ")
# In "Fixes #12, which was introduced by #10", the number of its report stands for the fault.
_FIXES_REPORT = re.compile(
    r"\bfix(?:e[sd])?:? \S*(?:#|/issues/)\d+[, (]+(?:(?:that|which) )?(?:was )?$", re.IGNORECASE
)
_ONLY_A_PRONOUN = re.compile(r"\W*(?:(?:this|it) (?:was|got) (?:\w+ly )?)?", re.IGNORECASE)
_DOUBT = re.compile(
    r"\b(?:may(?:be)?|might|possibl\w|perhaps|probably|likely|suspect\w*|whether|if|potential\w*"
    r"|unlike|similar|pre-?existing)\b|(?:\bnot?|n't)(?: an?| the)?(?: \w+)? $",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\n|\n\s*[-*] |\": |,\s(?:but|and)\s")


class Blamed(Struct, frozen=True):
    """The change that an author names, in each way that they name it."""

    commits: tuple[str, ...] = ()
    pull_requests: tuple[int, ...] = ()
    subject: str = ""


class StatedFailure(Struct, frozen=True):
    """A failure as one commit message tells it."""

    kind: StatementKind
    blamed: Blamed
    words: str
    # Where in `words` the change is named.
    position: int = 0
    # It stands only if the blamed commit is in the history: the id could be something else.
    needs_commit: bool = False
    # The subject of the merged message that states it, where that tells more than the merge's.
    subject: str = ""


def could_state_failure(message: bytes) -> bool:
    """Return False for most messages, at a small part of the cost of reading them."""
    lowered = message.lower()
    return any(cue.search(lowered) for cue in _CUES)


def stated_failures(message: str) -> list[StatedFailure]:
    """Return each way in which a message states a failure, the most direct first."""
    found = _reverts(message) + _blames(message)
    if found and (read_reland(message) or _RELAYS_NOTES.search(message)):
        return []
    return found


def _reverts(message: str) -> list[StatedFailure]:
    if "revert" not in message.lower():
        return []
    revert = read_revert(message)
    reverts = [revert] if revert else read_squashed_reverts(message)
    # Where only the body tells of it, the undone commit is often one that never left its branch.
    is_only_in_body = revert is None or "revert" not in prose.split(message)[0].lower()
    return [
        StatedFailure("revert", blamed_by(each), each.reason, needs_commit=is_only_in_body)
        for each in reverts
        if gives_reason(each, message)
    ]


def blamed_by(revert: Revert) -> Blamed:
    """Return the change that a revert names. `revert: SUBJECT` gives a subject without quotes."""
    return Blamed(revert.commits, revert.pull_requests, revert.subject or revert.remark)


def _blames(message: str) -> list[StatedFailure]:
    """Return the blame in a message, or in those that it lists if it is a squash of odd jobs."""
    if not _FIXES.search(message) and not _BLAMES.search(message):
        return []
    subject, body = prose.split(message)
    if subject.startswith("Merge pull request #") and body:
        # That subject names a branch. The request's own title is the line after it.
        title, description = prose.split(body)
        return [replace(each, subject=title) for each in _blames_in(title, description)]
    squashed = prose.squashed_messages(body)
    if len(squashed) > _MOST_SQUASHED:
        return []
    if not squashed or _MENDS.search(subject):
        return _blames_in(subject, body)
    found = _blames_in(subject, "")
    for part_subject, part_body in map(prose.split, squashed):
        stated = _blames_in(part_subject, part_body)
        found += [replace(statement, subject=part_subject) for statement in stated]
    return found


def _blames_in(subject: str, body: str) -> list[StatedFailure]:
    """Return each `Fixes:` line, and then each sentence that blames a change."""
    words = f"{subject}\n\n{prose.own_words(body)}"
    found = [
        StatedFailure("fixes", Blamed((line["commit"].lower(),)), words, line.start(), True)
        for line in _FIXES.finditer(words)
    ]
    for said in _BLAMES.finditer(words):
        if _is_blame(said, subject):
            # In "the regression in #12", the number is as often that of the bug's report.
            may_be_report = said["loosely"] and not _NAMES_ORIGIN.search(said[0])
            needs_commit = bool(said["commit"] or may_be_report)
            blamed = _named(said)
            found.append(StatedFailure("regression", blamed, words, said.start(), needs_commit))
    return found


def _is_blame(said: re.Match[str], subject: str) -> bool:
    """Return whether the sentence asserts that a fault came from the change that it names."""
    nearby = said.string[max(said.start() - _CHARACTERS_BEFORE, 0) : said.start()]
    before = re.sub(r"\s+", " ", _SENTENCE_END.split(nearby)[-1])
    if _DOUBT.search(before) or _ONLY_DESCRIBES.match(subject):
        return False
    fixer = _FIXED_BY_REQUEST.search(before)
    if fixer and f"({fixer['request']})" not in subject:
        return False
    if said["plainly"] or _FAULT.search(before) or _FIXES_REPORT.search(before):
        return True
    return bool(_MENDS.search(subject) and _ONLY_A_PRONOUN.fullmatch(before))


def _named(said: re.Match[str]) -> Blamed:
    if said["commit"]:
        return Blamed(commits=(said["commit"].lower(),))
    if number := said["request"] or said["bare_request"]:
        return Blamed(pull_requests=(int(number),))
    # The link may be to another project, whose numbers mean nothing here.
    return Blamed()
