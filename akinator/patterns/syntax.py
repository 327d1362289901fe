"""Matching a `code` pattern against a file's syntax tree, with ast-grep."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden
from akinator.patterns import languages, plain_code, templates
from akinator.patterns.brackets import BRACKETS, is_balanced
from akinator.patterns.languages import HOLE, Grammar
from akinator.patterns.protocol import LineSpan, PatternMatcher
from akinator.patterns.spellings import spellings

# `$A` stands for one node, and `$$$` or `$$$ARGS` for any number of them.
_WILDCARD = re.compile(r"\$\$\$[A-Z0-9_]*|\$\$?[A-Z_][A-Z0-9_]*")
_DOTTED_NAME = r"\w+(?:\.\w+)*"
_DOT = rf"[{plain_code.MARK_CHARACTERS}]*\."
_COMMENT = r"#|//|/\*|--|\\"
_NAME_FOR_WILDCARD = "WILDCARD_"
# In bytes, on either side of a name.
_REACH = 300
_GO_IMPORT = "import_spec"

# One of ast-grep's rules, which is a mapping as in its YAML.
Query = dict[str, Any]
# Ruby's `user.name = 1` is no call of `name`.
_ASSIGNED_TO: Query = {"precedes": {"regex": "^=$"}}
_LAST_CHILD: Query = {"nthChild": {"position": 1, "reverse": True}}


class _Reading(NamedTuple):
    query: Query
    shape: str


class CodeMatcher(PatternMatcher):
    """Finds code by its syntax, and so not in comments or strings."""

    def __init__(self, pattern: Forbidden) -> None:
        self._code = pattern.code.strip()
        self._grammars = languages.named(pattern.language)
        fixed_part = _WILDCARD.sub(" ", self._code)
        if not fixed_part.strip():
            raise Refusal("the pattern matches all code", "Put some code beside the wildcard.")
        # The longest word is the likeliest to be missing, and the quickest to look for.
        words = sorted(re.findall(r"\w+", fixed_part), key=len, reverse=True)
        self._words = [word.encode() for word in words]
        self._names = [_regex_for(name) for name in re.findall(_DOTTED_NAME, fixed_part)]
        judges = self._grammars
        if not pattern.language:
            judges = [grammar for grammar in judges if not grammar.reads_anything]
        if not any(_query(self._code, grammar) for grammar in judges):
            raise Refusal(
                f"the pattern is not one piece of {pattern.label}",
                "Write one whole expression, statement or declaration, with `$A` for any part "
                "and `$$$` for any number of parts.",
            )

    def takes(self, path: str) -> bool:
        if self._held_in(path):
            return True
        grammar = languages.of_file(path, "", self._grammars)
        if grammar is None:
            return languages.may_be_in(path, self._grammars)
        # A call can be neither YAML nor JSON, and lock files are much of what commits change.
        return _query(self._code, grammar) is not None

    def may_match(self, path: str, content: bytes) -> bool:
        if not languages.may_be_in(path, self._grammars):
            return False
        # Looking for plain words is several times as quick as a regex, and rules out most files.
        if not all(word in content for word in self._words):
            return False
        return all(name.search(content) for name in self._names)

    def deciding_part(self, content: bytes) -> bytes:
        """Return the text around the pattern's names. An edit further off seldom matters."""
        places = [match.start() for name in self._names for match in name.finditer(content)]
        if not places or len(places) * _REACH > len(content):
            return content
        return b"".join(content[max(0, place - _REACH) : place + _REACH] for place in places)

    def find(self, path: str, text: str) -> Iterator[LineSpan]:
        grammar = languages.of_file(path, text, self._grammars)
        if grammar is None:
            return
        query = _query(self._code, grammar)
        if query is None:
            return
        code = templates.code_in(path, text)
        spans = []
        for version in plain_code.versions(code.text, grammar.name, self._code):
            nodes = _tree(version, grammar.name).find_all(**query)
            spans += [_span(node, code.file_lines) for node in nodes]
        yield from sorted(spans)

    def unparsed_lines(self, path: str, text: str) -> list[int]:
        held = [each for each in self._held_in(path) if _query(self._code, each)]
        if not held:
            return []
        signs = _signs(self._code, held[0])
        longest = signs[0]
        unparsed = templates.unparsed_in(path, text)
        if not all(sign.search(unparsed.text) for sign in signs):
            return []
        lines = zip(unparsed.file_lines, unparsed.text.split("\n"), strict=False)
        return sorted({number for number, line in lines if longest.search(line)})

    def _held_in(self, path: str) -> list[Grammar]:
        """Return those of the pattern's languages that a file may hold where no parser looks."""
        names = templates.unparsed_languages(path)
        return [grammar for grammar in self._grammars if grammar.name in names]


def _span(node: SgNode, file_lines: Sequence[int]) -> LineSpan:
    place = node.range()
    return LineSpan(file_lines[place.start.line], file_lines[place.end.line])


