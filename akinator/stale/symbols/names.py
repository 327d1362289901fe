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
# In prose and in diagrams only a name with humps counts.
_HUMPED = re.compile(r"(?<![\w/.@-])[A-Za-z][a-z]+(?:[A-Z][a-z]+)+(?![\w/-]|\.\w)")
# Few lines have a hump, and this rules the others out in a seventh of the time.
_HUMP = re.compile(r"[A-Z](?<=[a-z].)")
# Such a word is a product or a way to spell, and looking it up would read all the code.
_NO_IDENTIFIER = re.compile(r".*(?:Script|Hub|Lab|Case)")
_IMPORTED = re.compile(r"\s*(?:import (?:type )?\{|from \S+ import )(?P<names>[^}#]*)")
_DIAGRAMS = ("", "text", "mermaid")
_SHORTEST_NAME = 4


class Named(NamedTuple):
    """An identifier in a statement. `written` is the reference that holds it, or itself."""

    statement: StatementLine
    written: str
    identifier: str


def named_in(statement: StatementLine) -> Iterator[Named]:
    """Yield the identifiers in a line's code spans, outermost first, and then the bare ones."""
    bare_names = _bare_names(statement)
    if not bare_names and "`" not in statement.text:
        return
    referred = [named for span in statement.spans for named in _referred_to(statement, span.text)]
    yield from referred
    known = {named.identifier for named in referred}
    for word in dict.fromkeys(bare_names):
        if word not in known and not _NO_IDENTIFIER.fullmatch(word):
            yield Named(statement, word, word)


def _referred_to(statement: StatementLine, span: str) -> Iterator[Named]:
    """Yield the identifiers of a code span that is one reference, such as `Jobs.run_all()`."""
    reference = _REFERENCE.fullmatch(span)
    if reference is None or _FILE_NAME.fullmatch(span):
        return
    words = _WORD.findall(reference["path"])
    for word in words:
        is_called = bool(reference["call"]) and word == words[-1]
        if len(word) >= _SHORTEST_NAME and (is_called or _looks_like_code(word)):
            yield Named(statement, span, word)


def _bare_names(statement: StatementLine) -> list[str]:
    """Return the names in prose and in diagrams, and those that a sample of code imports."""
    if imported := _IMPORTED.match(statement.text):
        return list(filter(_SEVERAL_WORDS.search, _WORD.findall(imported["names"])))
    # A sample of code makes up the rest of its names.
    if statement.block.language not in _DIAGRAMS or not _HUMP.search(statement.text):
        return []
    return _HUMPED.findall(statement.text)


def _looks_like_code(word: str) -> bool:
    """One word in small letters or in capitals is as likely a command, a key or a value."""
    return word.istitle() or bool(_SEVERAL_WORDS.search(word))
