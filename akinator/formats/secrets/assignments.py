"""Credentials that are known by the name that they are given to, in any syntax.

Three things decide: what the name means, how firmly the syntax binds a value to it, and what the
value looks like. `_LEAST_LOOK` weighs them against each other.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from akinator.formats.secrets import names
from akinator.formats.secrets.names import Meaning
from akinator.formats.secrets.values import (
    JUDGED_CHARACTERS,
    REDACTED,
    Look,
    Secret,
    is_uuid,
    look_of,
)

_KIND = "password or token"
_LONGEST_NAME = 64
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
# How far the words around a name are read.
_CONTEXT = 80
# Many services issue keys of 32 hex digits, while git and SHA-256 give other lengths.
_HEX_KEY_LENGTH = 32
_SHORTEST_IN_ONE_CASE = 20
_CHOSEN_BY_PEOPLE = ("SECRET", "_TOKEN", "_KEY")
_LONGEST_SYNTAX = 24


class _Binding(Enum):
    """How surely what follows a name is its value."""

    LITERAL = auto()  # `name=value`, `name: "value"`, or a setting on a line of its own
    OPTION = auto()  # `--name value`
    STATED = auto()  # `name: value` in a sentence, "the name is value"
    ADJACENT = auto()  # `name value`


_LEAST_LOOK = {
    Meaning.PASSWORD: {
        _Binding.LITERAL: Look.WORD,
        _Binding.OPTION: Look.CRYPTIC,
        _Binding.STATED: Look.MIXED,
        _Binding.ADJACENT: Look.MIXED,
    },
    Meaning.TOKEN: {
        _Binding.LITERAL: Look.CRYPTIC,
        _Binding.OPTION: Look.CRYPTIC,
        _Binding.STATED: Look.MIXED,
        _Binding.ADJACENT: Look.RANDOM,
    },
    Meaning.DOUBTFUL: dict.fromkeys(_Binding, Look.RANDOM),
}

# A shell writes a single quote inside single quotes in one of the first two ways.
_QUOTE = r"""(?:'"'"'|'\\''|\"\"\"|\\{0,3}["']|`|&quot;)"""
_BARE_CHARACTER = r"""(?:[^\s"'`&;,<\\]|[&;,](?![\w.\ -]{1,40}=|\s)|<(?!/)|\\(?![nr"']))"""
_VALUE = rf"""(?x)
    (?:(?:[bruf]{{1,2}}|[NE@$])(?=["']))?
    (?: (?P<quote>{_QUOTE}) (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){{1,4096}}+) (?P=quote)
      | {_QUOTE}? (?P<bare>{_BARE_CHARACTER}{{1,{JUDGED_CHARACTERS}}}+) )
"""
# What can stand between a name and its value. The name of the group says which syntax it is.
_LINK = rf"""(?xi)
    (?:{_QUOTE}\]?|\]|\*\*|__)?
    (?: (?P<field> [\s,]{{1,40}}{_QUOTE}?(?:value|default){_QUOTE}?[ ]?[:=][ ]?
          | </\w+>\s{{0,40}}<(?:string|value)> | (?:[ ][^<>\n]{{1,60}})?>(?=[^<>\n]{{1,200}}</) )
      | (?P<typed> \??:[ ]?[\w&'.\[\]|?\ ]{{1,32}}?[ ]=[ ] | [ ](?:string|str)[ ]=[ ] )
      | (?P<equals> (?:=(?![=>])|%3D|:-)(?![ \t]) )
      | (?P<spaced> [ \t]{{0,32}}(?:=>|:=|\?=|<-|===?|=|\|\||\?\?)[ \t]{{0,32}} )
      | (?P<colon> [ \t]{{0,32}}(?::(?!:)|\uff1a)(?:\*\*|__)?[ \t]{{0,32}}
          (?:[|>]-?\r?\n[ ]{{1,32}})? )
      | (?P<call> \((?={_QUOTE}) | (?<=["']),[ ]?(?={_QUOTE}) )
      | (?P<verb> (?:[ ](?:for|of|on)(?:[ ]\S{{1,40}}){{1,3}}?)?
          (?:[ ](?:is|was|to|(?:is[ ])?(?:set|changed|reset)[ ]to|is[ ]now):?|:|[ ]->)[ ]+ )
      | (?P<cell> [ ]{{1,32}}\|[ ]{{1,32}} )
      | (?P<space> [ \t]{{1,32}} ) )
"""
_NEARBY_WORD = r"""(?<![^\s"'`(\[=:>|,*])(?!\*)[^\s"'`()\[\]=:<>|,]{8,}+={0,2}"""
# A word with a number or a symbol behind it, as people make passwords.
_CHOSEN_PASSWORD = r"[A-Za-z@$]{4,}(?:\d{2,}[!@#$%*]*|\d[!@#$%*]+)"


class _Name(NamedTuple):
    """A name that means a credential, with what stands before it on its line."""

    text: str
    end: int
    meaning: Meaning
    before: str


def search(text: str, lowered: str) -> Iterator[Secret]:
    """Yield each value that is given to the name of a credential."""
    cued_name = re.compile(rf"(?:{names.CUES})(?:[\w-]|\.(?=\w)){{0,{_LONGEST_NAME}}}")
    position = 0
    while cue := cued_name.search(lowered, position):
        position = cue.end()
        name = _name_at(text, cue)
        if name is None:
            continue
        if secret := _bound_value(text, name):
            yield secret
            position = secret.end
        elif secret := _value_nearby(text, name):
            # The search goes on from the name, since another one may stand before this value.
            yield secret


def _name_at(text: str, cue: re.Match[str]) -> _Name | None:
    """Return the whole name around a cue, if it means a credential."""
    line = text[max(0, cue.start() - _CONTEXT) : cue.start()].rpartition("\n")[2]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :] + text[cue.start() : cue.end()]
    word_before = ""
    if before.endswith(" ") and name.isalpha():
        word_before = before[:-1].rpartition(" ")[2].strip("*\"'(")
    meaning = names.meaning_of(name, word_before)
    if meaning is None:
        return None
    return _Name(name, cue.end(), meaning, before)


