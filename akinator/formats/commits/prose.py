"""An author's own words in a commit message, apart from what tools and templates add."""

import re
from functools import lru_cache

# Words that tell of something going wrong. "Error" and "issue" alone often name a feature.
TROUBLE = re.compile(
    r"\b(?:(?<!line )break(?!ing changes?\b|point)|broke|regress(?!ion test)|fail|crash|caus[ei]"
    r"|bug(?:s|gy)?\b"
    r"|wrong|incorrect|hangs?\b|hanging|hung\b|leak|slow|flak|corrupt|timed? out|times out"
    r"|deadlock|outage|segfault|panic|incompatib|unstable|badly|infinite|problematic|exhaust"
    r"|(?:errors?|problems?|issues?) (?:on|when|with)\b|cannot|can't|unable)"
    r"|(?:\bnot|n't|no longer|stopped) (?:\w+ )?(?:work|build|compil|run|support|load|start)",
    re.IGNORECASE,
)

# GitHub wraps a request's description at this column, and repeats no indent and no `>`.
_WRAPPED_AT = 72
_QUOTE_OR_TASK = re.compile(r" *(?:>|[-*] \[[ xX]\])")
_OPENS_ITS_OWN_LINE = re.compile(r"\s|[-*>#]|[\w-]+: ")

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CONFLICT_LIST = re.compile(r"^[#> ]*Conflicts:\n(?:[#>]*[\t ].*\n?)*", re.MULTILINE)
_CHECK_LIST = re.compile(r"^ *[-*] \[[ xX]\].*(?:\n {2,}\S.*)*", re.MULTILINE)
_NOT_THE_AUTHORS = re.compile(
    # Trailers, such as `Signed-off-by:` and `Change-Id:`.
    r"(?:[\w.-]+-(?:by|to|id|on|url|session)|cc|made-with)\s*:"
    r"|\W*(?:generated (?:with|by)\b|cherry picked from commit)"
    r"|[-=_*]{3,}$"
    # An earlier message that a review tool quotes.
    r"|original change's description:|>",
    re.IGNORECASE,
)


def split(message: str) -> tuple[str, str]:
    """Return a message's first line, and the rest."""
    subject, _, body = message.replace("\r\n", "\n").strip().partition("\n")
    return subject.strip(), body.strip("\n")


def without_request(subject: str) -> str:
    """Return a subject without the `(#12)` that a squash merge puts at its end."""
    return re.sub(r"(?: ?\(#\d+\)){1,3}$", "", subject).strip()


# Each reading of a message asks for them again.
@lru_cache(maxsize=1)
def own_words(body: str) -> str:
    """Return a body without its trailers, signatures, quotations and a template's comments."""
    typed = _with_wrapped_lines_joined(body)
    for added in (_COMMENT, _CONFLICT_LIST, _CHECK_LIST):
        typed = added.sub("", typed)
    lines = [line.rstrip() for line in typed.split("\n")]
    kept = "\n".join(line for line in lines if not _NOT_THE_AUTHORS.match(line.strip()))
    return re.sub(r"\n{3,}", "\n\n", kept).strip("\n")


def _with_wrapped_lines_joined(body: str) -> str:
    """Return a body with each quoted line and each task whole, so that none is left out in half."""
    joined: list[list[str]] = []
    for line in body.split("\n"):
        if joined and _QUOTE_OR_TASK.match(joined[-1][0]) and _continues(joined[-1][-1], line):
            joined[-1].append(line)
        else:
            joined.append([line])
    return "\n".join(" ".join(pieces) for pieces in joined)


def _continues(above: str, line: str) -> bool:
    """Return whether a line begins only because its first word did not fit on the one above."""
    if not line or _OPENS_ITS_OWN_LINE.match(line):
        return False
    return len(above) <= _WRAPPED_AT < len(f"{above} {line.split()[0]}")


def squashed_messages(body: str) -> list[str]:
    """Return the messages that a body lists, if it is the one that GitHub writes for a squash."""
    if not body.startswith("* ") or "\n\n* " not in body:
        return []
    return body.removeprefix("* ").split("\n\n* ")


def excerpt(text: str, position: int, length: int) -> str:
    """Return about this many characters, with `…` where some are left out.

    An explanation starts at the top, and the commit to blame is often named at the very end. So
    the top is always kept, and so is the paragraph around a position.
    """
    around = length // 4
    if position + around <= length:
        return _opening(text, length)
    earliest = position - around // 2
    start = max(
        text.rfind("\n\n", earliest, position), text.find("\n", earliest, position), earliest
    )
    top = _opening(text, min(length - around, start))
    return f"{top}\n\n{_opening(text[start:].strip(), around)}"


def _opening(text: str, length: int) -> str:
    """Return the whole lines that fit in a length, and `…` if there are more."""
    if len(text) <= length:
        return text
    whole_lines, _, _ = text[:length].rpartition("\n")
    return f"{whole_lines.rstrip() or text[:length]}\n\n…"
