"""Checks on what users newly supply, before it is stored or any id is derived from it."""

from collections.abc import Sequence

import msgspec

from akinator.model.entries import Entry
from akinator.model.errors import Refusal


def free_text(text: str, required_as: str = "") -> str:
    """Prose, trimmed and with its secrets redacted. With `required_as`, its name in the refusal of an empty one."""
    from akinator.formats import secrets

    if not (text := valid(text).strip()) and required_as:
        raise Refusal(f"{required_as} is empty", "Say it in a few words.")
    return secrets.redact(text)


def one_line(text: str, required_as: str = "") -> str:
    return " ".join(free_text(text, required_as).split())


def exact_text(text: str, name: str) -> str:
    """A key, a scope or the like. Redacting it would change what matches, so a secret in it is refused."""
    from akinator.formats import secrets

    if found := secrets.find(valid(text)):
        raise Refusal(f"{name} holds what looks like a {found[0][1]}", "Leave the secret out.")
    return text


def scope(typed: Sequence[str]) -> tuple[str, ...]:
    from akinator.formats.scope import globs

    return globs.read_scope([exact_text(glob, "the scope") for glob in typed])


def choice(typed: str, known: Sequence[str], name: str) -> str:
    if (value := typed.strip().lower()) not in known:
        raise Refusal(f"there is no {name} {typed!r}", f"Use one of: {', '.join(known)}.")
    return value


def fresh_entry(entry: Entry) -> Entry:
    for value in filter(None, (entry.key, *entry.keys)):
        if not value.startswith("failure/"):
            exact_text(value, "the key")
    for name, value in entry.env.items():
        exact_text(f"{name}={value}", "the environment")
    for value in filter(None, (entry.cls, entry.category, entry.run, *entry.cost)):
        exact_text(value, "a class, category, run or cost")
    prose = {
        name: free_text(text)
        for name in ("title", "what", "why", "detail")
        if (text := getattr(entry, name))
    }
    return msgspec.structs.replace(entry, **prose)


def valid(text: str) -> str:
    """Python hands over an argument that is not UTF-8 as text that nothing can store."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refusal("the text is not valid UTF-8", "Pass it as UTF-8.") from None
    return text
