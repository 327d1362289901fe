"""Telling whether the words around a supersession leave a part of the old record in force."""

import re

from akinator.formats.adr import vocabulary as words

# These describe the other record or the change, and may use any word.
_EXPLANATION = r"(?i)\b(?:which|because)\b[^.;)]*"
# An exception opens its phrase. In "(Use Postgres except for logs)" it is part of a title.
_EXCEPTION = (
    r"(?i)(?:^|[,;:(.\u2013\u2014]|\s-)\W*"
    rf"(?:(?:(?:on|in|as of) )?(?:{words.DATE})\W+"
    r"|(?:in full|fully|entirely|completely|everywhere|everything|all|in all respects) )*"
    rf"(?:{words.EXCEPT}){words.WORD_END}"
)
_IN_FORCE = r"(?:valid|binding|in (?:force|effect))"
_STILL_HOLDS = (
    rf"(?i)\b(?:still (?:appl(?:y|ies)|stands?|holds?|{_IN_FORCE})|continues? to apply"
    rf"|(?:remains?|stays?) {_IN_FORCE})\b"
)
# What still holds is no decision of the old record: its reasons, nothing, or a whole other record.
_NO_DECISION = (
    r"(?i)\b(?:context|background|rationale|reason(?:s|ing)|analysis|motivation|goals?|problem"
    r"|nothing|none|no)\b|(?:adr\W?\d+|⟧)(?: is| are)? $"
)


def leaves_a_part(text: str) -> bool:
    """Return whether a text makes an exception, or says that some decision still holds."""
    text = re.sub(_EXPLANATION, "", text)
    if re.search(_EXCEPTION, text):
        return True
    for holds in re.finditer(_STILL_HOLDS, text):
        subject = re.split(r"[.;,] ", text[: holds.start()])[-1]
        if not re.search(_NO_DECISION, subject):
            return True
    return False
