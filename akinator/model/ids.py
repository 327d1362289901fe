"""Ids are opaque text. These are the few things that can be said about them."""

import os
import re
import unicodedata

PREFIXES = {"knowledge": "k-", "observation": "o-", "problem": "p-", "decision": "d-", "act": "a-"}
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_LENGTH = 12


def _spell(entropy: bytes) -> str:
    return "".join(_ALPHABET[byte % 32] for byte in entropy)


def new_id(record_type: str) -> str:
    """An id with 60 random bits, so that clones never collide; 50 for knowledge, of which a start lists many."""
    return PREFIXES[record_type] + _spell(os.urandom(10 if record_type == "knowledge" else _LENGTH))


def derived_id(record_type: str, *parts: str) -> str:
    """An id that every clone derives alike from the same parts, for records that must not be stored twice."""
    return PREFIXES[record_type] + derived_name(*parts)


def derived_name(*parts: str) -> str:
    """Twelve letters and digits that stand for these parts, and are safe in a file name."""
    return _spell(_hash(parts, _LENGTH))


def digest(*texts: str) -> str:
    """Eight hex digits that change with the words, but not with how they are wrapped."""
    return _hash(
        tuple(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts), 4
    ).hex()


def _hash(parts: tuple[str, ...], size: int) -> bytes:
    from hashlib import blake2b

    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=size).digest()


def qualified(record_type: str, name: str) -> str:
    """The full form of a rule's or failure's id: `07` becomes `rule/07`."""
    return name if name.startswith(f"{record_type}/") else f"{record_type}/{name}"


def short(record_id: str) -> str:
    """An id as people type it: `rule/07` is `07`."""
    return re.sub(r"^(?:rule|failure)/(?!-)", "", record_id)


def natural(record_id: str) -> list[str]:
    """A sort key that puts `rule/9` before `rule/10`."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", record_id)
    ] + [record_id]


def slug(title: str, length: int = 48) -> str:
    """A title as a part of a file name that is safe on every system."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", plain))
    return words if len(words) <= length else words[: length + 1].rsplit("-", 1)[0][:length]
