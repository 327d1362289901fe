"""Read source code of any common language, without parsing it: which names it uses and defines."""

import re
import string
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse

from akinator.stale.repository import is_borrowed

SUFFIXES = """
    astro bash c cc cjs clj cljs cpp cs cts cxx dart erl ex exs fs go groovy h hpp hs java jl js jsx
    kt kts lua m mjs ml mm mts php pl pm py pyi rake rb rs scala sh svelte swift ts tsx vue zig
""".split()
_ENDINGS = frozenset(f".{suffix}" for suffix in SUFFIXES)

_IN_A_WORD = (string.ascii_letters + string.digits + "_").encode()
_WORDS_ONLY = bytes(byte if byte in _IN_A_WORD else ord(" ") for byte in range(256))
# Splitting a text into words costs as much as searching it for about this many names.
_FEW_NAMES = 20

# `#define` and `#[attribute]` are code, and so is `*pointer`.
_COMMENT = re.compile(rb"\s*(?://|/\*|\*\s|#\s|--\s|;;|<!--)")
# A longer line is minified code or data.
_LONGEST_LINE = 1000

_KEYWORDS = """
    actor class def defmacro defmodule defn defp enum fn fun func function interface module object
    protocol record struct sub trait type typealias
""".split()
_MODIFIERS = r"(?:(?!import\b)[a-z@]\w*(?:\(\w+\))?\s+)*"
# Each is matched from the start of a line, with the name in place of NAME.
_DEFINITIONS = (
    # class Name, func (s *Server) Name, def self.name, fun <T> List<T>.name, defmodule App.Name
    rf"\s*{_MODIFIERS}(?:{'|'.join(_KEYWORDS)})\*?\s+(?:\([^()]*\)\s*|<[^<>]*>\s*)?"
    r"(?:[\w<>]+(?:\.|::))*NAME\b(?!\s*[,.*])",
    # A constant or a function in a variable, unless it is local or only imported.
    r"(?:export\s+|pub\s+)?(?:const|let|var|val|static)\s+NAME\b(?!.*\b(?:require|import)\()",
    r"NAME\s*(?::[^=]+)?=[^=]",
    r"\s*NAME = (?:Class|Data|Struct)\.",
    r"#\s*define\s+NAME\b",
    # A method with a modifier, as in Java, C# and TypeScript.
    r"\s*(?:public|private|protected|internal|static|async)\s[^=(]*\bNAME\s*(?:<[^()]*>)?\(",
    # A function of C, or a method with no modifier, which only its body tells from a call.
    r"(?!await|return)(?:\w[\w:<>,]*[\s*&]+)+(?:\w+::)?NAME\s*\([^;]*$",
    r"\s*(?:[\w<>?\[\]]+\s+)?NAME\([^()]*\)(?:\s*:[^=;]+|\s*async)?\s*\{\s*$",
    # A field, a key, a member of an enum, or an attribute.
    r"\s+(?:(?:let|var|val|pub|readonly|private|public)\s+|self\.|this\.)*"
    r"NAME\??\s*(?::[^:]|=[^=])",
)


def is_code(path: str) -> bool:
    """Return whether a file is source code that the repository's own people wrote."""
    return path[path.rfind(".") :] in _ENDINGS and not is_borrowed(path)


def stem(name: str) -> str:
    """Return what a class and its file have in common, as `SyncJob` and `jobs/sync_job.rb` do."""
    return name.rpartition("/")[2].partition(".")[0].replace("_", "").replace("-", "").lower()


def names_in(content: bytes, names: set[bytes]) -> set[bytes]:
    """Return those of the names that stand in a text, perhaps as part of a longer word."""
    if len(names) <= _FEW_NAMES:
        return {name for name in names if name in content}
    return names.intersection(content.translate(_WORDS_ONLY).split())


def _lines_with_word(content: bytes, name: bytes) -> Iterator[bytes]:
    """Yield the lines that have a name as a whole word."""
    position = content.find(name)
    while position >= 0:
        end = position + len(name)
        neighbours = content[max(position - 1, 0) : position] + content[end : end + 1]
        if not neighbours.translate(_WORDS_ONLY).strip():
            start = content.rfind(b"\n", 0, position) + 1
            end = content.find(b"\n", end)
            if end < 0:
                end = len(content)
            yield content[start:end]
        position = content.find(name, end)


def lines_with(content: bytes, name: bytes) -> Iterator[bytes]:
    """Yield the lines that have a name as a whole word, except comments."""
    return filterfalse(_COMMENT.match, _lines_with_word(content, name))


def has_word(content: bytes, name: bytes) -> bool:
    """Return whether a text has a name as a whole word, if only in a comment."""
    return any(_lines_with_word(content, name))


def uses(content: bytes, name: bytes) -> bool:
    """Return whether code has a name anywhere but in its comments."""
    return any(lines_with(content, name))


def defines(content: bytes, name: bytes) -> bool:
    """Return whether code defines a class, function, type or constant of this name."""
    for line in lines_with(content, name):
        # With the name swapped for a fixed word, one pattern serves for every name.
        if len(line) <= _LONGEST_LINE and _definition().match(line.replace(name, b"NAME")):
            return True
    return False


@cache
def _definition() -> re.Pattern[bytes]:
    return re.compile("|".join(_DEFINITIONS).encode())
