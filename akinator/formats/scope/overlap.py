"""Whether two scopes govern a common file, shown by an example.

The answer is exact, with one allowance: a bare name that reads as a file, such as `README.md`, is
not imagined to be a folder unless the other scope spells it out as one.

One search works on two levels. It lines up the names of two globs, where `**` takes any number of
names, and to compare two names it lines up their characters, where `*` takes any number.
"""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct

from akinator.formats.scope.globs import patterns
from akinator.formats.scope.patterns import (
    ANY_CHARACTER,
    ANY_FOLDERS,
    STAR,
    Pattern,
    Segment,
    matcher,
    plain,
    segments,
)

_CACHED_PAIRS = 65536
_EVERYWHERE = ("**",)
_ANY_NAME = (STAR,)
_ANY_FILE = (ANY_FOLDERS, _ANY_NAME)
# Marks a place in an example where both globs take any text. No path holds this character.
_GAP = "\0"
_GAP_BESIDE_NO_WORD = rf"(?<![^\W_]){_GAP}+(?![^\W_])"

# No file has such a name, so the search goes on for a longer one.
_UNUSABLE_TEXTS = frozenset([(), (".",), (".", ".")])
_SOME_USABLE_TEXT = (_GAP,)

_USUAL_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PRINTABLE_CODES = range(ord(" "), ord("~") + 1)
_CONTROL_CODES = (*range(1, ord(" ")), ord("\x7f"))

_FILE_NAME = r"""(?x)
    .+\.(?!d$)[a-z][a-z0-9]*  # with an extension, though `conf.d` and `Acme.Billing` are folders
    | .+\.[A-Z]               # analysis.R
    | [A-Z][a-z]+file(?:\..*)? | justfile
    | README | LICEN[CS]E | CHANGELOG | CODEOWNERS | NOTICE
    | \.(?:env|.+(?:rc|ignore|config|attributes|modules|keep|versions?))
"""

_Token = TypeVar("_Token")


class _Alphabet(Struct, Generic[_Token]):
    """The tokens of one level of the search: those of a path, or those of a name.

    :param star: The token that takes any number of items.
    :param any_one: The token that takes any single item.
    :param common_item: Returns an item that two tokens both take, or None.
    """

    star: _Token
    any_one: _Token
    common_item: Callable[[_Token, _Token], str | None]


class _Progress(Struct, frozen=True, gc=False):
    """How many tokens of each glob a search has used up, and the items that fit them both."""

    ours: int
    theirs: int
    text: tuple[str, ...]


def example(ours: Sequence[str], theirs: Sequence[str]) -> str | None:
    """Return the path of a file that both scopes govern, or None. The file need not exist."""
    return _example(tuple(ours) or _EVERYWHERE, tuple(theirs) or _EVERYWHERE)


@lru_cache(maxsize=_CACHED_PAIRS)
def _example(ours: tuple[str, ...], theirs: tuple[str, ...]) -> str | None:
    their_patterns = _patterns_of(theirs)
    for our_pattern in _patterns_of(ours):
        for their_pattern in their_patterns:
            if not _ends_agree(our_pattern, their_pattern):
                continue
            if path := _common_path(our_pattern, their_pattern):
                return path
    return None


def _patterns_of(scope: Sequence[str]) -> list[Pattern]:
    return [pattern for glob in scope for pattern in patterns(glob)]


def _ends_agree(ours: Pattern, theirs: Pattern) -> bool:
    """Return whether one path could start and end as both demand. Most pairs fail here."""
    if not (ours.head.startswith(theirs.head) or theirs.head.startswith(ours.head)):
        return False
    return ours.tail.endswith(theirs.tail) or theirs.tail.endswith(ours.tail)


@lru_cache(maxsize=_CACHED_PAIRS)
def _common_path(ours: Pattern, theirs: Pattern) -> str | None:
    """Return a path that both patterns match, or None."""
    alphabet: _Alphabet[Segment] = _Alphabet(ANY_FOLDERS, _ANY_NAME, _common_name)
    for our_names in _readings(ours, theirs):
        for their_names in _readings(theirs, ours):
            if names := _shortest_common_text(our_names, their_names, alphabet):
                return _readable_path(names)
    return None


def _readings(pattern: Pattern, other: Pattern) -> list[tuple[Segment, ...]]:
    """Return the paths of files that a pattern stands for, name by name, the likelier first."""
    names = segments(pattern.glob)
    if names[-1] == ANY_FOLDERS:
        return [names[:-1] + _ANY_FILE]
    if pattern.bare and _may_be_folder(pattern.head, other):
        return [names + _ANY_FILE, names]
    return [names]


