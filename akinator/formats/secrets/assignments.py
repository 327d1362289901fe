"""Credentials that are known by the name that they are given to, in any syntax.

Three things decide: what the name means, how firmly the syntax binds a value to it, and what the
value looks like. `_LEAST_LOOK` weighs them against each other.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from akinator.formats.secrets.names import CONTEXT, NAMED_KIND, Meaning, Name, next_name
from akinator.formats.secrets.nearby import value_nearby
from akinator.formats.secrets.values import (
    JUDGED_CHARACTERS,
    Look,
    Secret,
    is_hash,
    is_numbered_word,
    is_scrambled,
    is_uuid,
    look_of,
)

_SHORT_HASH = "[0-9a-f]{7,12}"
_PREFIX_ALONE = r"(?:(?:[a-z]{2,6}[_-]){1,3}|eyJ)(?:\.\.\.|…)"
_COMMAND_WITH_OPTION = r"^(?:[A-Z_]+=\S+ )*[a-z][\w-]* --?[a-z]"
_CHOSEN_BY_PEOPLE = ("SECRET", "_TOKEN", "_KEY")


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
    (?: (?P<quote>{_QUOTE}) (?P<quoted>(?>(?:(?!(?P=quote))(?:\\.|[^\n])){{1,4096}})) (?P=quote)
      | {_QUOTE}? (?P<bare>{_BARE_CHARACTER}{{1,{JUDGED_CHARACTERS}}}) )
"""
# All up to the next space, unless the next field of a query, of JSON or of XML comes first.
_WHOLE_WORD = rf"""(?:(?![&;,][\w.-]{{2,40}}=|\\?["'],\\?["']|</\w+>)\S){{1,{JUDGED_CHARACTERS}}}"""
_CLOSING = ".,;:)]}\"'`\\"
# What can stand between a name and its value. The name of the group says which syntax it is.
_LINK = rf"""(?xi)
    (?:{_QUOTE}\]?|\]|\*\*|__)?
    (?: (?P<field> [\s,]{{1,40}}{_QUOTE}?(?:value|default){_QUOTE}?[ ]?[:=][ ]?
          | </\w+>\s{{0,40}}<(?:string|value)> | (?:[ ][^<>\n]{{1,60}})?>(?=[^<>\n]{{1,200}}</) )
      | (?P<typed> \??:[ ]?(?:&'\w{{1,8}}[ ])?[\w&.\[\]?]{{1,32}}(?:[ ]\|[ ]\w{{1,16}})?[ ]=[ ]
          | [ ](?:string|str)[ ]=[ ] )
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


def search(text: str, lowered: str) -> Iterator[Secret]:
    """Yield each value that is given to the name of a credential."""
    position = 0
    while name := next_name(text, lowered, position):
        position = name.end
        if secret := _bound_value(text, name):
            yield secret
            position = secret.end
        elif secret := value_nearby(text, name):
            # The search goes on from the name, since another one may stand before this value.
            yield secret


def _bound_value(text: str, name: Name) -> Secret | None:
    """Return the value that the syntax gives to a name, if it looks enough like a credential."""
    link = re.compile(_LINK).match(text, name.end)
    if link is None:
        return None
    if scrambled := _scrambled_value(name, link):
        return scrambled
    match = re.compile(_VALUE).match(text, link.end())
    if match is None:
        return None
    secret = _extent(match)
    value = text[secret.start : secret.end]
    binding = _binding(name, link, match)
    if not _is_credential(name, binding, value, bool(match["quoted"])):
        return None
    if _is_cut_to_its_prefix(match):
        return None
    if binding is _Binding.STATED and _is_code_in_prose(name, value, match["quote"] == "`"):
        return None
    # Only the start of a very long value was read, and all of it has to go.
    if len(match["bare"] or "") == JUDGED_CHARACTERS:
        rest = re.compile(f"(?x){_BARE_CHARACTER}*").match(text, match.end())
        assert rest
        return secret._replace(end=rest.end())
    return secret


def _scrambled_value(name: Name, link: re.Match[str]) -> Secret | None:
    """Return a generated password whole, where its own quotes and brackets would cut it short."""
    if name.meaning is Meaning.DOUBTFUL or link.lastgroup in ("space", "call", "cell"):
        return None
    word = re.compile(_WHOLE_WORD).match(link.string, link.end())
    if word is None or len(word[0]) == JUDGED_CHARACTERS:
        return None
    typed = word[0].rstrip(_CLOSING)
    value = typed.lstrip("\"'`\\")
    if not is_scrambled(value):
        return None
    end = word.start() + len(typed)
    return Secret(end - len(value), end, NAMED_KIND)


def _is_credential(name: Name, binding: _Binding, value: str, is_quoted: bool) -> bool:
    """Weigh a name, its syntax and its value."""
    # An aside, as in "the token (#12)", is no value.
    if binding is not _Binding.LITERAL and value.startswith(("(", "[", "{")):
        return False
    # Only a passphrase has spaces.
    if " " in value and name.meaning is not Meaning.PASSWORD:
        return False
    look = look_of(value)
    if look < _least_look(name, binding):
        return False
    if look < Look.MIXED and not is_quoted and _is_variable(name, value):
        return False
    return not (_is_public(name, binding, value) or _has_parts(name, value))


def _is_cut_to_its_prefix(value: re.Match[str]) -> bool:
    """Tell whether an author left only what all keys of a kind begin with, as in `sk_test_...`."""
    return re.fullmatch(_PREFIX_ALONE, value["quoted"] or value["bare"]) is not None


def _is_code_in_prose(name: Name, value: str, is_in_backticks: bool) -> bool:
    """Tell whether a sentence goes on with a command or a variable, and not with a value."""
    # The search goes on inside the command, and finds any password that it holds.
    if is_in_backticks and re.search(_COMMAND_WITH_OPTION, value):
        return True
    # Code numbers its variables, but no machine makes a token of one word and one digit.
    if not name.text.lower().endswith("token") or not is_numbered_word(value):
        return False
    return is_in_backticks or value.endswith("0")


def _extent(match: re.Match[str]) -> Secret:
    """Return the value without its quotes, or the punctuation of the text around it."""
    if match["quoted"]:
        return Secret(*match.span("quoted"), NAMED_KIND)
    value = match["bare"].rstrip(".,;:)}\\")
    if "[" not in value:
        value = value.rstrip("]")
    return Secret(match.start("bare"), match.start("bare") + len(value), NAMED_KIND)


def _binding(name: Name, link: re.Match[str], value: re.Match[str]) -> _Binding:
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


def _binding_by_space(name: Name, is_quoted: bool) -> _Binding:
    """Tell how firmly a space binds: as in a command, a Dockerfile or SQL, or as in prose."""
    if name.text.startswith("-"):
        # After another option it is a command, and not a sentence about one.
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


def _is_setting(name: Name, value: re.Match[str]) -> bool:
    """Tell whether the name and the value have a line to themselves, as in YAML or an INI file."""
    after = value.string[value.end() : value.end() + CONTEXT].partition("\n")[0]
    if after.strip() or value[0].endswith((",", ";", ".", ")", "`")):
        return False
    follows_a_user = re.search(r"(?i)\buser(?:name)?: ?\S+ $", name.before) is not None
    return follows_a_user or name.before.strip(" \t-") in ("", "export")


def _least_look(name: Name, binding: _Binding) -> Look:
    """Return how much a value has to look like a credential to count as one here."""
    meaning = name.meaning
    if binding is _Binding.LITERAL:
        is_variable = name.text.isupper()
        # People choose the value of `JWT_SECRET` as they choose a password.
        if meaning is Meaning.TOKEN and is_variable and name.text.endswith(_CHOSEN_BY_PEOPLE):
            return Look.WORD
        # `PASS=` and `pass:` count what passed too, but never with a value such as `hunter2`.
        if meaning is Meaning.DOUBTFUL and (is_variable or name.text.lower().endswith("pass")):
            return Look.MIXED
    return _LEAST_LOOK[meaning][binding]


def _has_parts(name: Name, value: str) -> bool:
    """Tell whether this is a header of which `shapes` takes only the secret part."""
    header = name.text.lower()
    if header.endswith("authorization"):
        return " " in value
    return header in ("cookie", "set-cookie") and "=" in value.rstrip("=")


def _is_variable(name: Name, value: str) -> bool:
    """Tell whether a plain word is a variable or a type in code: `connect(password=given)`."""
    in_call = value.startswith("(") or name.before.count("(") > name.before.count(")")
    is_compound = re.fullmatch(r"[A-Za-z][a-z]+(?:_[a-z]+|[A-Z][a-z]+)+", value) is not None
    return in_call or (is_compound and not name.text.isupper())


def _is_public(name: Name, binding: _Binding, value: str) -> bool:
    """Tell whether a value that only looks random names a file, commit, key or session."""
    # A lesson's anchors give a digest for each path, whatever the file is called.
    if name.is_path and re.fullmatch(_SHORT_HASH, value):
        return True
    if binding is _Binding.LITERAL and name.text.lower() not in ("key", "--key"):
        return is_uuid(value) and re.search("(?i)session|sid", name.text) is not None
    if name.meaning is Meaning.DOUBTFUL:
        return is_hash(value)
    return binding is _Binding.ADJACENT and re.fullmatch(_SHORT_HASH, value) is not None