def _bound_value(text: str, name: _Name) -> Secret | None:
    """Return the value that the syntax gives to a name, if it looks enough like a credential."""
    link = re.compile(_LINK).match(text, name.end)
    if link is None:
        return None
    match = re.compile(_VALUE).match(text, link.end())
    if match is None:
        return None
    secret = _extent(match)
    value = text[secret.start : secret.end]
    binding = _binding(name, link, match)
    if binding is not _Binding.LITERAL and _is_aside(value):
        return None
    if " " in value and name.meaning is not Meaning.PASSWORD:
        return None
    look = look_of(value)
    if look < _least_look(name, binding):
        return None
    if look < Look.MIXED and _is_variable(name, match, value):
        return None
    if _is_identifier(name, binding, value) or _has_parts(name, value):
        return None
    if len(match["bare"] or "") == JUDGED_CHARACTERS:
        rest = re.compile(f"(?x){_BARE_CHARACTER}*+").match(text, match.end())
        assert rest
        return secret._replace(end=rest.end())
    return secret


def _extent(match: re.Match[str]) -> Secret:
    """Return the value without its quotes, or the punctuation of the text around it."""
    if match["quoted"]:
        return Secret(*match.span("quoted"), _KIND)
    value = match["bare"].rstrip(".,;:)}\\")
    if "[" not in value:
        value = value.rstrip("]")
    return Secret(match.start("bare"), match.start("bare") + len(value), _KIND)


def _binding(name: _Name, link: re.Match[str], value: re.Match[str]) -> _Binding:
    """Tell how firmly the syntax between a name and a value binds them."""
    syntax = link.lastgroup
    # Backticks mark code in prose, and what they hold is more often a name than a value.
    is_quoted = bool(value["quoted"]) and value["quote"] != "`"
    if syntax in ("equals", "field"):
        return _Binding.LITERAL
    if syntax == "cell" and not name.before.endswith(("| ", "*")):
        return _Binding.ADJACENT
    if syntax in ("call", "verb", "cell"):
        return _Binding.STATED
    if syntax == "space":
        return _binding_by_space(name, is_quoted)
    if is_quoted or _is_setting(name, value):
        return _Binding.LITERAL
    return _Binding.STATED


def _binding_by_space(name: _Name, is_quoted: bool) -> _Binding:
    if name.text.startswith("-"):
        if is_quoted or re.search(r" -{1,2}[a-z]", name.before):
            return _Binding.LITERAL
        return _Binding.OPTION
    if name.before.endswith("ENV "):
        return _Binding.LITERAL
    if is_quoted and (name.text == "PASSWORD" or name.before.endswith(("with ", "encrypted "))):
        return _Binding.LITERAL
    if is_quoted or not name.text.isalpha():
        return _Binding.STATED
    return _Binding.ADJACENT


