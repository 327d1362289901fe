"""The lines and calls that a fix took out of a file, less those that nobody would forbid."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akinator.formats import secrets
from akinator.model import limits
from akinator.model.patterns import Forbidden
from akinator.patterns import languages
from akinator.patterns.brackets import is_balanced
from akinator.patterns.decoding import plain_text
from akinator.patterns.matchers import flaw_of

# Anything shorter matches by chance, and anything longer never comes back letter for letter.
_SHORTEST = 8
_LONGEST = 100

_COMMENT = re.compile(r"//|/\*|\*|#(?![a-z\[])|--\s|<!--|;|\"\"\"|'''|>>>")
_TRAILING_COMMENT = re.compile(r"\s+(?://|#)\s.*")
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`""")
_WORD = re.compile(r"\w+")
_CALL = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*(?=\()")
_SHORTEST_CALL = 5
_DEFINES = r"\b(?:def|function|func|fn|fun|class)\s+"
_IMPORT = re.compile(r"\s*(?:import|from|use|using|require)\b|.*\brequire\(|\s*(?:\w+ )?\"\S+\"$")

# Each of these marks a line that is no statement or setting by itself.
_GOES_ON_FROM_ABOVE = re.compile(r"(?:and|or|else|elif|elsif)\b|[.?:|&+)\]},]")
_GOES_ON_BELOW = re.compile(r"(?:[.\\=|&+?]|=>|->|[|>]-|: >|\b(?:and|or|do)|\|\w+\|)$")
_ONLY_NAMES = re.compile(r"""[\w\s.,&*"'/\[\]-]*""")
# A message or a description tells of the code, and is reworded whenever that changes.
_SENTENCE = re.compile(r"""(?:\b[A-Za-z][a-z]+[,:]? ){3}[a-z]+\b|["'`][A-Z][a-z]\S*(?: \S+){3}""")


class RemovedCode(NamedTuple):
    """A line that a fix removed, as a pattern if it can be one, and the calls that it made."""

    line: Forbidden | None
    calls: list[Forbidden]
    # Whether all its words are in the lines that the fix wrote, so that it was only added to.
    is_rewritten: bool


def removed_code(path: str, old: bytes, new: bytes) -> Iterator[RemovedCode]:
    """Yield what may be forbidden of each line of code that only the old version has."""
    old_text = plain_text(old)
    new_text = plain_text(new)
    grammar = languages.of_file(path, "", languages.named(""))
    written = set(_WORD.findall("\n".join(_code_only_in(new_text, old_text))))
    for line in _code_only_in(old_text, new_text):
        calls = []
        if grammar and len(line) <= limits.PATTERN_CHARACTERS:
            names = [name for name in _called_in(line) if _is_known_elsewhere(name, old_text)]
            calls = [Forbidden(code=f"{name}($$$)", language=grammar.name) for name in names]
        whole = Forbidden(text=line) if _stands_alone(line) else None
        usable = [call for call in calls if not flaw_of(call)]
        yield RemovedCode(whole, usable, is_rewritten=written.issuperset(_WORD.findall(line)))


def _code_only_in(text: str, other: str) -> list[str]:
    """Return the lines of code that another text lacks, without what surrounds them."""
    # A line that a formatter has aligned anew is still there.
    kept = {_squeezed(line) for line in other.splitlines()}
    own = [line.strip() for line in text.splitlines() if _squeezed(line) not in kept]
    code = [_TRAILING_COMMENT.sub("", line) for line in own if not _COMMENT.match(line)]
    return [line.rstrip(",;{ ") for line in code if line.isprintable() and "\ufffd" not in line]


def _squeezed(line: str) -> str:
    return "".join(line.split())


def _stands_alone(line: str) -> bool:
    """Return whether a line is a whole statement, condition or setting, and fit to be quoted."""
    if not _SHORTEST <= len(line) <= _LONGEST or secrets.locate(line):
        return False
    if _GOES_ON_FROM_ABOVE.match(line) or _GOES_ON_BELOW.search(line):
        return False
    if _SENTENCE.search(line) or re.search(_DEFINES, line):
        return False
    code = _STRING.sub('""', line)
    if _is_list_of_names(code):
        return False
    return is_balanced(code)


def _is_list_of_names(code: str) -> bool:
    """Return whether a line is only arguments or items. `USER root` and `set -e` say more."""
    if not _ONLY_NAMES.fullmatch(code):
        return False
    return all(len(item.split()) == 1 for item in code.removeprefix("- ").split(","))


def _called_in(line: str) -> list[str]:
    names = _CALL.findall(_STRING.sub('""', line))
    return [name for name in names if len(name) >= _SHORTEST_CALL]


def _is_known_elsewhere(called: str, text: str) -> bool:
    """Return whether other files would write a call alike, as they would not a variable's."""
    first, dot, _ = called.partition(".")
    if not dot:
        return not re.search(rf"{_DEFINES}{first}\b", text)
    if first in ("self", "this"):
        return False
    if first[0].isupper():
        return True
    # A module stands without its dot only where it is imported.
    without_dot = re.compile(rf"(?<![\w.]){first}\s*(?:[,:)|]|=(?!=))")
    lines = [line.strip() for line in text.splitlines() if without_dot.search(line)]
    return all(_IMPORT.match(line) or _COMMENT.match(line) for line in lines)
