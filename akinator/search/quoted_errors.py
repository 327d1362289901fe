"""The failures and lessons that quote an error.

Sharing a subject with an error is not enough, since most errors of a project share its words. A
record must have a clause of the error word for word, apart from numbers and paths.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from akinator.search.words import phrase
from akinator.store.index import Index
from akinator.store.links import AREAS

_RUN = 3  # words in a row that count as quoted
_SHARE_QUOTED = 0.8
# So long a quotation is of the same error, whatever names it was given this time.
_LONG_QUOTATION = 9
_LONGEST_LINE = 400
_MOST_READ = 12

# Any program may say these, so a clause of them alone names no error.
_STOCK = frozenset(
    """a an and argument arguments as assert assertionerror at attribute bash be been build but
    by called can cannot code command completed connection could defined denied did directory
    does during eacces enoent err errno error errors exception exist exit exited expected fail
    failed failure false fatal file filenotfounderror find for found from function got has have
    import in invalid is it line missing module modulenotfounderror named no non none not npm
    null object occurred of on open or out permission process properties property read reading
    refused request returned run sh status such t test tests that the this timed timeout to
    token true type typeerror unable undefined unexpected unknown value valueerror was when
    while with zero""".split()
)
_PATH = re.compile(r"""(?<![^\s'"`(=])[^\s'"`(=]*[/\\][^\s'"`),]*""")
_NUMBER = re.compile(r"\d+[a-z]{0,2}|0x[0-9a-f]+|(?=[a-f]*\d)[0-9a-f]{7,}")
# A status says which error it is, so it is joined to the word before it and kept.
_STATUS = re.compile(r"\b(code|status|http) (\d{3})\b")
_QUOTED_NAME = re.compile(r"""(?<!\w)['"`‘]([\w@./-]+)['"`’]""")  # noqa: RUF001
_CLAUSE_END = re.compile(r": | - |[.;] |[()]")

_CANDIDATES = """SELECT id, whole FROM doc_words CROSS JOIN docs ON file = doc_words.rowid
                 WHERE doc_words MATCH ? AND type IN ('failure', 'knowledge')
                 ORDER BY rank LIMIT ?"""


class _ErrorLine(NamedTuple):
    """A line as it is compared: its clauses, and the things that it names."""

    clauses: list[list[str]]
    names: list[str]  # each as spaced words
    files: list[str]  # the last parts of its paths, likewise


def quoting(index: Index, lines: Sequence[str]) -> list[str]:
    """Return the ids of the records that quote one of these lines, the longest quotation first."""
    bounded = [line[:_LONGEST_LINE] for line in lines]
    errors = [_read(line) for line in bounded]
    quoted_words = {}
    for record_id, text in _candidates(index, bounded):
        page = _Page(text)
        if most := max(map(page.words_quoted, errors)):
            quoted_words[record_id] = most
    return sorted(quoted_words, key=lambda record_id: -quoted_words[record_id])


def _candidates(index: Index, lines: Sequence[str]) -> list[tuple[str, str]]:
    """Return the id and text of the records with the rarest pairs of the lines' words."""
    pairs = {
        phrase(f"{first} {second}")
        for line in lines
        for first, second in pairwise(re.findall(r"\w+", line.lower()))
        if first not in _STOCK or second not in _STOCK
    }
    if not pairs:
        return []
    index.need(*AREAS["failure"], *AREAS["knowledge"])
    return index.query(_CANDIDATES, " OR ".join(sorted(pairs)), _MOST_READ)


def _read(line: str) -> _ErrorLine:
    parts = [words for part in _CLAUSE_END.split(line) if (words := _words(part))]
    # "command not found" says little, but with the part before it, it says which.
    clauses = [*parts, *(first + second for first, second in pairwise(parts))]
    is_file = re.compile(r"[./]|.*\.\w+$").match
    names = [name for name in _QUOTED_NAME.findall(line) if not is_file(name)]
    names += [f"{word} {number}" for word, number in _STATUS.findall(line.lower())]
    files = [re.split(r"[/\\]", path.rstrip(":"))[-1] for path in _PATH.findall(line)]
    return _ErrorLine(clauses, _each_spaced(names), _each_spaced(files))


def _words(text: str) -> list[str]:
    """Return the words of a text, without its paths and numbers."""
    return _all_words(_PATH.sub(" ", text))


def _all_words(text: str) -> list[str]:
    words = re.findall(r"\w+", _STATUS.sub(r"\1_\2", text.lower()))
    return [word for word in words if not _NUMBER.fullmatch(word)]


def _spaced(words: Sequence[str]) -> str:
    """Return words with a space on each side of each, so that a search finds whole words."""
    return f" {' '.join(words)} "


def _each_spaced(names: Sequence[str]) -> list[str]:
    return [_spaced(words) for words in map(_all_words, names) if words]


class _Page:
    """The text of one record, in which quotations are sought."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = _spaced(_words(text))

    def words_quoted(self, error: _ErrorLine) -> int:
        """Return the length of the longest clause of an error that is quoted, or 0."""
        most = max((self._clause_quoted(clause, error) for clause in error.clauses), default=0)
        # "No module named 'a'" is not the error "No module named 'b'".
        if 0 < most < _LONG_QUOTATION and not all(map(self._names, error.names)):
            return 0
        return most

    def _clause_quoted(self, clause: list[str], error: _ErrorLine) -> int:
        run = min(_RUN, len(clause))
        quoted: set[int] = set()
        for first in range(len(clause) - run + 1):
            if _spaced(clause[first : first + run]) in self._words:
                quoted.update(range(first, first + run))
        if len(quoted) < min(_SHARE_QUOTED * len(clause), _LONG_QUOTATION):
            return 0
        telling = [clause[position] for position in quoted if clause[position] not in _STOCK]
        if len(clause) < _RUN:
            # "KeyError: 'quota'" is an error, while most pairs of words are just prose.
            is_error = len(telling) > 1 and bool(error.names)
            return len(quoted) if is_error else 0
        if telling or any(map(self._names, error.files)):
            return len(quoted)
        return 0

    def _names(self, name: str) -> bool:
        """Return whether the text has a name, perhaps as part of a path."""
        return name in self._words or name in self._words_with_paths

    @cached_property
    def _words_with_paths(self) -> str:
        return _spaced(_all_words(self._text))