def _is_setting(name: _Name, value: re.Match[str]) -> bool:
    """Tell whether the name and the value have a line to themselves, as in YAML or an INI file."""
    after = value.string[value.end() : value.end() + _CONTEXT].partition("\n")[0]
    if after.strip() or value[0].endswith((",", ";", ".", ")", "`")):
        return False
    follows_a_user = re.search(r"(?i)\buser(?:name)?: ?\S+ $", name.before) is not None
    return follows_a_user or name.before.strip(" \t-") in ("", "export")


def _least_look(name: _Name, binding: _Binding) -> Look:
    """Return how much a value has to look like a credential to count as one here."""
    meaning = name.meaning
    if binding is _Binding.LITERAL:
        is_variable = name.text.isupper()
        # People choose the value of `JWT_SECRET` as they choose a password.
        if meaning is Meaning.TOKEN and is_variable and name.text.endswith(_CHOSEN_BY_PEOPLE):
            return Look.WORD
        if meaning is Meaning.DOUBTFUL and (is_variable or name.text.lower().endswith("pass")):
            return Look.MIXED
    return _LEAST_LOOK[meaning][binding]


def _is_aside(value: str) -> bool:
    """Tell whether what follows a name opens a remark, as in "token (#12)"."""
    return value.startswith(("(", "[", "{"))


def _has_parts(name: _Name, value: str) -> bool:
    """Tell whether this is a header of which `shapes` takes only the secret part."""
    header = name.text.lower()
    if header.endswith("authorization"):
        return " " in value
    return header in ("cookie", "set-cookie") and "=" in value.rstrip("=")


def _is_variable(name: _Name, match: re.Match[str], value: str) -> bool:
    """Tell whether a plain word is a variable or a type in code: `connect(password=given)`."""
    if match["quoted"]:
        return False
    in_call = name.before.count("(") > name.before.count(")")
    is_compound = re.fullmatch(r"[A-Za-z][a-z]+(?:_[a-z]+|[A-Z][a-z]+)+", value) is not None
    return in_call or (is_compound and not name.text.isupper())


def _is_identifier(name: _Name, binding: _Binding, value: str) -> bool:
    """Tell whether a value that only looks random names a commit, a key or a session in public."""
    if binding is _Binding.LITERAL and name.text.lower() not in ("key", "--key"):
        return is_uuid(value) and re.search("(?i)session|sid", name.text) is not None
    if name.meaning is Meaning.DOUBTFUL:
        return _is_hash(value)
    return binding is _Binding.ADJACENT and re.fullmatch("[0-9a-f]{7,12}", value) is not None


def _is_hash(value: str) -> bool:
    is_hex = re.fullmatch("(?i)(?:0x)?[0-9a-f]+", value) is not None
    return is_uuid(value) or (is_hex and len(value) != _HEX_KEY_LENGTH)


def _value_nearby(text: str, name: _Name) -> Secret | None:
    """Return a random word soon after a name, whatever syntax or prose lies between the two."""
    if name.meaning is Meaning.DOUBTFUL:
        return None
    rest = text[name.end : name.end + _CONTEXT + JUDGED_CHARACTERS]
    # A value may have the next line to itself, after a name that ends its own.
    first_line, _, below = rest.partition("\n")
    reach = len(first_line)
    if first_line.strip() in (":", "=", "= (", "\\", '":'):
        reach += 1 + len(below.partition("\n")[0])
    for word in re.finditer(_NEARBY_WORD, rest[:reach]):
        # Once the name has had its value, later words are none of its business.
        if word.start() > _CONTEXT or REDACTED in rest[: word.start()]:
            break
        value = word[0].rstrip(".;}\\")
        if _stands_out(value) or _is_chosen_password(name, rest[: word.start()], value):
            start = name.end + word.start()
            return Secret(start, start + len(value), _KIND)
    return None


def _is_chosen_password(name: _Name, between: str, value: str) -> bool:
    """Tell whether a value reads as a person's password, with syntax and not prose before it."""
    if name.meaning is not Meaning.PASSWORD or len(between) > _LONGEST_SYNTAX:
        return False
    if not re.search(r"""(?:[=:\["']|--\w+ |^ [-\d] ) ?$""", between):
        return False
    return re.fullmatch(_CHOSEN_PASSWORD, value) is not None and look_of(value) >= Look.MIXED


def _stands_out(value: str) -> bool:
    """Tell whether a word is random in a way that no hash, path or identifier is."""
    if value.startswith("/") or value.isdigit() or not re.search(r"\d", value) or _is_hash(value):
        return False
    is_one_case = value.islower() or value.isupper()
    if is_one_case and not (value.isalnum() and len(value) >= _SHORTEST_IN_ONE_CASE):
        return False
    return look_of(value) is Look.RANDOM
