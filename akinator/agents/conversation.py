"""What an agent is told as its conversation opens and as it touches files.

It hears of each record once, and the log holds all that it heard. The hook runs this on every file
access, so a call with nothing to give reads no log and imports no briefing.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from akinator.agents import memory
from akinator.agents.context_text import warning_of
from akinator.agents.hooks.protocol import LoadsItself, Moment
from akinator.agents.hooks.registry import BY_NAME, DEFAULT
from akinator.agents.memory import MAIN_AGENT, Digests, Remembered
from akinator.model import limits
from akinator.model.choices import OpeningReason
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.gaps import find_gaps
from akinator.store.index import LOG, RULES

_ENDING_ROOM = 120  # for the line on how to report the outcome


class Told(Struct, frozen=True):
    """`text` is for the agent, and empty if there is nothing to say. `notes` are for people."""

    text: str = ""
    notes: list[str] = []


def opened(
    ctx: Context,
    session: str,
    *,
    source: OpeningReason = "startup",
    adopt: str = "",
    tool: str = "",
) -> Told:
    """Return the briefing, under a new start or the one to adopt.

    After a compaction it is repeated. A resumed or forked conversation still has it.
    """
    if source in ("resume", "fork"):
        return Told()
    memory.forget_old(ctx.location)
    with memory.remembered(ctx.location, session) as state:
        if source == "clear":
            state.start = ""
        turn = _Turn(ctx, state, tool, adopt)
        return Told(turn.open(), turn.notes)


def touched(
    ctx: Context,
    session: str,
    files: Sequence[str],
    *,
    is_read: bool = False,
    agent: str = MAIN_AGENT,
    adopt: str = "",
    tool: str = "",
) -> Told | None:
    """Return what governs some files and is new to an agent, or None if none is in the root."""
    paths = []
    for file in files:
        with suppress(Refusal):
            paths.append(ctx.location.relative(file))
    if not paths:
        return None
    all_exist = all(os.path.isfile(ctx.root / path) for path in paths)
    with memory.remembered(ctx.location, session) as state:
        turn = _Turn(ctx, state, tool, adopt, agent)
        text = turn.touch(paths, is_read=is_read, all_exist=all_exist)
        return Told(text.strip(), turn.notes)


class _Turn:
    """One call of the hook, for the main agent of a conversation or for one of its subagents."""

    def __init__(
        self, ctx: Context, state: Remembered, tool: str, adopt: str, agent: str = MAIN_AGENT
    ) -> None:
        if tool and tool not in BY_NAME:
            raise Refusal(f"no agent is named {tool!r}", f"Use one of: {', '.join(BY_NAME)}.")
        self._ctx = ctx
        self._state = state
        self._tool = BY_NAME.get(tool, DEFAULT)
        self._adopt = adopt
        self._agent = agent
        self.notes: list[str] = []

    def open(self) -> str:
        """Return the briefing, and forget all else that any agent was told."""
        state = self._state
        start = self._read_start()
        if start is None:
            self._begin([], "opening")
        elif self._in_force(list(state.briefed)) != state.briefed:
            self._brief_again(start, "opening")
        state.known = {MAIN_AGENT: dict(state.briefed)}
        state.warned = {}
        return state.briefing

    def touch(self, paths: Sequence[str], *, is_read: bool, all_exist: bool) -> str:
        """Return what is due for these files, beginning with a briefing if there was none."""
        moment: Moment = "existing-file" if is_read or all_exist else "new-file"
        known = self._state.known.setdefault(self._agent, {})
        due = []
        for record in self._unheard(paths, known):
            if not (isinstance(record, Rule) and self._loads_itself(record, moment)):
                due.append(record)
            # Reading a file that is not there loads none of its rules.
            elif all_exist or not record.scope:
                known[record.id] = record.digest
        text = self._new_warning(paths)
        if not due:
            return text

        start = self._read_start()
        if start is None:
            start = self._begin(paths, moment)
            known.update(self._state.briefed)
            # The briefing has its own warning of unread files.
            text = f"{self._state.briefing}\n\n"
            due = [record for record in due if record.id not in self._state.briefed]
        if start is None or not due:
            return text

        from akinator.agents.additions import add_to_start

        room = self._tool.context_budget - len(text)
        added = add_to_start(self._ctx, start, paths, due, room)
        known.update({record.id: record.digest for record in due if record.id in added.record_ids})
        return text + added.text.lstrip()

    @cached_property
    def _loads_itself(self) -> LoadsItself:
        return self._tool.own_loading(self._ctx)

    def _unheard(self, paths: Sequence[str], known: Digests) -> list[Rule | Knowledge]:
        """Return what governs the paths, and that the agent has not heard in its present words."""
        docs = self._ctx.docs
        records: list[Rule | Knowledge] = []
        rules = [rule for rule in docs.rules_for(paths) if rule.binds_people]
        if sum(rule.is_background for rule in rules) > limits.BACKGROUND_RULES:
            # The briefing has chosen those that bear on the work. The others would fill the
            # agent's context, a few with each file that it touches.
            rules = [rule for rule in rules if not rule.is_background]
        records += rules
        # Of the lessons without a scope, the briefing has chosen those that bear on the work.
        chosen = self._state.given if self._state.start else None
        lessons = docs.knowledge_for(paths, unscoped_among=chosen)
        records += [lesson for lesson in lessons if lesson.in_force]
        return [record for record in records if known.get(record.id) != record.digest]

    def _new_warning(self, paths: Sequence[str]) -> str:
        """Return a warning of the unread rule files that this agent has not been told of."""
        gaps = find_gaps(self._ctx, RULES, paths)
        warned = self._state.warned.get(self._agent, [])
        new_gaps = [gap for gap in gaps if gap.file not in warned]
        if new_gaps:
            self._state.warned[self._agent] = [*warned, *(gap.file for gap in new_gaps)]
        return warning_of(new_gaps)

    def _read_start(self) -> Entry | None:
        """Read the log, and return the conversation's start if it has one."""
        index = self._ctx.index
        index.need(*LOG)
        if index.behind:
            self.notes.append(
                "The log is too large to index now, so its trials are not applied. "
                "Run `akinator orient` once."
            )
        if not self._state.start:
            return None
        return self._ctx.log.get(self._state.start)

    def _begin(self, paths: Sequence[str], moment: Moment) -> Entry | None:
        """Give the conversation a start and a briefing. Return the start only if it was adopted.

        A new start's briefing already covers the paths, and an adopted one's may not.
        """
        from akinator.briefing import briefing

        adopted = self._start_to_adopt()
        if adopted:
            self._brief_again(adopted, moment)
            return adopted
        ctx = self._ctx
        made = briefing.start(
            ctx,
            ctx.git.branch() or ctx.root.name or "work",
            paths=paths,
            budget=min(limits.BRIEFING_CHARACTERS, self._tool.context_budget - _ENDING_ROOM),
            loaded=lambda rule: self._loads_itself(rule, moment),
            scoped=bool(paths),
        )
        self._keep_briefing(made.id, made.text, made.knowledge)
        return None

    def _start_to_adopt(self) -> Entry | None:
        if not self._adopt:
            return None
        from akinator.decisions.observations import judged

        with suppress(Refusal):
            [entry] = judged(self._ctx, [self._adopt])
            if entry.is_start:
                return entry
        self.notes.append(
            f"AKINATOR_START={self._adopt!r} names no start, so the work is named after the branch."
        )
        return None

    def _brief_again(self, start: Entry, moment: Moment) -> None:
        from akinator.briefing import briefing

        made = briefing.again(
            self._ctx,
            start.id,
            budget=self._tool.context_budget - _ENDING_ROOM,
            loaded=lambda rule: self._loads_itself(rule, moment),
        )
        self._keep_briefing(start.id, made.text, made.knowledge)
        self._state.given = list(start.knowledge)

    def _keep_briefing(self, start_id: str, text: str, record_ids: list[str]) -> None:
        state = self._state
        state.start = start_id
        state.briefing = (
            f"{text}\n\n`akinator outcome {start_id} --exec -- COMMAND` "
            "runs this work's check and records how it turned out."
        )
        state.given = record_ids
        state.briefed = self._in_force(record_ids)

    def _in_force(self, record_ids: Sequence[str]) -> Digests:
        docs = self._ctx.docs
        records = [*docs.with_ids("rule", record_ids), *docs.with_ids("knowledge", record_ids)]
        return {
            record.id: record.digest
            for record in records
            if isinstance(record, Rule | Knowledge) and record.in_force
        }
