"""How much a value looks like a credential, whatever stands around it."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from akinator.formats.secrets.algorithms import names_algorithms

REDACTED = "[REDACTED]"

# The start of a value tells enough, and judging no more than that keeps the time linear.
JUDGED_CHARACTERS = 200


class Secret(NamedTuple):
    """Where a secret stands in a text, and its kind in words."""

    start: int
    end: int
    kind: str


class Look(IntEnum):
    """What a value looks like. The less sure its place is, the higher it has to rank."""

    HARMLESS = 0  # `$TOKEN`, `<password>`, `request.token`, `true`
    WORD = 1  # `swordfish`
    CRYPTIC = 2  # `abc`, `4711`
    MIXED = 3  # `hunter2`, `Summer2024!`
    RANDOM = 4  # what a generator makes


_PLACEHOLDER = r"""(?x)
    \$[A-Z_][A-Z0-9_]*(?:/.*)? | \$[a-z_]+(?:[A-Z][a-z]+)* | \$\d | \$env:\w+
  | (?:\\|0x)?[$\#%]\{.* | \$\(.* | \d{1,3}-(?:hex|random|base64)-(?:bytes|chars|characters|digits)
  | \^[(\[\\].*\$
  | \{\{.* | \{[\w.-]*\}? | (?:0x)?<[\w .|/:-]*>? | <%.* | <<.* | %\w+% | %[sv]
  | %\(\w+\)s?
  | \[(?:[a-z _-]*|[A-Z _-]*)\]? | __\w+__ | (?i:value|val|key|secret|token|foo|bar)\d
  | [:@][a-z_]+ | ![A-Za-z]+ | \\[nrt] | [\W_]{0,7} | [\W_]*\*\*\*.*
  | [\w.-]{0,16}(?:\.\.\.|…|\*\*\*|•••|(?i:xxxx))[\w*•.…-]* | (?i:(?:\w+[_-])?xxx)
  | (?i:your|insert|replace|enter|paste)[_ -].* | (?i:.*[_ -]here) | .*EXAMPLE(?:KEY)?
"""
_CODE = r"""(?x)
    [&*!]?(?:[A-Za-z_$][A-Za-z_]*\d{0,3}(?:\??\.|::|->))*[A-Za-z_]+(?:32|64)?!?
    (?:[(\[<](?:[\w.,=:$ -]*[)\]>](?:[.,;(\[)].*)?|[a-z_.=]*|-?\d{1,2}|[A-Z_]+|[{(\["'].*) | \[\])
  | (?:self|this|os|process|env|config|settings|secrets|args|var|vars|local|data|module)\.[\w.-]+!?
  | \$?[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_]+\d?)*(?:\??\.|::|->)[A-Za-z_]+!?
  | (?:[A-Za-z_]\w+\.)+[A-Za-z_]\w+\(\w* | [A-Za-z_]+\([a-z]\w*_\w+(?:=\d{1,5})?
  | [12&]>>?(?:/dev/null|&[12])
  | [&*][a-z_]+ | --?[a-z][a-z-]* | [A-Z]+\d?(?:_[A-Z]+\d?)+ | [a-z_-]+=[a-z_./,=-]*
"""
# A numbered constant, or a type such as `Erc20Token`.
_NUMBERED_NAME = r"[A-Z]+(?:_[A-Z]+){2,}_\d+|(?:[A-Z][a-z]{2,}\d{0,3})+Token"
_LOCATION = r"""(?x)
    [a-z][a-z0-9+]*://.* | arn:.* | (?:file|env|vault|op|ssm):.* | [\w.+-]+@[a-z0-9.-]+\.[a-z]{2,3}
  | (?:~|\.\.?)?(?:/[a-z0-9_.{}:-]+)+/? | (?:~|\.\.?|/(?:home|Users|tmp|etc|var|run))/\S*
  | [A-Z]:\\.* | @?[a-z_.-]+\d?(?:/(?:[a-z_.*-]+\d?|v\d+))+/?(?:@[\w.]+)?
  | [\w./-]+\.(?:json|ya?ml|toml|txt|pem|key|crt|p12|env|py|[jt]sx?|go|rs|rb|sh|md|[ch])(?::\d+)*
  | [kopda]-[0-9a-z]{10,12} | (?:rule|failure)/\S+ | \#\d+ | .*\]\((?:\#|http|[\w./-]+\.md).*
  | [\w.-]+/[\w.-]+\#\d+
"""
_TECHNICAL_TERM = r"""(?xi)
    (?:(?:scram|hmac|rsa|ecdsa|pbkdf2)[_-])?
    (?:sha|md|base|b|utf|aes|rsa|[hrep]s|pkcs\#?|x\.?|ed|x?oauth|argon|pbkdf|ipv|tls\ ?v?|http/?
      |u?int|float|rfc|cve|ntlmv?|socks|krb|fido|win|chacha|ec|k|i|s)-?\d+(?:[.-]\d+)*
    (?:[a-z]{1,3})?(?:[_-][a-z]+\d*)*
  | [~^<>=]*v?\d+(?:\.[\dx]+)+(?:[-+][\w.]+)? | [a-z]*v\d(?:(?:alpha|beta)\d)? | v\d+
  | (?:n?(?:var)?char2?|(?:var)?binary|varying|bytea|text|string|decimal|numeric)\(\d+\)?
  | [bs]crypt | GHSA(?:-\w{4}){3}
  | \d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?
  | \d{1,4}\+?-?(?:[a-z]{1,2}|(?:bit|byte|char|character|digit|sec|second|min|minute|hour|day)s?)
  | \d{1,5}(?:[:/-]\d{1,5})+
"""
# Providers give these prefixes to the keys that are meant for browsers, or that only verify.
_PUBLISHABLE = r"""(?x)
    (?:sb_publishable_|pk_live_|pk_test_|pk-lf-|phc_|pk\.eyJ)[\w.=-]* | age1[a-z0-9]{58}
  | AAAA(?:B3NzaC1|C3NzaC1|E2VjZHNh)[\w+/=]*
"""
# `oauth2-proxy` and `backups-s3` have a digit, and still read as words.
_NAME_WITH_DIGITS = (
    r"[A-Za-z]+\d{0,3}(?:[_/ -](?:[A-Za-z]+\d{0,3}|\d+))*[_/ -](?:[A-Za-z]+|[a-z]?\d)"
)
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_LICENCE_KEY = r"(?=.*\d)(?=.*[A-Z])[A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){2,}"
# What authors make up: `Password123`, `sk_live_1234567890abcdef`, `BKagOny0...rZu`, `<script>`.
_MADE_UP = (
    r"(?i)pass(?:w|\d)|p@ss|secret(?![_-]\w{20})|test(?!_\w{20})|example|sample|dummy|fake"
    r"|wrong|changeme|hunter2|1234|abcdef|abc123|123\W*$|\.\.\.|…"
    r"|^<[a-z]+>|^\d+$|^[a-z\d]+(?:_[a-z]+)+\(?$"
)
# What code and markup seldom hold between a name and the next space.
_RARE_SYMBOL = r"[~^|#@!%`\\]"
_TEMPLATE_OR_PATTERN = r"^(?:[$#%][{(]\w\w|\{\{|<%)|a-z|A-Z|0-9|\\[dsw][+*{]|\.[+*]\??\)|\*\*\*"

# Words that stand where a value would, in prose, in schemas and in examples.
_COMMON_WORDS = frozenset(
    """a all also an and any api app are arg as at auth be but by can cli do does env etc fix flag
    for from get has if in is it its may me must my new no not now of off ok old on one only opt or
    our out per raw see set so than that the then this to too two up url use var via was we when
    which will with without you your add after again always argument arguments because before both
    either flags instead into never option options parameter prompt should support value values
    true false null nil none yes undefined str string int bool boolean bytes text object number
    varchar required optional missing expired invalid incorrect wrong empty unset unknown hidden
    masked redacted removed filtered omitted include omit inherit same-origin read write enabled
    disabled default auto required-field example sample dummy fake mock test placeholder todo tbd
    foo bar baz n/a user username name input await async function lambda bearer basic
    1password""".split()
)
# A value made of plain words that ends in one of these names a credential and is not one.
_CREDENTIAL_NOUNS = frozenset(
    """password passwd pass pwd passphrase secret secrets token tokens key apikey credential
    credentials creds hash jwt pat""".split()
)
_ACRONYMS = frozenset(
    "id db js jwt http https html xml sql ssl tls ssh dns mcp sdk cfg sqrt".split()
)
_SHORTEST_SYLLABLE = 3
_SHORTEST_WORD = 4
_SHORTEST_PIN = 4
_SHORTEST_MIXED = 6
_SHORTEST_RANDOM = 8
_SHORTEST_IF_CUT = 10
_LONG_RUN = 16
_FEWEST_SYMBOLS = 2
_FEWEST_SYMBOLS_IN_ONE_CASE = 5
_HEX_KEY_LENGTH = 32
# The share of a run's characters that may read as words while it still counts as random.
_MOST_READABLE = 0.6
_MOST_READABLE_IF_LONG = 0.7
_MOST_READABLE_IF_CUT = 0.3


def words_of(name: str) -> list[str]:
    """Split an identifier in any case style into its words and numbers."""
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)


def is_numbered_word(value: str) -> bool:
    """Tell whether a value reads like a variable of a pair, such as `amount0` or `tokenIn1`."""
    if not re.fullmatch(r"[a-z][A-Za-z_]+[01]", value):
        return False
    return all(map(_is_readable, words_of(value[:-1])))


def is_uuid(value: str) -> bool:
    """Tell whether the value is a UUID."""
    return re.fullmatch(_UUID, value) is not None


def is_hash(value: str) -> bool:
    """Tell whether the value is a UUID, or hex of a length that hashes have and keys seldom do."""
    is_hex = re.fullmatch("(?i)(?:0x)?[0-9a-f]+", value) is not None
    return is_uuid(value) or (is_hex and len(value) != _HEX_KEY_LENGTH)


def look_of(value: str) -> Look:
    """Judge a value by itself."""
    return _look_of_start(value[:JUDGED_CHARACTERS])


# In prose, the same few words follow "token" and "key" again and again.
@lru_cache(maxsize=1024)
def _look_of_start(value: str) -> Look:
    if _is_harmless(value):
        return Look.HARMLESS
    # These name things in code and prose, but after `password=` they are somebody's choice.
    if names_algorithms(value):
        return Look.WORD
    if _is_random(value):
        return Look.RANDOM
    if re.fullmatch(_NUMBERED_NAME, value):
        return Look.WORD
    if re.fullmatch(r"[\d.,_]+", value):
        return _look_of_number(value)
    if re.fullmatch(r"[^\W\d]+(?:[ '\u2019/.+-]+[^\W\d]+)*[.!?:]?", value):
        return _look_of_words(value)
    if len(value) < _SHORTEST_MIXED:
        return Look.CRYPTIC
    if not re.search(r"\d|\w[!@#$%^&*+]|[%^]\w", value.rstrip("*")):
        # Brackets and colons join words in code and prose, and stars end a stress in Markdown.
        return Look.WORD
    if re.fullmatch(_NAME_WITH_DIGITS, value):
        return Look.WORD
    return Look.MIXED


def could_be_example(value: str) -> bool:
    """Tell whether a credential may well have been made up for a manual or a test."""
    # A private key has several lines, and is long enough to hold any word by chance.
    if value.startswith("-----BEGIN"):
        return False
    return look_of(value) < Look.MIXED or re.search(_MADE_UP, value) is not None


def is_scrambled(value: str) -> bool:
    """Tell whether a value was generated from all of the keyboard, quotes and brackets included."""
    if len(value) < _SHORTEST_RANDOM or not re.fullmatch("[!-~]+", value) or REDACTED[:-1] in value:
        return False
    symbols = set(re.findall(r"\W", value))
    has_both_cases = value not in (value.lower(), value.upper())
    if len(symbols) < (_FEWEST_SYMBOLS if has_both_cases else _FEWEST_SYMBOLS_IN_ONE_CASE):
        return False
    if re.search(_TEMPLATE_OR_PATTERN, value) or _is_well_formed(value):
        return False
    pieces = words_of(value)
    most_readable = _MOST_READABLE_IF_CUT
    # Three letters read as a word by chance, which counts for less among several rare symbols.
    if len(set(re.findall(_RARE_SYMBOL, value))) >= _FEWEST_SYMBOLS:
        most_readable = _MOST_READABLE
    return not pieces or _readable_share(pieces) < most_readable


def _is_well_formed(value: str) -> bool:
    """Tell whether a value could be code, such as `cfg["GH_TKN"]`, less what closes it."""
    if re.search(_RARE_SYMBOL, value):
        return False
    return re.fullmatch(_CODE, value) is not None or re.fullmatch(_LOCATION, value) is not None


def _is_harmless(value: str) -> bool:
    if REDACTED[:-1] in value or value.lower() in _COMMON_WORDS:
        return True
    patterns = (_PLACEHOLDER, _TECHNICAL_TERM, _LOCATION, _PUBLISHABLE)
    if any(re.fullmatch(pattern, value) for pattern in patterns):
        return True
    # A generated password can have a dot or a bracket in it by chance.
    return re.fullmatch(_CODE, value) is not None and not _is_random(value)


def _look_of_number(value: str) -> Look:
    if not value.isdigit() or len(value) < _SHORTEST_PIN:
        return Look.HARMLESS
    if len(value) < _SHORTEST_MIXED:
        return Look.CRYPTIC
    return Look.MIXED


def _look_of_words(value: str) -> Look:
    words = [word.lower() for word in words_of(value)]
    if words and words[-1] in _CREDENTIAL_NOUNS:
        return Look.HARMLESS
    is_sentence = " " in value and not _CREDENTIAL_NOUNS.isdisjoint(words)
    if is_sentence:
        return Look.HARMLESS
    if len(value) < _SHORTEST_WORD and value.islower():
        return Look.CRYPTIC
    return Look.WORD


def _is_random(value: str) -> bool:
    """Tell whether the value, or a long run in it, has too little that can be read as words."""
    if is_uuid(value) or re.fullmatch(_LICENCE_KEY, value):
        return True
    for run in re.findall(rf"[A-Za-z0-9]{{{_SHORTEST_RANDOM},}}", value):
        if _is_random_run(run):
            return True
    # Symbols can cut a generated password into runs that are each too short to judge.
    letters_and_digits = re.sub(r"[^A-Za-z0-9]", "", value)
    has_every_class = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d"))
    if not has_every_class or " " in value or len(letters_and_digits) < _SHORTEST_IF_CUT:
        return False
    return _readable_share(words_of(value)) < _MOST_READABLE_IF_CUT


def _is_random_run(run: str) -> bool:
    if run.isdigit():
        return len(run) >= _LONG_RUN
    pieces = words_of(run)
    if len(run) >= _LONG_RUN:
        return _readable_share(pieces) < _MOST_READABLE_IF_LONG
    # A word and a number, as in `hunter22`, is something that a person chose.
    return len(pieces) > 2 and _readable_share(pieces) < _MOST_READABLE


def _readable_share(pieces: list[str]) -> float:
    readable = sum(len(piece) for piece in pieces if _is_readable(piece))
    return readable / sum(map(len, pieces))


def _is_readable(piece: str) -> bool:
    """Tell whether a run of letters could be a word, or an acronym that code uses as one."""
    word = piece.lower()
    if word in _COMMON_WORDS or word in _ACRONYMS:
        return len(word) > 1
    if len(word) < _SHORTEST_SYLLABLE or re.fullmatch("[a-f]+", word):
        return False
    return bool(re.search("[aeiouy]", word)) and not re.search("[^aeiouy]{5}|q[^u]", word)