@cache
def _signs(code: str, grammar: Grammar) -> list[re.Pattern[str]]:
    """Return a regex for each name in a pattern, longest first, or else for its operators."""
    fixed_part = _WILDCARD.sub(" ", code)
    # The parenthesis tells the call `print(` from the word in a sentence.
    call = "" if grammar.has_bare_calls else r"\(?"
    names = sorted(re.findall(_DOTTED_NAME + call, fixed_part), key=len, reverse=True)
    if not names:
        return [re.compile(re.escape(part)) for part in fixed_part.split()]
    signs = []
    for name in names:
        words = _DOT.join(name.rstrip("(").split("."))
        ending = r" ?[(<]" if name.endswith("(") else r"\b"
        signs.append(re.compile(rf"\b{words}{ending}"))
    return signs


def _regex_for(name: str) -> re.Pattern[bytes]:
    """Return a regex for each place where code may hold a name, such as `time.sleep`."""
    *owners, last = name.split(".")
    regex = rf"{last}(?!\w)"
    if owners:
        # Only the parser can tell what follows a comment, so one counts as a match.
        regex = rf"{owners[-1]}\s*(?:{_COMMENT}|{_DOT}\s*(?:{_COMMENT}|{regex}))"
    return re.compile(regex.encode())


@lru_cache(maxsize=2)
def _tree(text: str, language: str) -> SgNode:
    """Return a file's syntax tree, which is kept for the next pattern."""
    return SgRoot(text, language).root()


@cache
def _query(code: str, grammar: Grammar) -> Query | None:
    """Return the query for every way in which a grammar reads a pattern, if it reads it at all."""
    queries = []
    for spelling in spellings(code, grammar):
        readings = _readings(spelling.code, grammar)
        if not readings:
            continue
        excluded = [query for each in spelling.unless for query in _readings(each, grammar)]
        if excluded:
            queries.append({"any": readings, "not": {"any": [*excluded, _ASSIGNED_TO]}})
        elif spelling.last_operand:
            queries += _misread_calls(readings, spelling.last_operand, grammar)
        else:
            queries += readings
    return {"any": queries} if queries else None


def _misread_calls(calls: list[Query], name: str, grammar: Grammar) -> list[Query]:
    """Return a query for the calls in which the parser took `1 + 2 * name` for what is called."""
    names = _readings(name, grammar)
    if not names:
        return []
    operation = {"any": [{"kind": kind} for kind in grammar.operations]}
    last_operation = {**operation, **_LAST_CHILD}
    last_operand = {"any": names, **_LAST_CHILD, "stopBy": {"not": last_operation}}
    return [{"any": calls, "has": {**operation, "nthChild": 1, "has": last_operand}}]


def _readings(code: str, grammar: Grammar) -> list[Query]:
    """Return a query for each kind of node that one spelling can be."""
    # Most settings give the same node, and ast-grep compiles each query anew for every file.
    by_shape: dict[str, Query] = {}
    for setting in (HOLE, *grammar.settings):
        if reading := _reading(code, setting, grammar):
            by_shape.setdefault(reading.shape, reading.query)
    return list(by_shape.values())


def _reading(code: str, setting: str, grammar: Grammar) -> _Reading | None:
    """Return the query for a pattern in one setting, if it is one node there."""
    # ast-grep does not say how it parsed a pattern, so the same is parsed with plain names.
    sample = _WILDCARD.sub(_NAME_FOR_WILDCARD, code)
    root = SgRoot(setting.replace(HOLE, sample), grammar.name).root()
    if _is_broken(root):
        return None
    node = _innermost(root, sample)
    if node is None:
        return None
    query: Query
    if node.kind() != "ERROR":
        query = {"pattern": {"context": setting.replace(HOLE, code), "selector": _selector(node)}}
    elif setting == HOLE and is_balanced(code):
        # A wildcard may stand where no name can, as in `import $A from $B`. ast-grep then matches
        # any node that has the same parts.
        query = {"pattern": code}
    else:
        return None
    if _is_first_of_kind(root, node) and _finds_anything(root, query):
        return _Reading(query, _shape(node))
    return None


def _shape(node: SgNode) -> str:
    """Return the kinds of a node and of all below it."""
    return f"{node.kind()}({' '.join(map(_shape, node.children()))})"


def _selector(node: SgNode) -> str:
    """Return the kind of node that a pattern is to match."""
    # Go's `import "a"` is meant to match one line of a group of imports too.
    if [child.kind() for child in node.named_children()] == [_GO_IMPORT]:
        return _GO_IMPORT
    return node.kind()


def _is_first_of_kind(root: SgNode, node: SgNode) -> bool:
    """Return whether a selector would take this node, and not a part of the setting."""
    first = root.find(kind=node.kind())
    return first is not None and first.text().strip() == node.text().strip()


def _finds_anything(root: SgNode, query: Query) -> bool:
    """Return whether ast-grep accepts a query, and matches it with the sample that it came from."""
    try:
        return root.find(**query) is not None
    except RuntimeError:
        return False


def _is_broken(root: SgNode) -> bool:
    """Return whether a sample has a syntax error that no wildcard accounts for."""
    if any(_NAME_FOR_WILDCARD not in error.text() for error in root.find_all(kind="ERROR")):
        return True
    # The parser closes an open bracket with a token that has no text.
    return any(node.kind() in BRACKETS.values() for node in root.find_all(regex="^$"))


def _innermost(root: SgNode, sample: str) -> SgNode | None:
    """Return the deepest node below the root whose text is just the sample."""
    found = None
    node = root
    while child := next((each for each in node.named_children() if sample in each.text()), None):
        node = child
        if node.text().strip() == sample:
            found = node
    return found
