"""Which lines could tell one change from another, and the fingerprints by which they are compared.

A fingerprint survives a trailing comment, and what a formatter does to spaces, quotes and commas.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from zlib import crc32

from akinator.formats.diffs import DiffLine, FileDiff

# Tools write these files, or every release does, so their lines come and go with no meaning.
_ROUTINE_FILE = re.compile(
    r"""
      (?:^|/) (?: vendor | node_modules | third[_-]party | dist | _*generated_* | __snapshots__
                | \.changeset | changelog\.d | changelogs | relnotes | release[_-]?notes ) /
    | (?:^|/) (?: change[_-]?log | changes | history | news | release[_-]?notes | version )
              (?: [^/]* \.(?:md|rst|txt|adoc) )? $
    | (?:^|/) (?: go\.sum | npm-shrinkwrap\.json | package\.resolved ) $
    | \.lock $ | [.-]lock \.(?: json | ya?ml | toml | hcl ) $
    | \.(?: lockb | lockfile | snap | map | svg | min\.js | min\.css | pb\.\w+ | g\.dart ) $
    | (?: [._-]generated | \.gen | _pb2 ) \. [\w.]+ $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GENERATED_NOTICE = re.compile(
    r"@generated|^\W+(?:code |this (?:file|code) (?:is|was|has been) )?"
    r"(?:auto(?:matically)?[- ]?)?generated\b|generated\b.*\bdo not (?:edit|modify)",
    re.IGNORECASE,
)
_NOTICE_LINES = 10

_HASH = r"(?<![^\s,;)])#"
_SLASHES = r"(?<!:)//"
_DASHES = r"--(?:\s|$)"
_MARKUP = r"<!--"
_COMMENT_SIGNS = {
    _HASH: "py pyi rb rake sh bash zsh yml yaml toml pl ex exs r cmake mk nix ps1 jl",
    _SLASHES: "c h cc cpp hpp cs go rs java kt kts scala swift dart js jsx mjs cjs ts tsx css scss",
    _DASHES: "sql lua hs elm",
    _MARKUP: "md rst txt html xml",
}
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_BLOCK_COMMENT = r"(?<![^\s,;)({])/\*.*?(?:\*/|$)"
_MAY_HAVE_COMMENT = re.compile(r"#|//|/\*|--")
# The inside of a block comment, and a docstring's first line.
_INSIDE_COMMENT = ("* ", "*/", '"""', "'''")

_IMPORT = re.compile(
    r"""
      (?: import | \#\s*include | require(?:_relative)? | (?:pub\ )?use | package | alias
        | extern\ crate ) [\s("'<]
    | using\ [\w.= ]+; | from\ \S+\ import\b | (?: export\b.* | \} ) \s from\ ["']
    | (?: const | let | var ) \b .* = \s* require\(
    | (?: [\w.]+\ )? "[\w./-]+" $    # one line of Go's import block
    """,
    re.VERBOSE,
)
_VERSION = re.compile(
    r"""
      (?<![\d.]) \d+\.\d+\.\d+ (?!\.?\d)    # three numbers, and so no network address
    | (?: \bv | [@^~] | [=~>]=  | ~>\ ? | :(?=\d) ) \d+\.\d | @v\d | \b[0-9a-f]{40}
    | (?i: version | \btag ) \W{1,6} v?\d
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d]\w+")
# A line of only these words, such as `if err != nil {`, could stand anywhere.
_COMMON_WORDS = frozenset(
    """
    async await begin break case catch class const continue def default div do done elif else end
    endif err error esac except false False fi finally for func function if in is let new nil None
    not null NULL Ok pass private public raise return self span static then this throw true True
    try undefined var void while yield
    """.split()
)
_SHORTEST = 5
# A longer line is data or minified code, and the patterns would take long on it.
_LONGEST = 500


def is_routine(path: str) -> bool:
    """Return whether a path is that of a changelog, a lock file, or vendored or built code."""
    return _ROUTINE_FILE.search(path) is not None


def is_generated(content: str) -> bool:
    """Return whether a file's first lines say that a tool wrote it."""
    first_lines = content.split("\n", _NOTICE_LINES)[:_NOTICE_LINES]
    return any(_GENERATED_NOTICE.search(line[:_LONGEST]) for line in first_lines)


def is_written_by_hand(diff: FileDiff) -> bool:
    """Return False if a file's path, or a notice that the diff shows, gives it away as routine."""
    # A name with a line break, or one that is not UTF-8, can be neither stored nor looked up.
    if is_routine(diff.path) or not (diff.path + diff.old_path).isprintable():
        return False
    if not (diff.is_new or diff.is_deleted):
        return True
    first_lines = (diff.added or diff.removed)[:_NOTICE_LINES]
    return not is_generated("\n".join(line.text for line in first_lines))


def fingerprints(path: str, lines: Iterable[DiffLine]) -> dict[int, int]:
    """Return the number of the first line that has each fingerprint. Some lines have none."""
    numbers: dict[int, int] = {}
    for line in lines:
        if (mark := fingerprint(path, line.text)) is not None:
            numbers.setdefault(mark, line.number)
    return numbers


def fingerprint(path: str, line: str) -> int | None:
    """Return a line's fingerprint, or None if it is a comment, import, version or commonplace."""
    line = line.strip()
    if not _SHORTEST <= len(line) <= _LONGEST or line.startswith(_INSIDE_COMMENT):
        return None
    code = _without_comments(path, line)
    packed = _packed(code)
    if len(packed) < _SHORTEST or _COMMON_WORDS.issuperset(_WORD.findall(code)):
        return None
    if _IMPORT.match(code) or (_DIGIT.search(code) and _VERSION.search(code)):
        return None
    return crc32(packed)


def all_fingerprints(path: str, lines: Iterable[str]) -> set[int]:
    """Return the fingerprints of lines, with no test of which lines tell anything."""
    return {crc32(_packed(_without_comments(path, line[:_LONGEST]))) for line in lines}


def _packed(code: str) -> bytes:
    return "".join(code.split()).replace("'", '"').rstrip(",;").encode()


def _without_comments(path: str, line: str) -> str:
    if not _MAY_HAVE_COMMENT.search(line):
        return line
    return _comment_pattern(path).sub(r"\g<string>", line).strip()


@cache
def _comment_pattern(path: str) -> re.Pattern[str]:
    """Return a pattern for a file's comments, and for its strings, in which no comment starts."""
    extension = posixpath.splitext(path)[1].removeprefix(".").lower()
    signs = [sign for sign, kinds in _COMMENT_SIGNS.items() if extension in kinds.split()]
    sign = "|".join(signs or (_HASH, _SLASHES, _MARKUP))
    return re.compile(rf"(?P<string>{_STRING})|{_BLOCK_COMMENT}|(?:{sign}).*")
