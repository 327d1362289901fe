"""Recognise an error when it comes again with other incidental details.

A detail is set aside only where the text shows that it is incidental. Counting two failures as one
loses a record, while counting one as two is easily seen, so a doubtful number stays.
"""

import re
from typing import NamedTuple


class _Incidental(NamedTuple):
    """A detail that changes from one occurrence to the next, and what stands for it."""

    pattern: str
    replacement: str
    # A pattern that must be found somewhere in the text for this to apply.
    only_with: str = ""


_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)"
_TIME_OF_DAY = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?"

_SHORT_UNIT = r"(?:[nuµμm]s|(?:nano|micro|milli)?seconds?|m?secs?)"
_UNIT = rf"(?:{_SHORT_UNIT}|minutes?|mins?|hours?|hrs?|days?|[smhd])"
_AMOUNT = rf"\d[\d.,]{{0,24}}+ ?{_UNIT}(?![a-z]) ?"
_SAYS_HOW_LONG = (
    r"(?:timed? ?out(?: after| of| in)?|took|takes|elapsed|waited|lasted|duration|time|deadline)"
)
_MAY_SAY_HOW_LONG = r"(?:after|in|within|for|over|than|ran|exceed(?:ed|s|ing)?)"
# "404s" are responses and "3D" is a picture, unless the words before them leave no doubt.
_LOOKS_LIKE_A_DURATION = r"(?:[45]\d\ds|[23]d)\b"

_SOURCE_FILE = (
    r"\.(?:py[ix]?|[cm]?[jt]sx?|go|rs|rb|php|java|kts?|scala|swift|cs|fs|[ch](?:pp|xx)?|cc|mm?|exs?"
    r"|erl|hs|ml|clj|lua|pl|r|jl|dart|zig|sh|ps1|sql|tf|vue|svelte|html?|s?css|xml|json|ya?ml|toml"
    r"|ini|cfg|conf|md|txt|csv|proto|gradle|erb|tex)"
)
_SPEAKS_OF_SOURCE = (
    rf"{_SOURCE_FILE}\b|[a-z]error\b|exception|traceback|syntax|pars(?:e|ing)|unexpected"
    r"|json|yaml|\bat (?:line|offset|position)|\bline \d+(?::|,? col)|^error on line"
)

_TEMP_FOLDER = (
    r"(?<![\w./-])(?:(?:/private)?/(?:tmp|var/tmp|var/folders)|[a-z]:/[^\s:]{0,200}?/temp)/"
)
_IN_A_PATH = r"[^\s:'\",)]"
_PLAIN_FILE_NAME = rf"(?!te?mp)[a-z_-]{{1,64}}\.[a-z]{{1,8}}\.?(?!{_IN_A_PATH})"
# A version can have four numbers too.
_FOUR_NUMBERS = r"\d{1,3}(?:\.\d{1,3}){3}"
_SAYS_ADDRESS = (
    r"(?:ip|addr|address|host|client|peer|reach|ping|tcp|udp"
    r"|(?:connect(?:ing|ion)?|requests?|route) (?:to|from))"
)
# Without such a word, a short hash may be the name of a migration.
_SAYS_HASH = (
    r"(?:commit|sha\d*|hash|digest|checksum|head|req|request|trace|span|session|run|job|build"
    r"|deploy|container|pod|worker)"
)
# A detail that is joined to a word is part of a name, as in `2024-01-01T1200_init`.
_NOT_IN_A_NAME = r"(?!\w|-[a-z])"

# What follows such a word says which thing failed, however much it looks like a hash or a date.
_NAMED_THING = (
    r"\b(?:migration|migrate|revision|version|release|schema|(?:error|exit|status) code)s?"
    r"[ :=#'\"`]{1,3}[a-z]*+\d[\w.-]*+(?!:\d)"
)
# These end the names of hosts as well as those of source files, so `:443` may be a port.
_COUNTRY = r"\.(?:rs|pl|sh|md|cc|tf|ml|mm|py)"
_OPENS_NAME = r"(?<![\w./-])"
_HOST_AND_PORT = (
    r"(?<=://)(?>(?:[\w-]++\.)+)[a-z]++:\d+"
    rf"|{_OPENS_NAME}[\w-]++(?:\.[\w-]++)+?{_COUNTRY}:\d++(?!:\d)"
    rf"|{_OPENS_NAME}[\w-]++(?!\.py){_COUNTRY}:(?:80|443|\d{{4,}}+)\b(?!:\d)"
)

