"""Making, shortening and sorting ids. An id is text, so `010` is not `8` or `10`."""

import os
import re
import unicodedata

from akinator.model.hashing import blake2b

PREFIXES = {"knowledge": "k-", "observation": "o-", "problem": "p-", "decision": "d-", "act": "a-"}

# Crockford's base 32, which leaves out the letters that are easily misread.
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
# Each character holds 5 random bits, and 60 bits never collide across clones.
_LENGTH = 12
# A start lists many knowledge ids, so those are shorter.
_KNOWLEDGE_LENGTH = 10
_DIGEST_BYTES = 4
_SORTABLE_DIGITS = 20


def new_id(record_type: str) -> str:
    """Return a random id for a record of this type."""
    length = _KNOWLEDGE_LENGTH if record_type == "knowledge" else _LENGTH
    return PREFIXES[record_type] + _spell(os.urandom(length))


def derived_id(record_type: str, *parts: str) -> str:
    """Return the id that every clone derives from these parts, so the record is stored once."""
    return PREFIXES[record_type] + derived_name(*parts)


def derived_name(*parts: str) -> str:
    """Return twelve letters and digits that stand for these parts, and are safe in a file name."""
    return _spell(_hash(parts, _LENGTH))


def digest(*texts: str) -> str:
    """Return eight hex digits that change with the words, but not with how they are wrapped."""
    unwrapped = tuple(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
    return _hash(unwrapped, _DIGEST_BYTES).hex()


def qualified(record_type: str, name: str) -> str:
    """Return the full form of a rule's or failure's id: `07` becomes `rule/07`."""
    if name.startswith(f"{record_type}/"):
        return name
    return f"{record_type}/{name}"


def short(record_id: str) -> str:
    """Return an id as people type it: `rule/07` becomes `07`."""
    # A name that starts with a dash keeps its prefix, or a command would take it for an option.
    return re.sub(r"^(?:rule|failure)/(?!-)", "", record_id)


def natural(record_id: str) -> list[str]:
    """Return a sort key that puts `rule/9` before `rule/10`."""
    parts = re.split(r"(\d+)", record_id)
    padded = [part.zfill(_SORTABLE_DIGITS) if part.isdigit() else part for part in parts]
    # The id itself tells `rule/7` from `rule/07`.
    return [*padded, record_id]


def slug(title: str, length: int = 48) -> str:
    """Return a title as a part of a file name that is safe on every system."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", plain))
    if len(words) <= length:
        return words
    whole_words = words[: length + 1].rsplit("-", 1)[0]
    return whole_words[:length]


def name_for(title: str, length: int = 48) -> str:
    """Return the slug for a new record's file, in which "don't" is one word.

    `slug` itself cannot change: stored keys and exported files are named by it.
    """
    return slug(re.sub(r"(?<=\w)'(?=\w)", "", title), length)


def _spell(entropy: bytes) -> str:
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in entropy)


def _hash(parts: tuple[str, ...], size: int) -> bytes:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=size).digest()
