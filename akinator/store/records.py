"""Finding any record by what someone typed."""

import re
from collections.abc import Iterable, Sequence

from akinator.formats.new_text import require_utf8
from akinator.model import ids, limits
from akinator.model.documents import Document, Failure, Knowledge, Rule
from akinator.model.entries import ENTRY_TYPES, Entry
from akinator.model.errors import Refusal
from akinator.store.documents import Documents
from akinator.store.links import AREAS
from akinator.store.location import Location
from akinator.store.log import Log

Record = Document | Entry

_ALL_TYPES = (*AREAS, *ENTRY_TYPES)
_LISTED_BY = {"rule": "rule list --all", "failure": "failure list", "knowledge": "knowledge list"}
_FILES_NAMED = 5
_FILE_AND_LINE = r"(?P<file>[^\0]+):(?P<line>[0-9]{1,9})"

# Suggestions for an unknown name: how many log records and typed characters are compared, and how
# alike, from 0 to 1, a name must be.
_RECENT_ENTRIES = 200
_COMPARED_LENGTH = 80
_ALIKE = 0.6
_MOST_SUGGESTED = 3

_FIRST_UNREAD_FILE = """
    SELECT path FROM files WHERE area IN ('rules', 'failures', 'knowledge')
    AND n IN (SELECT file FROM findings) AND n NOT IN (SELECT file FROM docs)
    ORDER BY path LIMIT 1"""


class Records:
    """Look-ups across the Markdown files and the log."""

    def __init__(self, docs: Documents, log: Log, location: Location) -> None:
        self._location = location
        self._docs = docs
        self._log = log

    def find(self, typed: str, *types: str) -> Record:
        """Return the one record that a name means, or raise Refusal with the nearest names.

        `FILE:LINE` means a rule. Until that line is adopted, the rule has its file's id and its
        `named_line` is set: it can be read and cited, and `rules.adoption` makes it fit to change.

        :param types: The types that it may have. Without any, every type.
        """
        wanted = types or _ALL_TYPES
        typed = require_utf8(typed)
        record = self._lookup(typed.strip(), wanted)
        if record is None and types:
            # Saying that it has the wrong type helps more than saying that it is unknown.
            record = self._lookup(typed.strip(), _ALL_TYPES)
        if record is None:
            raise self._unknown(typed, wanted)
        if record.type not in wanted:
            remedy = f"Name {_with_article(_either(wanted))} here."
            raise Refusal(f"{record.id} is {_with_article(record.type)}", remedy)
        return record

    def find_all(self, typed: Iterable[str], *types: str) -> list[Record]:
        """Return the records of a list of citations, each once and in order."""
        found: dict[str, Record] = {}
        for name in dict.fromkeys(typed):
            record = self.find(name, *types)
            found[record.id] = record
            if len(found) > limits.CITATIONS:
                cause = f"a list may cite at most {limits.CITATIONS} ids"
                raise Refusal(cause, "Keep those that matter most.")
        return list(found.values())

    def find_ids(self, typed: Iterable[str], *types: str) -> tuple[str, ...]:
        return tuple(record.id for record in self.find_all(typed, *types))

    def rule(self, typed: str) -> Rule:
        record = self.find(typed, "rule")
        assert isinstance(record, Rule)
        return record

    def failure(self, typed: str) -> Failure:
        record = self.find(typed, "failure")
        assert isinstance(record, Failure)
        return record

    def knowledge(self, typed: str) -> Knowledge:
        record = self.find(typed, "knowledge")
        assert isinstance(record, Knowledge)
        return record

    def entry(self, typed: str, *types: str) -> Entry:
        record = self.find(typed, *(types or ENTRY_TYPES))
        assert isinstance(record, Entry)
        return record

    def stored(self, record_ids: Iterable[str]) -> dict[str, Record]:
        """Return the records with these full ids, leaving out any that are gone.

        An area is read only if an id could be in it, since that checks all of its files.
        """
        found: dict[str, Record] = {}

        def keep(records: Iterable[Record]) -> None:
            found.update((record.id, record) for record in records)

        wanted = set(record_ids)
        for record_type in ("rule", "failure"):
            of_type = {record_id for record_id in wanted if record_id.startswith(f"{record_type}/")}
            if of_type:
                keep(self._docs.with_ids(record_type, of_type))
                wanted -= of_type
        if not all(record_id.startswith(ids.PREFIXES["knowledge"]) for record_id in wanted):
            keep(self._log.with_ids(wanted))
        # Knowledge that was written by hand may have any id.
        if remaining := wanted - found.keys():
            keep(self._docs.with_ids("knowledge", remaining))
        return found

    def _lookup(self, typed: str, types: Sequence[str]) -> Record | None:
        for location in _places_to_look(typed, types):
            if location == "log":
                if entry := self._log.get(typed) or self._log.get(typed.lower()):
                    return entry
            elif matches := self._docs.matching(location, typed):
                return _only_one(typed, self._docs.with_ids(location, matches))
        named = re.fullmatch(_FILE_AND_LINE, typed)
        if named and "rule" in types:
            # Imported on use, since it parses Markdown.
            from akinator.store.rule_lines import rule_at

            return rule_at(self._docs, self._location, named["file"], int(named["line"]))
        return None

    def _unknown(self, typed: str, types: Sequence[str]) -> Refusal:
        if _is_rule_number(typed, types):
            types = ("rule",)
        nearest = ""
        if names := self._nearest_names(typed, types):
            nearest = f"Nearest: {', '.join(names)}. "
        unread = ""
        for (path,) in self._log.query(_FIRST_UNREAD_FILE):
            unread = f" {path} could not be read: see `akinator check`."
        noun = "record" if types == _ALL_TYPES else _either(types)
        return Refusal(
            f"no {noun} is called {typed!r}",
            f"{nearest}Look it up in a listing or a search.{unread}",
            terminal_remedy=f"{nearest}Look with `akinator {_command_that_lists(types)}`.{unread}",
        )

    def _nearest_names(self, typed: str, types: Sequence[str]) -> list[str]:
        from difflib import get_close_matches

        names: list[str] = []
        for record_type in types:
            if record_type in AREAS:
                names += map(ids.short, self._docs.ids(record_type))
            else:
                names += [entry.id for entry in self._log.select(record_type, last=_RECENT_ENTRIES)]
        short = ids.short(typed)[:_COMPARED_LENGTH]
        # A part of a long id, such as an ADR's number, is too little of it to count as alike.
        as_part = re.compile(rf"(?i)(?<![a-z0-9])0*{re.escape(short)}(?![a-z0-9])")
        if short and (holding := [name for name in names if as_part.search(name)]):
            return holding[:_MOST_SUGGESTED]
        return get_close_matches(short, names, _MOST_SUGGESTED, _ALIKE)


