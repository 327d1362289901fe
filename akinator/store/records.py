"""Finding any record by what someone typed."""

from collections.abc import Iterable, Sequence
from typing import NoReturn

from akinator.formats.new_text import require_utf8
from akinator.model import ids, limits
from akinator.model.documents import Document, Failure, Knowledge, Rule
from akinator.model.entries import ENTRY_TYPES, Entry
from akinator.model.errors import Refusal
from akinator.store.documents import AREAS, Documents
from akinator.store.log import Log

Record = Document | Entry
_ALL = (*AREAS, *ENTRY_TYPES)
_LISTED_BY = {"rule": "rule list --all", "failure": "failure list", "knowledge": "knowledge list"}
_UNREAD = """SELECT path FROM files WHERE area IN ('rules', 'failures', 'knowledge')
             AND n IN (SELECT file FROM findings) AND n NOT IN (SELECT file FROM docs) ORDER BY path LIMIT 1"""


class Records:
    def __init__(self, docs: Documents, log: Log) -> None:
        self._docs = docs
        self._log = log

    def find(self, typed: str, *types: str) -> Record:
        """The one record that a name means, of one of these types. Anything else is refused, with the nearest names."""
        wanted = types or _ALL
        typed = require_utf8(typed)
        record = self._lookup(typed.strip(), wanted) or (
            self._lookup(typed.strip(), _ALL) if types else None
        )
        if record is None:
            self._refuse_unknown(typed, wanted)
        if record.type not in wanted:
            raise Refusal(f"{record.id} is {_a(record.type)}", f"Name {_a(_either(wanted))} here.")
        return record

    def find_all(self, typed: Iterable[str], *types: str) -> list[Record]:
        """A citation list: each record once, in order, and no more than the limit."""
        found: dict[str, Record] = {}
        for name in dict.fromkeys(typed):
            record = self.find(name, *types)
            found[record.id] = record
            if len(found) > limits.CITATIONS:
                raise Refusal(
                    f"a list may cite at most {limits.CITATIONS} ids",
                    "Keep those that matter most.",
                )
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
        """The records with these full ids, leaving out any that are gone."""
        found: dict[str, Record] = {}
        wanted = set(record_ids)
        for record_type in ("rule", "failure"):
            if own := {it for it in wanted if it.startswith(f"{record_type}/")}:
                found |= {it.id: it for it in self._docs.with_ids(record_type, own)}
                wanted -= own
        if any(not it.startswith("k-") for it in wanted):
            found |= {it.id: it for it in self._log.with_ids(wanted)}
        if wanted := wanted - found.keys():
            found |= {it.id: it for it in self._docs.with_ids("knowledge", wanted)}
        return found

    def _lookup(self, typed: str, types: Sequence[str]) -> Record | None:
        """Looks first where the name's shape points, so that most look-ups check only one area's files."""
        shaped = [it for it in types if typed.lower().startswith(ids.PREFIXES.get(it, f"{it}/"))]
        for record_type in dict.fromkeys(it if it in AREAS else "log" for it in (*shaped, *types)):
            if record_type == "log":
                if entry := self._log.get(typed) or self._log.get(typed.lower()):
                    return entry
            elif record_type == "failure" and typed.isdigit() and "rule" in types:
                continue
            elif matches := self._docs.matching(record_type, typed):
                return self._only(typed, self._docs.with_ids(record_type, matches))
        return None

    @staticmethod
    def _only(typed: str, documents: list[Document]) -> Document:
        if len(documents) == 1:
            return documents[0]
        files = ", ".join(it.file for it in documents[:5])
        same_id = len({it.id for it in documents}) == 1
        remedy = "Give one of them another id." if same_id else "Type more of the id."
        raise Refusal(f"{typed} is ambiguous: it could be {files}", remedy)

    def _refuse_unknown(self, typed: str, types: Sequence[str]) -> NoReturn:
        from difflib import get_close_matches

        types = ("rule",) if typed.isdigit() and "rule" in types else types
        names = [
            ids.short(it)
            for record_type in types
            if record_type in AREAS
            for it in self._docs.ids(record_type)
        ]
        names += [
            it.id
            for record_type in types
            if record_type not in AREAS
            for it in self._recent(record_type)
        ]
        near = get_close_matches(
            ids.short(typed)[:80], names, cutoff=0.6 if len(types) > 1 else 0.0
        )
        lister = (
            _LISTED_BY.get(types[0], f"log --type {types[0]}") if len(types) == 1 else "search TEXT"
        )
        nearest = f"Nearest: {', '.join(near)}. " if near else ""
        what = "record" if types == _ALL else _either(types)
        unread = "".join(
            f" {path} could not be read: see `akinator check`."
            for (path,) in self._log.query(_UNREAD)
        )
        raise Refusal(
            f"no {what} is called {typed!r}", f"{nearest}Look with `akinator {lister}`.{unread}"
        )

    def _recent(self, record_type: str) -> list[Entry]:
        return self._log.select(record_type, last=200)


def _either(types: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(types[:-1]), types[-1])))


def _a(noun: str) -> str:
    return noun if noun.startswith("knowledge") else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
