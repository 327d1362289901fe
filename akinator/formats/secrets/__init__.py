"""Find credentials in text, and replace them.

A credential is known by its own shape, by the place that it has in a URL or a command (`shapes`),
or by the name that it is given to (`assignments`, `nearby`). A command may be written as a list
(`argument_lists`).

Every write and every indexed file passes through here. So a pattern is compiled only once a cue for
it turns up, and each one is bounded to keep the time linear in the length of the text.
detect-secrets would add 70 ms to each write.
"""

from typing import NamedTuple

from akinator.formats.secrets import argument_lists, assignments, shapes
from akinator.formats.secrets.values import REDACTED, Secret, could_be_example

__all__ = ["REDACTED", "Secret", "SecretLine", "find", "locate", "redact", "replace"]


class SecretLine(NamedTuple):
    """The line that holds a secret, counted from 1, and the secret's kind."""

    line: int
    kind: str


def redact(text: str, *, spare_examples: bool = False) -> str:
    """Return the text with `[REDACTED]` for each secret. Redacting again changes nothing."""
    return replace(text, locate(text, spare_examples=spare_examples))


def replace(text: str, found: list[Secret]) -> str:
    """Return the text with `[REDACTED]` for each of these secrets, which must be in order."""
    pieces = []
    position = 0
    for secret in found:
        pieces += [text[position : secret.start], REDACTED]
        position = secret.end
    return "".join(pieces) + text[position:]


def find(text: str, *, spare_examples: bool = False) -> list[SecretLine]:
    """Return the line and the kind of each secret, and never the secret itself."""
    found = []
    line = 1
    position = 0
    for secret in locate(text, spare_examples=spare_examples):
        line += text.count("\n", position, secret.start)
        position = secret.start
        found.append(SecretLine(line, secret.kind))
    return found


def locate(text: str, *, spare_examples: bool = False) -> list[Secret]:
    """Return the secrets in order. Those that touch or overlap are joined.

    :param spare_examples: Leave out values such as `Password123`, which manuals are full of.
    """
    found = [*_search(text), *argument_lists.search(text, _search)]
    if spare_examples:
        found = [each for each in found if not could_be_example(text[each.start : each.end])]
    joined: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if joined and secret.start <= joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(secret.end, joined[-1].end))
        else:
            joined.append(secret)
    return joined


def _search(text: str) -> list[Secret]:
    # `str.lower` can change the length of a text. This keeps every position.
    lowered = text.encode("ascii", "replace").lower().decode()
    return [*shapes.search(text, lowered), *assignments.search(text, lowered)]