def _places_to_look(typed: str, types: Sequence[str]) -> list[str]:
    """Return the types of Markdown record, and "log", in the order in which to try a name.

    Where the name's prefix points comes first, so that most look-ups check one area's files.
    """
    by_prefix = [
        record_type
        for record_type in types
        if typed.lower().startswith(ids.PREFIXES.get(record_type, f"{record_type}/"))
    ]
    places = []
    for record_type in (*by_prefix, *types):
        # A failure is also found by the start of its id, which a rule's number could be.
        if record_type == "failure" and _is_rule_number(typed, types):
            continue
        places.append(record_type if record_type in AREAS else "log")
    return list(dict.fromkeys(places))


def _is_rule_number(typed: str, types: Sequence[str]) -> bool:
    return typed.isdigit() and "rule" in types


def _only_one(typed: str, documents: list[Document]) -> Document:
    """Return the one document that a name matched, or raise Refusal if it matched several."""
    if len(documents) == 1:
        return documents[0]
    files = ", ".join(document.file for document in documents[:_FILES_NAMED])
    share_an_id = len({document.id for document in documents}) == 1
    remedy = "Give one of them another id." if share_an_id else "Type more of the id."
    raise Refusal(f"{typed} is ambiguous: it could be {files}", remedy)


def _command_that_lists(types: Sequence[str]) -> str:
    if len(types) > 1:
        return "search TEXT"
    return _LISTED_BY.get(types[0], f"log --type {types[0]}")


def _either(types: Sequence[str]) -> str:
    """Return a list such as "rule, failure or act"."""
    *others, last = types
    if not others:
        return last
    return f"{', '.join(others)} or {last}"


def _with_article(noun: str) -> str:
    if noun.startswith("knowledge"):
        return noun
    article = "an" if noun[0] in "aeiou" else "a"
    return f"{article} {noun}"