# In order: an earlier pattern takes digits that a later one would misread. The replacements are
# part of fingerprints that files hold, so they must not change.
_INCIDENTALS = (
    _Incidental(rf"{_TEMP_FOLDER}(?:{_IN_A_PATH}{{1,300}}/)?(?={_PLAIN_FILE_NAME})", "<temp>/"),
    _Incidental(rf"{_TEMP_FOLDER}{_IN_A_PATH}*", "<temp>"),
    _Incidental(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<hash>"),
    # A date without a time of day may name a migration, or the version of an API.
    _Incidental(
        rf"\b\d{{4}}[-/]\d\d?[-/]\d\d?(?:t| | at )(?>{_TIME_OF_DAY}){_NOT_IN_A_NAME}", "<time>"
    ),
    _Incidental(rf"(?<![a-z0-9])20\d{{6}}t\d{{6}}z?{_NOT_IN_A_NAME}", "<time>"),
    _Incidental(
        rf"\b(?:{_WEEKDAY},? +)?(?:\d\d?[ /]{_MONTH}|{_MONTH} +\d\d?)\b(?:,?[ /]\d{{4}})?"
        rf"(?:[ :,]{{1,2}}| at ){_TIME_OF_DAY}",
        "<time>",
    ),
    # The system picks the port of a connection's near end. Any other may be that of a service.
    _Incidental(rf"\b{_FOUR_NUMBERS}:\d+(?= ?->)", "<address>"),
    _Incidental(rf"(?<![\w.]){_FOUR_NUMBERS}(?=:\d)", "<address>"),
    _Incidental(rf"(\b{_SAYS_ADDRESS}[ :=]{{1,3}}|://){_FOUR_NUMBERS}\b", r"\1<address>"),
    # Windows' error codes begin with 8 or c0, and a short number is a code too.
    _Incidental(r"\b0x(?!(?:8|c0)[0-9a-f]{6}[0-9a-f]?\b)[0-9a-f]{6,}\b", "<address>"),
    _Incidental(rf"({_SOURCE_FILE})(?:(?::\d+){{1,2}}\b|\(\d+(?:, ?\d+)?\)|#l\d+)", r"\1"),
    _Incidental(r"(\.[a-z]\w{0,9}):\d+:\d+\b", r"\1"),
    _Incidental(r"(?<![\w:])\d\d?:\d\d:\d\d(?:[.,]\d+)?\b(?!:\w)", "<time>"),
    # "The job at 03:00 fails" names a job.
    _Incidental(r"(?<=ed at )\d\d?:\d\d\b|(?<=\bat )\d\d?:\d\d$", "<time>"),
    _Incidental(
        r"\b(line|ln|col|column|char|offset|position)s?[ :=#]{0,3}\d+(?:[-:/]\d+)?\b",
        r"\1",
        only_with=_SPEAKS_OF_SOURCE,
    ),
    _Incidental(r"\b(p?pid|tid|thread|goroutine|attempt)s?[ :=#]{0,3}\d+(?:[-:/]\d+)?\b", r"\1"),
    _Incidental(r"\b(process) \d{3,}\b|(?<=[a-z])\[\d{3,}\](?=:)", r"\1"),
    # A Unix time.
    _Incidental(
        r"(\b(?:at|since|until|ts|time|timestamp)[ :=]{1,3})"
        rf"1[5-9]\d{{8}}(?:\d{{3}}){{0,3}}{_NOT_IN_A_NAME}",
        r"\1<hash>",
    ),
    _Incidental(
        rf"(\b{_SAYS_HASH}(?:[ _-]?id| of)?[ :=#(]{{1,3}})[0-9a-f]{{7,}}+{_NOT_IN_A_NAME}",
        r"\1<hash>",
    ),
    # Nobody names a thing by a hash this long.
    _Incidental(r"(?<![a-z0-9])(?=\d*+[a-f])[0-9a-f]{16,}+(?![a-z0-9])", "<hash>"),
    _Incidental(rf"(\b{_SAYS_HOW_LONG}[ :=(]{{1,3}})(?:{_AMOUNT})+", r"\1<duration>"),
    _Incidental(
        rf"(\b{_MAY_SAY_HOW_LONG} |\()(?!{_LOOKS_LIKE_A_DURATION})(?:{_AMOUNT})+", r"\1<duration>"
    ),
    # With a fraction, in several units or in a short one, it was measured.
    _Incidental(
        rf"(?<![\w.,])(?=\d+[.,]\d|\d+ ?{_SHORT_UNIT}\b|\d+[hm] ?\d+[ms]\b)(?:{_AMOUNT})+",
        "<duration>",
    ),
)
# Some signs tell errors apart: `-1`, `C++`, `C#`, `!=`, `a < b`.
_WORD = r"(?:(?<![^\s(=])-(?=\d))?\w+[+#]*|[!<>=]=| [<>] "
_MARKS = ("temp", "hash", "time", "address", "localhost", "duration")
_FINGERPRINT_BYTES = 6


def fingerprint(text: str) -> str:
    """Return twelve hex digits that are the same for each occurrence of an error.

    They ignore letter case, punctuation, places in source files, hashes, addresses, process ids,
    times, durations and temporary folders.
    """
    from hashlib import blake2b

    words = " ".join(_telling_words(text))
    return blake2b(words.encode(errors="replace"), digest_size=_FINGERPRINT_BYTES).hexdigest()


def are_alike(first: str, second: str) -> bool:
    """Tell whether two texts differ in nothing but numbers and incidental details."""
    return outline(first) == outline(second)


def outline(text: str) -> str:
    """Return the words of a text that have no digit and stand for no detail."""
    words = _telling_words(text)
    plain = [word for word in words if word not in _MARKS and not re.search(r"\d", word)]
    return " ".join(plain or words)


def _telling_words(text: str) -> list[str]:
    """Return the words of a text, with a mark for each incidental detail."""
    plain = re.sub(r"\x1b\[[0-9;]*m", "", text).casefold().replace("\\", "/")
    incidentals = [rule for rule in _INCIDENTALS if re.search(rule.only_with, plain)]
    # Splitting at a group puts the named things at the odd places.
    parts = re.split(f"({_NAMED_THING}|{_HOST_AND_PORT})", plain)
    for position in range(0, len(parts), 2):
        for incidental in incidentals:
            parts[position] = re.sub(incidental.pattern, incidental.replacement, parts[position])
    plain = "".join(parts)
    return re.findall(_WORD, plain) or plain.split()
