"""A project's additions to the vocabulary: the `[vocabulary]` table of akinator.toml."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from akinator.model.errors import Refusal

_KEYS_OF_GROUPS = ("synonyms", "opposites", "rivals", "settings")


class Additions(Struct, frozen=True):
    """The table, once it is known to be well formed."""

    # Groups of words with one meaning: `[["tenant", "workspace"]]`.
    synonyms: list[list[str]] = []
    # Qualities that one thing cannot have together: `[["hot", "cold"]]`.
    opposites: list[list[str]] = []
    # Tools for one job, so that picking one rules out the others: `[["foomq", "barmq"]]`.
    rivals: list[list[str]] = []
    # Places that are apart, so that mandates for different ones never meet: `[["eu", "apac"]]`.
    settings: list[list[str]] = []
    # What a word covers, so that a ban on it bans those too: `{ secret = ["licence key"] }`.
    kinds: dict[str, list[str]] = {}
    # Verbs that can open an order: `["shred"]`.
    verbs: list[str] = []


def read_additions(table: Mapping[str, Any]) -> Additions:
    """Return the table as Additions, or raise Refusal if it is malformed."""
    keys = Additions.__struct_fields__
    if unknown := sorted(table.keys() - keys):
        raise _refusal(f"has no key {unknown[0]!r}", f"Its keys are {', '.join(keys)}.")
    for key in _KEYS_OF_GROUPS:
        if not _is_groups(table.get(key, [])):
            raise _refusal(
                f"{key} must hold lists of two or more words",
                f'Write it as {key} = [["one", "other"]].',
            )
    if not _is_kinds(table.get("kinds", {})):
        raise _refusal(
            "kinds must map a word to a list of words",
            'Write it as kinds = { secret = ["licence key"] }.',
        )
    if not _is_words(table.get("verbs", [])):
        raise _refusal("verbs must be a list of words", 'Write it as verbs = ["backfill"].')
    return Additions(**table)


def _refusal(cause: str, remedy: str) -> Refusal:
    return Refusal(f"[vocabulary] {cause}", remedy, file="akinator.toml")


def _is_words(value: object) -> bool:
    if not isinstance(value, list):
        return False
    return all(isinstance(word, str) and re.search(r"\w", word) for word in value)


def _is_groups(value: object) -> bool:
    if not isinstance(value, list):
        return False
    return all(_is_words(group) and len(group) > 1 for group in value)


def _is_kinds(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return _is_words(list(value)) and all(map(_is_words, value.values()))
