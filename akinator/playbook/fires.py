"""What routing did, as log records, and back again after a restart."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import msgspec

from akinator.model import ids
from akinator.model.entries import FORMAT_VERSION, Entry
from akinator.model.errors import Refusal
from akinator.model.times import stamp
from akinator.playbook import entries
from akinator.playbook.routing import Event, Fire, Memory, Stray
from akinator.playbook.situations import time_of
from akinator.store.context import Context

_RULINGS = (entries.APPROVAL, entries.SUSPENSION, entries.RESUME, entries.FIRST_KIND, "correction")


class _Where(msgspec.Struct, gc=False):
    entity: str = ""
    at: str = ""
    audit: bool = False
    term: str = ""


class _Line(msgspec.Struct, gc=False):
    """The little of a log line that a router needs."""

    cls: str = msgspec.field(default="", name="class")
    kind: str = ""
    knowledge: tuple[str, ...] = ()
    data: _Where | None = None


_decode = msgspec.json.Decoder(_Line).decode


def as_entries(ctx: Context, events: Iterable[Event]) -> Iterator[Entry]:
    """Built directly, for speed: their words are the spec's and an entity's name, which was checked on the way in."""
    line = partial(
        Entry, v=FORMAT_VERSION, op="new", at=stamp(ctx.now()), by=ctx.by, role=ctx.role.value
    )
    for event in events:
        if isinstance(event, Fire):
            rule, situation, audit = event
            yield line(
                type="decision",
                id=entries.fire_id(rule.id, situation),
                cls=entries.FIRE,
                what=f"{rule.definition.diagnosis_code} on {situation.entity}: {rule.definition.recommend.intent}",
                knowledge=(rule.id,),
                digests={rule.id: rule.digest},
                data=entries.seen(situation, audit=audit),
            )
        elif isinstance(event, Stray):
            rule, situation, feature = event
            yield line(
                type="observation",
                id=ids.derived_id(
                    "observation", entries.STRAY, rule.term, situation.entity, str(situation.at)
                ),
                kind=entries.STRAY,
                detail=f"{situation.entity} matched with {feature} outside the cap",
                refs=(rule.id,),
                data=entries.seen(situation, term=rule.term),
            )


def remember(lines: Iterable[bytes], memory: Memory) -> bool:
    """Count the fires and strays among log lines. True if one of the lines is a ruling that a router must heed."""
    has_rulings = False
    for text in lines:
        if b"playbook-" not in text and b"correction" not in text:
            continue
        with suppress(
            ValueError, RecursionError, Refusal
        ):  # `check` reports a line that cannot be read
            line = _decode(text.removeprefix(b"\xef\xbb\xbf"))
            if (where := line.data) and line.cls == entries.FIRE and line.knowledge:
                memory.fires_of(line.knowledge[0]).add(
                    where.entity, time_of(where.at, "at"), where.audit
                )
            elif where and line.kind == entries.STRAY:
                memory.strays_of(where.term).add(where.entity, time_of(where.at, "at"))
            else:
                has_rulings |= line.cls in _RULINGS
    return has_rulings
