"""Commands that are written as a list of arguments, as in Python, JSON and YAML."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from akinator.formats.secrets.values import Secret

# An option that opens an item. Few texts have one, and the others are spared the patterns below.
_OPTION_AS_ITEM = r"""(?:,\s{0,40}b?\\?["']?|\n[ \t]{0,40}- ["']?)--?[A-Za-z]"""
_QUOTED = r"""b?(?P<quote>\\?["'])(?P<quoted>(?>(?:(?!(?P=quote))\\?.){0,500}))(?P=quote)"""
_BETWEEN_COMMAS = rf"""(?<=[\[(,{{])\s{{0,40}}+(?:{_QUOTED}|(?P<bare>[^\s,\[\]"']{{1,500}}+))"""
_ON_ITS_LINE = rf"(?m)^[ \t]{{0,40}}- (?:{_QUOTED}|(?P<bare>\S{{1,500}}+))(?=[ \t]*\r?$)"
_SEPARATOR = r"\s*,?\s*"


class _Argument(NamedTuple):
    """An item without its quotes, and where it starts in the whole text."""

    text: str
    start: int


def search(text: str, search_command: Callable[[str], list[Secret]]) -> Iterator[Secret]:
    """Yield the secrets that each list would hold if it were typed as a command line."""
    if not re.search(_OPTION_AS_ITEM, text):
        return
    for arguments in (*_lists(_BETWEEN_COMMAS, text), *_lists(_ON_ITS_LINE, text)):
        if not any(argument.text.startswith("-") for argument in arguments):
            continue
        command = "".join(f" {argument.text}" for argument in arguments)
        starts = list(accumulate((len(argument.text) + 1 for argument in arguments), initial=1))
        for secret in search_command(command):
            number = bisect_right(starts, secret.start) - 1
            yield _within(arguments[number], secret, starts[number])


def _lists(item_pattern: str, text: str) -> list[list[_Argument]]:
    """Return each run of items that follow one another."""
    found: list[list[_Argument]] = []
    last_end = 0
    for item in re.finditer(item_pattern, text):
        if not found or not re.compile(_SEPARATOR).fullmatch(text, last_end, item.start()):
            found.append([])
        group = "bare" if item["bare"] else "quoted"
        found[-1].append(_Argument(item[group], item.start(group)))
        last_end = item.end()
    return found


def _within(argument: _Argument, secret: Secret, start_in_command: int) -> Secret:
    """Return a secret of the command line at its place in the list."""
    start = secret.start - start_in_command
    end = min(secret.end - start_in_command, len(argument.text))
    # No shell splits an argument, so an option's value runs to its end, spaces and all.
    if start == 0 or argument.text.startswith("-"):
        end = len(argument.text)
    return Secret(argument.start + start, argument.start + end, secret.kind)
