"""Whether a statement names a fault. One that does not would be a record that teaches nothing."""

import re

from akinator.formats.commits import prose
from akinator.formats.commits.statements import StatedFailure

# A commit with the subject that may follow it, a link, or the number of an issue.
_POINTER = re.compile(
    r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b(?:,? \(?\"[^\"]{0,200}\"\)?)?|https?://\S+|[\w./-]{0,100}#\d+",
    re.IGNORECASE,
)
# A message of only these words says that something was wrong, and not what.
_EMPTY_WORDS = frozenset(
    """
    a accidentally again also an and another are as at bad be because been break breaking breaks
    broke broken bug bugs but by can cause caused causes causing change changed changes close
    closes commit commits did do due error errors few figure find first fix fixed fixes fixing for
    from further had has have i in into introduce introduced introduces investigate is issue issues
    it its later let like look looks lot lots made major many minor mistake more my need needed
    needs new not now of on oops other out pr previous problem problems pull ref refs regressed
    regression regressions related request resolves revert reverted reverting reverts s see seems
    serious several since small so some something sorry stuff that the there these things this to
    unexpected until up various was we were which will with work works wrong
    """.split()
)
_WORD = re.compile(r"[^\W\d]+")
# A slip in how code or a page looks, and not in what it does.
_COSMETIC = re.compile(
    r"^(?:docs?|documentation|readme|changelog|style|lint)(?:\([^)]*\))?:"
    r"|\b(?:typos?|spelling|grammar|wording)\b.*\b(?:comments?|docs?|readme|changelog|man ?page)\b"
    r"|\b(?:comments?|docs?|readme|changelog|man ?page)\b.*\b(?:typos?|spelling|grammar|wording)\b"
    r"|\b(?:gofmt|rustfmt|nits?|long lines|code style|checkstyle|(?:lint|compiler) warnings?)\b"
    r"|\b(?:rm|remove|drop) (?:an? |the )?(?:unused|dead|duplicated? code|leftover debug)",
    re.IGNORECASE,
)
_HARM = re.compile(r"\b(?:crash|fail|leak|hang|corrupt|segfault|panic|broke|break)", re.IGNORECASE)
_RELEASE = re.compile(
    r"(?:\S+: |\[[\w -]+\] )?(?:(?:prepare |prepare for )?(?:release|version|publish)\W*)?"
    r"v?\d+\.\d+\S*(?: release)?$"
    r"|(?:\S+: )?(?:bump (?:the )?version|version bump|version packages)",
    re.IGNORECASE,
)


def names_fault(statement: StatedFailure, subject: str) -> bool:
    """Return False if a statement is about a release or a blemish, or only points elsewhere.

    :param subject: The subject of the commit that makes the statement.
    """
    if statement.kind != "revert":
        subject, body = prose.split(statement.words)
        is_blemish = _COSMETIC.search(subject) and not _HARM.search(body)
        return not is_blemish and _says_something(statement.words)
    if _RELEASE.match(prose.without_request(statement.blamed.subject)):
        return False
    # The quoted subject tells what was undone, and nothing of why.
    remark = re.sub(r'["“].*["”]', "", subject)
    return _says_something(f"{remark}\n{statement.words}")


def _says_something(text: str) -> bool:
    return not _EMPTY_WORDS.issuperset(_WORD.findall(_POINTER.sub("", text).lower()))
