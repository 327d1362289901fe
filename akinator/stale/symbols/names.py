"""The identifiers that a statement names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akinator.stale.statements import StatementLine

# `Job`, `jobs.Job`, `Jobs::Job#run(id)`, `@retry`, `<Picker />` and `List<Job>`, but no command.
_REFERENCE = re.compile(
    r"(?:(?:new|await|class)\s|[@<.#])?"
    r"(?P<path>[A-Za-z_]\w*(?:(?:\.|::|#|->|\\)[A-Za-z_]\w*)*)"
    r"[?!]?(?:<.*>)?(?P<call>\(.*\)|/\d)?(?:\s*/?>)?;?",
    re.ASCII,
)
_WORD = re.compile(r"\w+", re.ASCII)
_SEVERAL_WORDS = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]")
_FILE_NAME = re.compile(r".*\.(?:[a-z]{1,3}|java|json|yaml|toml|html|swift|dart|scala|lock)")
# Outside code spans only a name with humps counts, in bold or at the start of a heading.
_STRESSED = re.compile(r"(?:\*\*|^#+ )([A-Za-z][a-z]+(?:[A-Z][a-z]+)+)(?=\*\*|\s|$)")
_SHORTEST_NAME = 4


class Named(NamedTuple):
    """An identifier in a statement. `written` is the code span that holds it, if one does."""

    statement: StatementLine
    written: str
    identifier: str


def named_in(statement: StatementLine) -> Iterator[Named]:
    """Yield the identifiers in a line's code spans, outermost first, and those that it stresses."""
    if not statement.block.is_fence:
        for word in _STRESSED.findall(statement.text):
            yield Named(statement, word, word)
    for span in statement.spans:
        reference = _REFERENCE.fullmatch(span.text)
        if reference is None or _FILE_NAME.fullmatch(span.text):
            continue
        words = _WORD.findall(reference["path"])
        for word in words:
            is_called = bool(reference["call"]) and word == words[-1]
            if len(word) >= _SHORTEST_NAME and (is_called or _looks_like_code(word)):
                yield Named(statement, span.text, word)


def _looks_like_code(word: str) -> bool:
    """One word in small letters or in capitals is as likely a command, a key or a value."""
    return word.istitle() or bool(_SEVERAL_WORDS.search(word))
