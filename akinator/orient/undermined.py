"""Decisions whose ground has moved since they were made."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from akinator.model.documents import ENDED_STATUSES, Knowledge, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.queries.growth import Growth, Mark
from akinator.store.queries.starts import Starts

LISTED = 500
_SAVED_AFTER_ROWS = 5000


class _Basis(Struct):
    """For each cited record and each wording of it, a line of `time id` for each decision that rests on it.

    The lines are one text, so that those of a record that is unchanged cost nothing to load.
    """

    mark: Mark = Mark()
    decisions: dict[str, dict[str, str]] = {}


def undermined(
    ctx: Context, knowledge: Mapping[str, Knowledge]
) -> tuple[list[tuple[Entry, list[str]]], int]:
    """The latest live decisions that rest on something ended or reworded, each with what changed, and how many more.

    One that another decision has taken up is left out.
    """
    basis = _basis(ctx)
    rules = (
        ctx.docs.with_ids("rule", cited)
        if (cited := [it for it in basis if it.startswith("rule/")])
        else []
    )
    records: dict[str, Knowledge | Rule] = {
        **knowledge,
        **{it.id: it for it in rules if isinstance(it, Rule)},
    }
    lines = {
        line
        for target in basis.keys() & records.keys()
        for digest, decisions in basis[target].items()
        if _change(records[target], digest)
        for line in decisions.splitlines()
    }
    if not lines:
        return [], 0
    shaken = [line.partition(" ")[2] for line in sorted(lines)]
    taken_up = {ref for it in Starts(ctx.index).citing(shaken, "decision") for ref in it.refs}
    shaken = [it for it in shaken if it not in taken_up]
    found = []
    for entry in reversed(ctx.log.with_ids(shaken[-LISTED:])):
        changes = (
            _change(records[it], entry.digests.get(it, ""))
            for it in entry.knowledge
            if it in records
        )
        if listed := list(filter(None, changes)):
            found.append((entry, listed))
    return found, len(shaken[:-LISTED])


def _change(record: Knowledge | Rule, digest: str) -> str:
    if record.status in (*ENDED_STATUSES, "superseded"):
        return f"{record.id}, since {record.status}"
    return f"{record.id}, since reworded" if digest not in ("", record.digest) else ""


def _basis(ctx: Context) -> dict[str, dict[str, str]]:
    growth, kept = Growth(ctx.log), ctx.index.recall("basis", _Basis)
    basis = kept if kept and growth.only_grew(kept.mark) else _Basis()
    gained: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in growth.gained_decisions(basis.mark):
        for target in entry.knowledge:
            gained[target, entry.digests.get(target, "")].append(f"{entry.at} {entry.id}\n")
    for (target, digest), lines in gained.items():
        wordings = basis.decisions.setdefault(target, {})
        wordings[digest] = wordings.get(digest, "") + "".join(lines)
    if basis is not kept or growth.mark.row - basis.mark.row > _SAVED_AFTER_ROWS:
        ctx.index.remember("basis", _Basis(growth.mark, basis.decisions))
    return basis.decisions
