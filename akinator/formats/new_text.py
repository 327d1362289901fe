"""Checks on what users newly supply, before it is stored or any id is derived from it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

import msgspec

from akinator.model.entries import Entry
from akinator.model.errors import Refusal

if TYPE_CHECKING:
    from akinator.formats.secrets import Secret

_PROSE_FIELDS = ("title", "what", "why", "detail")
_ANNOUNCEMENT_OPENING = "Redacted what looks like a secret"

# Text is redacted deep inside many operations. This is how the one place that runs them all hears
# of it, without each function in between handing it on.
_redacted_kinds: ContextVar[list[str]] = ContextVar("redacted_kinds")


@contextmanager
def watching_redactions() -> Iterator[list[str]]:
    """Yield a list that gains the kind of each secret that is redacted inside the block."""
    kinds: list[str] = []
    token = _redacted_kinds.set(kinds)
    try:
        yield kinds
    finally:
        _redacted_kinds.reset(token)


def announcement(kinds: Sequence[str]) -> str:
    """Return the note that tells an author which kinds of secret were redacted."""
    return (
        f"{_ANNOUNCEMENT_OPENING} ({', '.join(dict.fromkeys(kinds))}), so the record says "
        "[REDACTED] there. Write an example as <password> or $TOKEN."
    )


def is_announcement(note: str) -> bool:
    """Tell whether a note announces a redaction. Such a note quotes nobody."""
    return note.startswith(_ANNOUNCEMENT_OPENING)


def without(text: str, found: "list[Secret]") -> str:
    """Return the text with these secrets redacted, and tell whoever is watching."""
    from akinator.formats import secrets

    _redacted_kinds.get([]).extend(secret.kind for secret in found)
    return secrets.replace(text, found)


def free_text(text: str, required_as: str = "", *, parameters: tuple[str, ...] = ()) -> str:
    """Return prose trimmed, and with its secrets redacted.

    :param required_as: If the text may not be empty, what to call it in the refusal.
    :param parameters: The parameters that the refusal is about.
    """
    # Commands that only read need `require_utf8` from here, and should not pay for the patterns.
    from akinator.formats import secrets

    text = require_utf8(text).strip()
    if required_as and not text:
        raise Refusal(f"{required_as} is empty", "Say it in a few words.", parameters=parameters)
    return without(text, secrets.locate(text))


def one_line(text: str, required_as: str = "") -> str:
    """Return `free_text` with each run of white space as one space, except in a code span."""
    from akinator.formats.markdown.code import single_spaced

    return single_spaced(free_text(text, required_as))


def exact_text(text: str, name: str) -> str:
    """Return a key, a scope or the like as it is, or raise Refusal if it holds a secret.

    Redacting it would change what it matches.
    """
    from akinator.formats import secrets

    if found := secrets.locate(require_utf8(text)):
        raise Refusal(f"{name} holds what looks like a {found[0].kind}", "Leave the secret out.")
    return text


def scope(typed: Sequence[str]) -> tuple[str, ...]:
    """Return the globs of a typed scope, or raise Refusal if one cannot be used."""
    from akinator.formats.scope import globs

    return globs.read_scope([exact_text(glob, "the scope") for glob in typed])


def choice(typed: str, known: Sequence[str], name: str) -> str:
    """Return the known word that was typed, in any letter case, or raise Refusal."""
    value = typed.strip().lower()
    if value not in known:
        raise Refusal(f"there is no {name} {typed!r}", f"Use one of: {', '.join(known)}.")
    return value


def redacted_entry(entry: Entry) -> Entry:
    """Return a new log entry with its prose redacted. A secret in any other field is refused."""
    for key in filter(None, (entry.key, *entry.keys)):
        # A failure's id can end in a hash that looks like a secret.
        if not key.startswith("failure/"):
            exact_text(key, "the key")
    for name, value in entry.env.items():
        exact_text(f"{name}={value}", "the environment")
    for label in filter(None, (entry.cls, entry.category, entry.run, *entry.cost)):
        exact_text(label, "a class, category, run or cost")
    prose = {}
    for field in _PROSE_FIELDS:
        if text := getattr(entry, field):
            prose[field] = free_text(text)
    return msgspec.structs.replace(entry, **prose)


def require_utf8(text: str) -> str:
    """Return the text, or raise Refusal if it is not UTF-8."""
    # Python hands over such an argument with lone surrogates, which nothing can store.
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refusal("the text is not valid UTF-8", "Pass it as UTF-8.") from None
    return text
