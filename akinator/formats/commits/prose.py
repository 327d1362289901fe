"""An author's own words in a commit message, apart from what tools and templates add."""

import re

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TRAILER = re.compile(
    r"(?:[\w-]+-(?:by|to|id|on|url|session)|cc|made-with|signed-off)\s*:", re.IGNORECASE
)
_ADDED_BY_A_TOOL = re.compile(
    r"\W*(?:generated (?:with|by)\b|cherry picked from commit)|[-=_*]{3,}$|git-svn-id:",
    re.IGNORECASE,
)


def split(message: str) -> tuple[str, str]:
    """Return a message's first line, and the rest."""
    subject, _, body = message.replace("\r\n", "\n").strip().partition("\n")
    return subject.strip(), body.strip("\n")


def own_words(body: str) -> str:
    """Return a body without its trailers, signatures and a template's comments."""
    lines = [line.rstrip() for line in _COMMENT.sub("", body).split("\n")]
    kept = "\n".join(line for line in lines if not _is_added(line.strip()))
    return re.sub(r"\n{3,}", "\n\n", kept).strip("\n")


def _is_added(line: str) -> bool:
    return bool(_TRAILER.match(line) or _ADDED_BY_A_TOOL.match(line))
