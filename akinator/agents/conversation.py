"""What an agent is told as its conversation opens and as it touches files: each record once, and all of it logged.

The hook runs this on every file access. So a call with nothing to give reads no log and imports no briefing.
"""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from akinator.agents import memory as conversations
from akinator.agents.context_text import is_native, tell
from akinator.export.existing import is_file
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.store.context import Context
from akinator.store.index import LOG

BUDGET = 9000  # Claude Code drops most of a context that passes 10,000 characters
_LEAST_ROOM = 1000
_MAIN_AGENT = ""
_Records = list[Rule | Knowledge]
_Loaded = Callable[[Rule], bool]


class Told(Struct, frozen=True):
    """`text` is for the agent, and empty if there is nothing to say. `notes` are for people."""

    text: str = ""
    notes: list[str] = []


class _Conversation(Struct):
    start: str = ""
    briefing: str = ""
    briefed: dict[str, str] = {}  # each id in the briefing, with its digest
    given: list[str] = []  # what the start carried when it was last briefed
    known: dict[
        str, dict[str, str]
    ] = {}  # for each agent, the ids and digests that it need not hear of again


def opened(ctx: Context, session: str, *, source: str = "startup", adopt: str = "") -> Told:
    """The briefing, under a new start or the one to `adopt`. After a compaction it is repeated; a resume gets none."""
    if source in ("resume", "fork"):
        return Told()
    conversations.forget_old(ctx.place)
    notes = _read_log(ctx)
    with conversations.remembered(ctx.place, session, _Conversation) as state:
        if source == "clear" or not state.start or not (start := ctx.log.get(state.start)):
            _begin(ctx, state, adopt, (), partial(_always_loads, ctx), notes)
        elif _in_force(ctx, list(state.briefed)) != state.briefed:
            _brief_again(ctx, state, start, partial(_always_loads, ctx))
        state.known = {_MAIN_AGENT: dict(state.briefed)}
    return Told(state.briefing, notes)


def touched(
    ctx: Context,
    session: str,
    file: str,
    *,
    is_read: bool = False,
    agent: str = _MAIN_AGENT,
    adopt: str = "",
) -> Told | None:
    """What governs a file and is new to this agent, or None for a file outside the root."""
    try:
        path = ctx.place.relative(file)
    except Refusal:
        return None
    governing: _Records = [it for it in ctx.docs.rules_for([path]) if it.binds_people]
    governing += [it for it in ctx.docs.knowledge_for([path]) if it.in_force]
    exists = is_file(ctx.place, path)

    def loads(rule: Rule) -> bool:
        """Claude Code loads a path's rules when it reads the file, so it misses them for one that it creates."""
        return (exists or is_read or not rule.scope) and is_native(ctx, rule)

    with conversations.remembered(ctx.place, session, _Conversation) as state:
        known = state.known.setdefault(agent, {})
        unheard = [it for it in governing if known.get(it.id) != it.digest]
        due = [
            it
            for it in unheard
            if isinstance(it, Rule) or it.scope or it.id in state.given or not state.start
        ]
        native = {it.id: it for it in due if isinstance(it, Rule) and loads(it)}
        known |= {it.id: it.digest for it in native.values() if exists or not it.scope}
        if not (due := [it for it in due if it.id not in native]):
            return Told()
        text, notes = "", _read_log(ctx)
        if not (start := ctx.log.get(state.start) if state.start else None):
            start = _begin(ctx, state, adopt, (path,), loads, notes)
            known |= state.briefed
            text, due = state.briefing + "\n\n", [it for it in due if it.id not in state.briefed]
        if start and due:
            added, settled = _add(ctx, start, path, due, BUDGET - len(text))
            known |= {it.id: it.digest for it in due if it.id in settled}
            text += added.lstrip()
    return Told(text.strip(), notes)


def _read_log(ctx: Context) -> list[str]:
    ctx.index.need(*LOG)
    behind = "The log is too large to index now, so its trials are not applied. Run `akinator orient` once."
    return [behind] if ctx.index.behind else []


