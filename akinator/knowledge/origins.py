"""The environments in which knowledge was learned or confirmed."""

from collections.abc import Iterable, Sequence

from akinator.knowledge.environment import Env, holds
from akinator.model.documents import Knowledge
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.queries.starts import Starts

_STEPS_TO_A_START = 3  # a problem, its outcome, that outcome's start


class EvidenceTrail:
    """The log records that evidence leads to, fetched a level at a time."""

    def __init__(self, ctx: Context, evidence: Iterable[str]) -> None:
        self._entries: dict[str, Entry] = {}
        wanted = set(evidence)
        for _ in range(_STEPS_TO_A_START):
            if missing := wanted - self._entries.keys():
                self._entries |= {entry.id: entry for entry in ctx.log.with_ids(missing)}
            wanted = set(_onward_refs(self._known(wanted)))

    def environments(self, evidence: Iterable[str]) -> list[Env]:
        """Return the environments that some of the evidence leads to, nearest first."""
        found: list[Env] = []
        for _ in range(_STEPS_TO_A_START):
            entries = self._known(evidence)
            found += [entry.env for entry in entries if entry.env]
            evidence = _onward_refs(entries)
        return found

    def _known(self, record_ids: Iterable[str]) -> list[Entry]:
        distinct_ids = dict.fromkeys(record_ids)
        return [self._entries[entry_id] for entry_id in distinct_ids if entry_id in self._entries]


def _onward_refs(entries: Iterable[Entry]) -> list[str]:
    """Return what the entries name. The trail ends at one that has an environment."""
    refs: list[str] = []
    for entry in entries:
        if not entry.env:
            refs += entry.refs
    return refs


def seen_in(ctx: Context, knowledge: Sequence[Knowledge]) -> dict[str, list[Env]]:
    """Return, by id, where a record's evidence arose, and where it was added or confirmed."""
    if not knowledge:
        return {}
    evidence = {record.id: record.refs("evidence") for record in knowledge}
    trail = EvidenceTrail(ctx, (ref for refs in evidence.values() for ref in refs))
    seen = {record_id: trail.environments(refs) for record_id, refs in evidence.items()}
    for entry in Starts(ctx.index).citing(seen, "decision", "observation"):
        if entry.cls != "confirmation" and entry.kind != "environment":
            continue
        for record_id in seen.keys() & entry.refs:
            # Confirming it in an unnamed place must not tie down what held everywhere.
            if entry.env or seen[record_id]:
                seen[record_id].append(entry.env)
    return seen


def holding(ctx: Context, knowledge: Sequence[Knowledge], here: Env) -> list[Knowledge]:
    """Return the records whose own `env` holds here, or that were confirmed in a place like it."""
    elsewhere = {record.id: record for record in knowledge if not holds(record.env, here)}
    if not elsewhere:
        return list(knowledge)
    for ruling in ctx.log.rulings("confirmation"):
        for record_id in elsewhere.keys() & ruling.refs:
            if _agree_on(elsewhere[record_id].env, ruling.env, here):
                del elsewhere[record_id]
    return [record for record in knowledge if record.id not in elsewhere]


def _agree_on(names: Iterable[str], confirmed_in: Env, here: Env) -> bool:
    return all(name in here and confirmed_in.get(name) == here[name] for name in names)
