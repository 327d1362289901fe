"""Which names mean a credential, in any case style and with any prefix or suffix."""

import re
import string
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from akinator.formats.secrets.values import words_of

NAMED_KIND = "password or token"
# How many characters around a name are read.
CONTEXT = 80

# Every name of a credential holds one of these.
_CUES = (
    "pass|pw|secret|token|key|cred|auth|psk|bearer|jwt|sess|cookie|salt|pepper|hmac|licen[cs]e"
    "|login|senha|kennwort|p(?:at|in)(?![a-z])|sid(?![a-z])"
)
_CUE_AND_REST_OF_NAME = rf"(?:{_CUES})(?:[\w-]|\.(?=\w)){{0,64}}"
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"


class Meaning(Enum):
    """What a name says about its value."""

    PASSWORD = auto()  # a person may have chosen it, so it can be a plain word
    TOKEN = auto()  # a machine made it
    DOUBTFUL = auto()  # the name has innocent uses too, as `key` and `pass` have


class Name(NamedTuple):
    """A name that means a credential, with what stands before it on its line."""

    text: str
    end: int
    meaning: Meaning
    before: str

    @property
    def is_path(self) -> bool:
        """Whether it names a file or a folder, as in `src/auth` or `token.java`."""
        if self.before.endswith("/"):
            return True
        return "." in self.text and _meaning_of(self.text.rpartition(".")[2]) is None


# These end a word too: `PGPASSWORD`, `authtoken`.
_PASSWORD_ENDINGS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "senha"),
    *("requirepass", "storepass", "keypass", "sshpass", "dbpass", "rootpw", "bindpw"),
    *("masterauth", "psk"),
)
_TOKEN_ENDINGS = ("token", "secret", "apikey", "accesskey", "secretkey", "privatekey", "authkey")
_TOKEN_WORDS = frozenset(("credential", "credentials", "creds"))
_SHORT_FOR_PASSWORD = frozenset(("pass", "pwd", "pw", "pin"))
_DOUBTFUL_WORDS = frozenset(
    """key keys auth authorization bearer jwt pat cred salt pepper hmac cookie session sessionid
    jsessionid phpsessid sid license licence login passwords secrets tokens""".split()
)

# A word in front can settle what a short or doubtful name means.
_HAS_A_PASSWORD = frozenset(
    """db database sql mysql pg postgres redis mongo rabbitmq smtp mail email imap ftp sftp ssh ldap
    bind admin root user auth login wifi vpn store keystore key app default card sim my""".split()
)
_HAS_A_SECRET_KEY = frozenset(
    """api access account app application auth client consumer encryption license licence master
    private secret signing subscription shared service admin deploy webhook""".split()
)
_NOT_A_SECRET_KEY = frozenset(
    """public pub publishable primary foreign sort partition cache idempotency object s3 row index
    unique hash map dict lookup host gpg pgp translation storage query routing dedup issue project
    site group""".split()
)
_NOT_A_SECRET_TOKEN = frozenset(
    """pad eos bos unk sep cls mask stop start end max min next page continuation cancel
    cancellation design color unexpected illegal per dedup non""".split()
)
# A word behind makes it the name of something about the credential: `token_url`, `secretName`.
_ABOUT_A_CREDENTIAL = frozenset(
    """file files path dir name names ref url uri endpoint count length len size limit type kind
    field header prefix format policy ttl expiry expires at timeout version arn fingerprint digest
    algorithm alg method mode provider label regex pattern env var stdin commit sha utc
    encryption encoding encoder hasher hashers scheme mechanism cipher strategy counter budget tree
    go py js ts tsx rs rb c h md yaml yml io com org""".split()
)
_ENVIRONMENTS = frozenset("prod production live staging stage dev test qa local old new".split())
_IDENTIFIED_IN_PUBLIC = frozenset(("key", "token", "credential", "credentials"))


def next_name(text: str, lowered: str, position: int) -> Name | None:
    """Return the first name of a credential from a position on."""
    for cue in re.compile(_CUE_AND_REST_OF_NAME).finditer(lowered, position):
        if name := _name_at(text, cue):
            return name
    return None


def _name_at(text: str, cue: re.Match[str]) -> Name | None:
    """Return the whole name around a cue, if it means a credential."""
    line = text[max(0, cue.start() - CONTEXT) : cue.start()].rpartition("\n")[2]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :] + text[cue.start() : cue.end()]
    word_before = ""
    if before.endswith(" ") and name.isalpha():
        word_before = before[:-1].rpartition(" ")[2].strip("*\"'(")
    meaning = _meaning_of(name, word_before)
    if meaning is None:
        return None
    return Name(name, cue.end(), meaning, before)


@lru_cache(maxsize=1024)
def _meaning_of(name: str, word_before: str = "") -> Meaning | None:
    """Return what a name means, or None if it is not that of a credential.

    :param word_before: The word in front of the name, which qualifies it in "API key".
    """
    words = [word.lower() for word in words_of(name) if not word.isdigit()]
    qualifiers = [word_before.lower(), *words]
    for position in reversed(range(len(words))):
        meaning = _meaning_of_word(words[position], qualifiers[position])
        if meaning:
            return _with_suffix(meaning, words[position], words[position + 1 :])
    return None


def _meaning_of_word(word: str, qualifier: str) -> Meaning | None:
    """Return what one word of a name means, given the word in front of it."""
    if word.endswith(_PASSWORD_ENDINGS):
        return Meaning.PASSWORD
    if word == "token" and qualifier in _NOT_A_SECRET_TOKEN:
        return None
    if word.endswith(_TOKEN_ENDINGS) or word in _TOKEN_WORDS:
        return Meaning.TOKEN
    if word in _SHORT_FOR_PASSWORD:
        if qualifier in _HAS_A_PASSWORD or word in ("pwd", "pw"):
            return Meaning.PASSWORD
        return Meaning.DOUBTFUL
    if word == "key" and qualifier in _HAS_A_SECRET_KEY:
        return Meaning.TOKEN
    if word in ("key", "keys") and qualifier in _NOT_A_SECRET_KEY:
        return None
    if word in _DOUBTFUL_WORDS:
        return Meaning.DOUBTFUL
    return None


def _with_suffix(meaning: Meaning, word: str, suffix: list[str]) -> Meaning | None:
    """Return what is left of a meaning when more words follow, as in `DB_PASSWORD_PROD`."""
    if _ENVIRONMENTS.issuperset(suffix):
        return meaning
    if suffix[-1] in _ABOUT_A_CREDENTIAL:
        return None
    if suffix[-1] in ("id", "ids") and word in _IDENTIFIED_IN_PUBLIC:
        return None
    if meaning is Meaning.PASSWORD:
        return Meaning.TOKEN
    return meaning