def _begin(
    ctx: Context,
    state: _Conversation,
    adopt: str,
    paths: Sequence[str],
    loaded: _Loaded,
    notes: list[str],
) -> Entry | None:
    """Gives the start if it was adopted."""
    from akinator.briefing import briefing

    if adopt and (start := _adopted(ctx, adopt, notes)):
        _brief_again(ctx, state, start, loaded)
        return start
    work = ctx.git.branch() or ctx.root.name or "work"
    made = briefing.start(ctx, work, paths=paths, loaded=loaded, scoped=bool(paths))
    _keep(ctx, state, made.id, made.text, made.knowledge)
    return None


def _adopted(ctx: Context, name: str, notes: list[str]) -> Entry | None:
    from akinator.decisions.observations import judged

    try:
        [start] = judged(ctx, [name])
        if start.is_start:
            return start
    except Refusal:
        pass
    notes.append(f"AKINATOR_START={name!r} names no start, so the work is named after the branch.")
    return None


def _brief_again(ctx: Context, state: _Conversation, start: Entry, loaded: _Loaded) -> None:
    from akinator.briefing import briefing

    made = briefing.again(ctx, start.id, budget=BUDGET, loaded=loaded)
    _keep(ctx, state, start.id, made.text, made.knowledge)
    state.given = list(start.knowledge)


def _keep(
    ctx: Context, state: _Conversation, start_id: str, text: str, record_ids: list[str]
) -> None:
    ending = f"`akinator outcome {start_id} --exec -- COMMAND` runs this work's check and records how it turned out."
    state.start, state.briefing = start_id, f"{text}\n\n{ending}"
    state.given, state.briefed = record_ids, _in_force(ctx, record_ids)


def _add(ctx: Context, start: Entry, path: str, due: _Records, room: int) -> tuple[str, list[str]]:
    """The text for a file, and the ids that this settles: given, withheld by a trial, or not for this work."""
    carried = [it for it in due if it.id in start.knowledge]
    withheld = [it.id for it in due if it.id in start.trial and it.id not in start.knowledge]
    unsettled = [it for it in due if it.id not in start.knowledge and it.id not in start.trial]
    general = [it for it in unsettled if isinstance(it, Rule) and not it.scope]
    new = [it.id for it in unsettled if it.scope or not isinstance(it, Rule)]
    text, settled = (
        _extend(ctx, start, path, new, room) if new and room >= _LEAST_ROOM else ("", [])
    )
    if (
        carried and room - len(text) >= _LEAST_ROOM
    ):  # for a subagent, after a compaction, or since reworded
        head = f"{text}\n\n# In force for {clipped(path, 200)} (start {start.id})\n"
        retold, record_ids = tell(ctx, carried, room - len(head), start)
        text = head + retold if record_ids else text
        settled += record_ids or [it.id for it in carried]
    if general and room - len(text) >= _LEAST_ROOM:
        caught_up, record_ids = _catch_up(ctx, start, general, room - len(text))
        text, settled = text + caught_up, settled + record_ids
    return text, settled + withheld


def _catch_up(ctx: Context, start: Entry, rules: list[Rule], room: int) -> tuple[str, list[str]]:
    """Rules without a scope that the briefing had no room for, or that came into force after it."""
    head = f"\n\n# Also in force everywhere (start {start.id})\n"
    text, record_ids = tell(ctx, rules, room - len(head), start)
    if not record_ids:
        return "", [it.id for it in rules]
    digests = {it.id: it.digest for it in rules if it.id in record_ids}
    ctx.write.append(
        ctx.amendment(start, knowledge=tuple(record_ids), digests=digests), to_outbox=True
    )
    return head + text, record_ids


def _extend(
    ctx: Context, start: Entry, path: str, new: list[str], room: int
) -> tuple[str, list[str]]:
    from akinator.briefing import briefing

    if start.role == ctx.role:
        ctx.by = start.by  # asking git again would take a tenth of the hook's time
    made = briefing.extend(
        ctx, start.id, [str(ctx.root / path)], budget=room, loaded=lambda it: it.id not in new
    )
    may_have_more = made.knowledge and made.omitted
    return made.text, made.knowledge if may_have_more else new


def _always_loads(ctx: Context, rule: Rule) -> bool:
    return not rule.scope and is_native(ctx, rule)


def _in_force(ctx: Context, record_ids: Sequence[str]) -> dict[str, str]:
    found = [*ctx.docs.with_ids("rule", record_ids), *ctx.docs.with_ids("knowledge", record_ids)]
    return {it.id: it.digest for it in found if isinstance(it, Rule | Knowledge) and it.in_force}
