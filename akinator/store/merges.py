"""Failures that were merged: following `merged_into` to the one that stands for them."""

from collections.abc import Iterable, Sequence
from typing import Protocol, cast

from akinator.model.documents import Document, Failure, LinkField
from akinator.store.index import Index


class _MergeLink(Protocol):
    """A `merged_into` field, with its end looked up."""

    @property
    def source(self) -> str: ...

    @property
    def target(self) -> str | None: ...


class _FailureReader(Protocol):
    """The part of `Documents` that reads failures."""

    def failures(self) -> list[Failure]: ...

    def with_ids(self, record_type: str, record_ids: Iterable[str]) -> list[Document]: ...

    def links(self, record_type: str, *fields: LinkField) -> Sequence[_MergeLink]: ...


class Merges:
    """Which failure stands for which. The one that stands for others is their survivor."""

    def __init__(self, index: Index, reader: _FailureReader) -> None:
        self._index = index
        self._reader = reader
        self._survivors: dict[str, str] = {}
        self._version: str | None = None

    def survivors(self) -> dict[str, str]:
        """Return, for each failure that was merged, the id of the one that stands for it."""
        version = self._index.need("failures")
        if version != self._version:
            links = self._reader.links("failure", "merged_into")
            self._survivors = _ends_of({link.source: link.target for link in links if link.target})
            self._version = version
        return self._survivors

    def survivor_of(self, failure: Failure) -> Failure:
        """Return the failure into which one was merged, or else that one."""
        if survivor := self.survivors().get(failure.id):
            return self._with_ids([survivor])[0]
        return failure

    def unmerged(self) -> list[Failure]:
        """Return the failures that were not merged into another."""
        survivors = self.survivors()
        return [failure for failure in self._reader.failures() if failure.id not in survivors]

    def merged_into(self, failure_ids: Iterable[str]) -> list[Failure]:
        """Return the failures that were merged into any of these."""
        wanted = set(failure_ids)
        merged = [name for name, survivor in self.survivors().items() if survivor in wanted]
        return self._with_ids(merged)

    def applied_to(self, record_ids: list[str]) -> list[str]:
        """Return the ids, with its survivor in the place of each merged failure."""
        if not record_ids or not record_ids[0].startswith("failure/"):
            return record_ids
        survivors = self.survivors()
        if survivors.keys().isdisjoint(record_ids):
            return record_ids
        return list(dict.fromkeys(survivors.get(name, name) for name in record_ids))

    def _with_ids(self, failure_ids: list[str]) -> list[Failure]:
        return cast(list[Failure], self._reader.with_ids("failure", failure_ids))


def _ends_of(steps: dict[str, str]) -> dict[str, str]:
    """Return the failure at the end of each merged one's way.

    Two branches may each merge one failure into the other. The first id of such a ring remains.

    :param steps: The id that each merged failure names, by its own.
    """
    ends: dict[str, str] = {}
    for start in steps:
        way: dict[str, int] = {}
        here = start
        while here in steps and here not in ends and here not in way:
            way[here] = len(way)
            here = steps[here]
        if here in way:
            here = min(list(way)[way[here] :])
        ends |= dict.fromkeys(way, ends.get(here, here))
    return {name: ends[name] for name in steps if ends[name] != name}