def _may_be_folder(path: str, other: Pattern) -> bool:
    if other.head.startswith(path + "/"):
        return True
    name = path.rpartition("/")[2]
    return not re.fullmatch(_FILE_NAME, name)


def _shortest_common_text(
    ours: Sequence[_Token], theirs: Sequence[_Token], alphabet: _Alphabet[_Token]
) -> tuple[str, ...] | None:
    """Return the items of a shortest text that fits both lists of tokens, or None.

    The search is breadth first. It visits each pair of places once, or a few times while the text
    could still turn out as `.` or `..`, so no glob can make it run away.
    """
    our_tokens = [*ours, None]
    their_tokens = [*theirs, None]
    queue = deque([_Progress(0, 0, ())])
    visited = set()
    while queue:
        progress = queue.popleft()
        our_token = our_tokens[progress.ours]
        their_token = their_tokens[progress.theirs]
        visit = progress
        if progress.text not in _UNUSABLE_TEXTS:
            if our_token is None and their_token is None:
                return progress.text
            visit = _Progress(progress.ours, progress.theirs, _SOME_USABLE_TEXT)
        if visit not in visited:
            visited.add(visit)
            queue.extend(_steps(progress, our_token, their_token, alphabet))
    return None


def _steps(
    at: _Progress, ours: _Token | None, theirs: _Token | None, alphabet: _Alphabet[_Token]
) -> Iterator[_Progress]:
    """Yield each way to go on from a pair of tokens. None is the end of a glob."""
    if ours == alphabet.star and theirs == alphabet.star:
        yield _Progress(at.ours + 1, at.theirs, (*at.text, _GAP))
        yield _Progress(at.ours, at.theirs + 1, (*at.text, _GAP))
        return

    # A star either ends here, or takes one item and stays where it is.
    our_next = at.ours + 1
    their_next = at.theirs + 1
    if ours == alphabet.star:
        yield _Progress(our_next, at.theirs, at.text)
        ours = alphabet.any_one
        our_next = at.ours
    elif theirs == alphabet.star:
        yield _Progress(at.ours, their_next, at.text)
        theirs = alphabet.any_one
        their_next = at.theirs

    if ours is None or theirs is None:
        return
    if item := alphabet.common_item(ours, theirs):
        yield _Progress(our_next, their_next, (*at.text, item))


@lru_cache(maxsize=_CACHED_PAIRS)
def _common_name(ours: Segment, theirs: Segment) -> str | None:
    """Return a name that fits both, with gaps where any text does, or None."""
    alphabet = _Alphabet(STAR, ANY_CHARACTER, _common_character)
    characters = _shortest_common_text(ours, theirs, alphabet)
    if characters is None:
        return None
    name = re.sub(f"{_GAP}+", _GAP, "".join(characters))
    if name == _GAP:
        # Among names, a lone gap is where two `**` meet, and means no folder at all.
        return _GAP * 2
    return name


@lru_cache(maxsize=_CACHED_PAIRS)
def _common_character(ours: str, theirs: str) -> str | None:
    """Return a character that both tokens take, or None."""
    choices = plain(ours) or plain(theirs) or _characters_to_try(ours + theirs)
    for character in choices:
        if _takes(ours, character) and _takes(theirs, character):
            return character
    return None


def _characters_to_try(classes: str) -> str:
    """Return the characters in which classes can meet, those that read best in a name first.

    Two classes that meet do so in ASCII, or beside the end of a range.
    """
    beside_ends: list[int] = []
    for code in map(ord, classes):
        beside_ends += [near for near in (code - 1, code, code + 1) if 0 < near <= sys.maxunicode]
    others = "".join(map(chr, [*_PRINTABLE_CODES, *beside_ends, *_CONTROL_CODES]))
    # No name holds a slash, and a dot alone is no name.
    return _USUAL_CHARACTERS + others.replace("/", "").replace(".", "") + "."


def _takes(token: str, character: str) -> bool:
    if token == ANY_CHARACTER:
        return True
    if only := plain(token):
        return only == character
    # With a letter before it, a dot is not taken for the folder `.`, which no class matches.
    return matcher(f"x{token}")(f"x{character}")


def _readable_path(names: Sequence[str]) -> str:
    """Return the names that a search found as the path of a file, with no gap left."""
    *folders, file = (name for name in names if name != _GAP)
    filled = [_filled(folder, extension="") for folder in folders]
    return "/".join([*filled, _filled(file, extension=".txt")])


def _filled(name: str, extension: str) -> str:
    """Return a name with a word where it needs one, and its other gaps closed."""
    name = re.sub(_GAP_BESIDE_NO_WORD, "example" + _GAP, name, count=1)
    if name.endswith("." + _GAP):
        name += "txt"
    elif name.endswith(_GAP) and "." not in name:
        name += extension
    return name.replace(_GAP, "")
