"""Arguments that may be read from stdin instead."""

import sys

from akinator.model.errors import Refusal


def with_stdin_read(items: list[str]) -> list[str]:
    """Return the items, with the lines of stdin in place of `-`."""
    names = []
    for item in items:
        if item == "-":
            names += _lines_of_stdin()
        else:
            names.append(item)
    return names


def _lines_of_stdin() -> list[str]:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise Refusal(
            "the items on stdin are not UTF-8", "Save the list as UTF-8, one item a line."
        ) from None
