"""Recognise an error when it comes again with other incidental details."""

import re

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_UNIT = (
    r"(?:[nuµμm]s|(?:nano|micro|milli)?seconds?|m?secs?|minutes?|mins?|hours?|hrs?|days?|[smhd])"
)

# In order: an earlier pattern takes digits that a later one would misread. Other numbers, such as a status or an exit
# code, tell errors apart and stay.
_INCIDENTAL = (
    ("", r"\x1b\[[0-9;]*m"),
    (
        "<temp>",
        r"(?<![\w./-])(?:(?:/private)?/(?:tmp|var/tmp|var/folders)|[a-z]:/[^\s:]{0,200}?/temp)/[^\s:'\",)]*",
    ),
    ("<hash>", r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"),
    (
        "<time>",
        r"\b\d{4}[-/]\d\d?[-/]\d\d?(?:[t ]\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?)?",
    ),
    (
        "<time>",
        rf"\b(?:(?:mon|tue|wed|thu|fri|sat|sun),? +)?(?:\d\d? {_MONTH}|{_MONTH} +\d\d?)\b(?:,? \d{{4}})?",
    ),
    (
        "<address>",
        r"\b(?:\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|localhost:\d+|0x(?!(?:8|c0)[0-9a-f]{6,7}\b)[0-9a-f]{4,})\b",
    ),
    (r"\1", r"(\.[a-z]\w{0,9})(?:(?::\d+){1,2}\b|\(\d+(?:, ?\d+)?\)|#l\d+)"),
    ("<time>", r"\b\d\d?:\d\d:\d\d(?:[.,]\d+)?\b"),
    (
        r"\1",
        r"\b(line|ln|col|column|offset|position|pid|thread|goroutine|attempt)s?[ :=#]{0,3}\d+(?:[-:/]\d+)?\b",
    ),
    (
        "<hash>",
        r"(?<![a-z0-9])(?:(?=[a-f]*+\d)[0-9a-f]{7,}+|[a-f]{8,}+|(?<=commit )[a-f]{7})(?![a-z0-9])",
    ),
    ("<duration>", rf"(?<![\w.,])(?:\d[\d.,]*+ ?{_UNIT}(?![a-z]) ?)+"),
)


def fingerprint(text: str) -> str:
    """Twelve hex digits that ignore letter case, line numbers, hashes, addresses, times, durations and temp paths."""
    from hashlib import blake2b

    plain = text.casefold().replace("\\", "/")
    for mark, pattern in _INCIDENTAL:
        plain = re.sub(pattern, mark, plain)
    words = re.findall(r"\w+[+#]*|[!<>=]=", plain) or plain.split()
    return blake2b(" ".join(words).encode(errors="replace"), digest_size=6).hexdigest()
