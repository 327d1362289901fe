"""Values that were derived from the ledger, kept in the index until what they rest on changes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from akinator.store.areas import Area
from akinator.store.schema import features_signature

T = TypeVar("T")


class CachedValues(ABC):
    """The part of `Index` that keeps one value under each name."""

    behind: bool

    @abstractmethod
    def query(self, sql: str, *parameters: object) -> list[Any]:
        """Return all rows of a statement."""

    @abstractmethod
    def need(self, *areas: Area) -> str:
        """Bring areas up to date, and return a mark that changes whenever their content does."""

    def cached(
        self,
        name: str,
        areas: Iterable[Area],
        shape: type[T],
        compute: Callable[[], T],
        key: str = "",
    ) -> T:
        """Return `compute()`, which is kept until one of the areas or the key changes."""
        key = f"{self.need(*areas)} {key}"
        value = self.recall(name, shape, key)
        if value is None:
            value = compute()
            self.remember(name, value, key)
        return value

    def recall(self, name: str, shape: type[T], key: str = "") -> T | None:
        """Return what was remembered under this name and key, by this version of the code."""
        return self._read_cache(name, shape, _cache_key(key))

    def remember(self, name: str, value: object, key: str = "") -> None:
        """Keep one value under a name, unless it was derived from part of the log only."""
        self._write_cache(name, value, _cache_key(key))

    def _read_cache(self, name: str, shape: type[T], key: str = "") -> T | None:
        rows = self.query("SELECT value FROM cache WHERE name = ? AND key = ?", name, key)
        if not rows:
            return None
        return msgspec.msgpack.decode(rows[0][0], type=shape)

    def _write_cache(self, name: str, value: object, key: str = "") -> None:
        if not self.behind:
            encoded = msgspec.msgpack.encode(value)
            self.query("REPLACE INTO cache VALUES (?, ?, ?)", name, key, encoded)


def _cache_key(key: str) -> str:
    return f"{features_signature()} {key}"
