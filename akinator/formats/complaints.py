"""The wording of an error about a value that does not have its declared shape."""

import msgspec


def complaint(error: msgspec.ValidationError) -> str:
    """Return a validation error with its place first: `rules[0].version: expected int >= 1`."""
    message, _, place = str(error).partition(" - at `$")
    message = message[0].lower() + message[1:]
    if not place:
        return message
    return f"{place.strip('.`')}: {message}"
