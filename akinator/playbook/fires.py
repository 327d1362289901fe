"""What routing did, as log records, and back again after a restart."""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import msgspec

from akinator.model.entries import FORMAT_VERSION, Entry
from akinator.model.errors import Refusal
from akinator.model.times import stamp
from akinator.playbook import entries
from akinator.playbook.routing import Fire, RoutingEvent, Stray
from akinator.playbook.routing_memory import RoutingMemory
from akinator.playbook.situations import time_of
from akinator.store.context import Context

# The records that can start or stop a rule with no change to its file.
_RULINGS = (entries.APPROVAL, entries.SUSPENSION, entries.RESUME, entries.FIRST_KIND, "correction")


class _RoutedData(msgspec.Struct, gc=False):
    """The part of `SituationData` that a router counts by."""

    entity: str = ""
    at: str = ""
    audit: bool = False
    term: str = ""


class _RoutedLine(msgspec.Struct, gc=False):
    """The part of a log line that a router needs."""

    cls: str = msgspec.field(default="", name="class")
    kind: str = ""
    knowledge: tuple[str, ...] = ()
    data: _RoutedData | None = None


_decode = msgspec.json.Decoder(_RoutedLine).decode


def as_entries(ctx: Context, events: Iterable[RoutingEvent]) -> Iterator[Entry]:
    """Yield the record of each fire and stray."""
    # `ctx.entry` would search each record for secrets. That takes 36 µs, and all of this 10.
    # These hold only the spec's words and an entity's name, which was searched on the way in.
    now = stamp(ctx.now())
    new_entry = partial(Entry, v=FORMAT_VERSION, op="new", at=now, by=ctx.by, role=ctx.role.value)
    for event in events:
        if isinstance(event, Fire):
            rule, situation, audit = event
            diagnosis = rule.definition.diagnosis_code
            yield new_entry(
                type="decision",
                id=entries.fire_id(rule.id, situation),
                cls=entries.FIRE,
                what=f"{diagnosis} on {situation.entity}: {rule.definition.recommend.intent}",
                knowledge=(rule.id,),
                digests={rule.id: rule.digest},
                data=entries.situation_data(situation, audit=audit),
            )
        elif isinstance(event, Stray):
            rule, situation, feature = event
            yield new_entry(
                type="observation",
                id=entries.stray_id(rule.term, situation),
                kind=entries.STRAY,
                detail=f"{situation.entity} matched with {feature} outside the cap",
                refs=(rule.id,),
                data=entries.situation_data(situation, term=rule.term),
            )


def remember(lines: Iterable[bytes], memory: RoutingMemory) -> bool:
    """Count the fires and strays among log lines. Return whether any line is a ruling to heed."""
    has_rulings = False
    for text in lines:
        if b"playbook-" not in text and b"correction" not in text:
            continue
        # Reporting a line that cannot be read is left to `check`.
        with suppress(ValueError, RecursionError, Refusal):
            line = _decode(text.removeprefix(codecs.BOM_UTF8))
            data = line.data
            if line.cls in _RULINGS:
                has_rulings = True
            elif data and line.cls == entries.FIRE and line.knowledge:
                memory.fires[line.knowledge[0]].add(data.entity, time_of(data.at, "at"), data.audit)
            elif data and line.kind == entries.STRAY:
                memory.strays[data.term].add(data.entity, time_of(data.at, "at"))
    return has_rulings
