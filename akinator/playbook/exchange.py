"""What exports and imports share: their result, and the log of what the runtime's file held."""

from collections.abc import Iterable

from msgspec import Struct

from akinator.model import ids
from akinator.playbook import entries
from akinator.playbook.definition import Definition
from akinator.store.context import Context


class PlaybookExchange(Struct, frozen=True):
    """The result of an export or an import.

    :ivar rules: The ledger ids of the rules that were exported, or created or changed by an import.
    """

    rules: list[str]
    notes: list[str]


def log_exchange(ctx: Context, what: str, text: str, rules: Iterable[Definition]) -> None:
    """Log what the runtime's file holds, unless the last exchange says the same."""
    earlier = ctx.log.rulings(entries.EXCHANGE)
    data = {"file": ids.derived_name(text), "rules": _digest_of(rules)}
    if earlier and earlier[-1].data == data:
        return
    at = entries.time_after(ctx, earlier)
    ctx.write.append(ctx.ruling(entries.EXCHANGE, what, [], at=at, data=data))


def was_exchanged(ctx: Context, text: str) -> bool:
    """Return whether this ledger ever exported or imported a file with this very text."""
    digest = ids.derived_name(text)
    return any(entry.data.get("file") == digest for entry in ctx.log.rulings(entries.EXCHANGE))


def runtime_holds(ctx: Context, rules: list[Definition]) -> bool:
    """Return whether these are the rules of the last exchange. Before the first, it has none."""
    earlier = ctx.log.rulings(entries.EXCHANGE)
    if not earlier:
        return not rules
    return earlier[-1].data.get("rules") == _digest_of(rules)


def _digest_of(rules: Iterable[Definition]) -> str:
    """Return a digest of what the rules mean, whatever their order and layout."""
    meanings = sorted(f"{rule.digest}:{rule.version}:{rule.mode}" for rule in rules)
    return ids.derived_name(" ".join(meanings))
