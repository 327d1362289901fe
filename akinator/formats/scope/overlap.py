"""Whether two scopes govern a common file, shown by an example.

The answer is exact, with one allowance: a bare name that reads as a file, such as `README.md`, is not imagined to be
a folder unless the other scope spells it out as one.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from akinator.formats.scope.globs import patterns
from akinator.formats.scope.patterns import (
    ANY_FOLDERS,
    STAR,
    Pattern,
    Segment,
    matcher,
    plain,
    segments,
)

_GAP = "\0"  # a place in a name where both globs take any text
_ANY_FILE = (ANY_FOLDERS, (STAR,))
_USUAL = "abcdefghijklmnopqrstuvwxyz0123456789_-ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_FILE_NAME = (
    r".+\.(?!d$)[a-z][a-z0-9]*|.+\.[A-Z]|[A-Z][a-z]+file(?:\..*)?|justfile|README|LICEN[CS]E|CHANGELOG|CODEOWNERS|NOTICE"
    r"|\.(?:env|.+(?:rc|ignore|config|attributes|modules|keep|versions?))"
)

_Token = TypeVar("_Token")


def example(a: Sequence[str], b: Sequence[str]) -> str | None:
    """The path of a file that both scopes govern, or None. The file need not exist."""
    return _example(tuple(a) or ("**",), tuple(b) or ("**",))


@lru_cache(maxsize=65536)
def _example(a: tuple[str, ...], b: tuple[str, ...]) -> str | None:
    others = [pattern for glob in b for pattern in patterns(glob)]
    for one in (pattern for glob in a for pattern in patterns(glob)):
        for other in others:
            if _ends_agree(one, other) and (path := _common_path(one, other)):
                return path
    return None


def _ends_agree(a: Pattern, b: Pattern) -> bool:
    return (a.head.startswith(b.head) or b.head.startswith(a.head)) and (
        a.tail.endswith(b.tail) or b.tail.endswith(a.tail)
    )


@lru_cache(maxsize=65536)
def _common_path(a: Pattern, b: Pattern) -> str | None:
    for ours in _shapes(a, b):
        for theirs in _shapes(b, a):
            if names := next(_alignments(ours, theirs, ANY_FOLDERS, (STAR,), _common_name), None):
                *folders, file = (name for name in names if name != _GAP)
                return "/".join([*(_filled(name, "") for name in folders), _filled(file, ".txt")])
    return None


def _shapes(pattern: Pattern, other: Pattern) -> Iterator[tuple[Segment, ...]]:
    """The paths that a pattern stands for, as names to match one by one; the likelier reading comes first."""
    names = segments(pattern.glob)
    if not pattern.bare:
        yield names[:-1] + _ANY_FILE if names[-1] == ANY_FOLDERS else names
        return
    if other.head.startswith(pattern.head + "/") or not re.fullmatch(
        _FILE_NAME, pattern.head.rpartition("/")[2]
    ):
        yield names + _ANY_FILE
    yield names


def _alignments(
    a: Sequence[_Token],
    b: Sequence[_Token],
    star: _Token,
    one: _Token,
    meet: Callable[[_Token, _Token], str | None],
) -> Iterator[tuple[str, ...]]:
    """Texts that fit two patterns, shortest first. It serves for the characters of a name and the names of a path.

    `star` takes any number of items and `one` any single item; `meet` gives an item that two tokens both take.
    The search visits each pair of places once, or a few times while the text could still turn out as `.` or `..`.
    """
    queue: deque[tuple[int, int, tuple[str, ...]]] = deque([(0, 0, ())])
    seen = set()
    while queue:
        i, j, text = queue.popleft()
        state = (i, j, text if text in ((), (".",), (".", ".")) else None)
        if state in seen:
            continue
        seen.add(state)
        x, y = a[i] if i < len(a) else None, b[j] if j < len(b) else None
        if x is None and y is None and state[2] is None:
            yield text
        elif x == star and y == star:
            queue += [(i + 1, j, (*text, _GAP)), (i, j + 1, (*text, _GAP))]
        else:
            if star in (x, y):
                queue.append((i + (x == star), j + (y == star), text))
            if (
                x is not None
                and y is not None
                and (item := meet(one if x == star else x, one if y == star else y))
            ):
                queue.append((i + (x != star), j + (y != star), (*text, item)))


@lru_cache(maxsize=65536)
def _common_name(a: Segment, b: Segment) -> str | None:
    characters = next(_alignments(a, b, STAR, "?", _common_character), None)
    if characters is None:
        return None
    name = re.sub(f"{_GAP}+", _GAP, "".join(characters))
    return name * 2 if name == _GAP else name  # a lone gap among names would mean no folder at all


@lru_cache(maxsize=4096)
def _common_character(a: str, b: str) -> str | None:
    if known := plain(a) or plain(b):
        choices = known
    else:  # two classes that meet do so in ASCII or beside the end of a range
        edges = (
            code for it in a + b for code in range(ord(it) - 1, ord(it) + 2) if 0 < code < 0x110000
        )
        rest = dict.fromkeys(map(chr, [*range(32, 127), *edges, *range(1, 32), 127]))
        choices = _USUAL + "".join(it for it in rest if it not in "./") + "."
    return next((it for it in choices if _takes(a, it) and _takes(b, it)), None)


def _takes(token: str, character: str) -> bool:
    if known := plain(token):
        return known == character
    return token == "?" or matcher(f"x{token}")(f"x{character}")


def _filled(name: str, extension: str) -> str:
    """Put a word where a name needs one, and close its other gaps."""
    name = re.sub(rf"(?<![^\W_]){_GAP}+(?![^\W_])", "example" + _GAP, name, count=1)
    if name.endswith("." + _GAP):
        name += "txt"
    elif name.endswith(_GAP) and "." not in name:
        name += extension
    return name.replace(_GAP, "")
