"""One call of the hook: the conversation's start, and what its agent has already heard."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from akinator.agents import memory
from akinator.agents.hooks.protocol import LoadsItself, Moment
from akinator.agents.hooks.registry import DEFAULT, agent_named
from akinator.agents.memory import Digests, Remembered
from akinator.model import limits
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.store.context import Context
from akinator.store.index import LOG

_ENDING_ROOM = 300  # for the line on how the outcome is recorded
_LONGEST_CHECKS = 180


class Told(Struct, frozen=True):
    """`text` is for the agent, and empty if there is nothing to say. `notes` are for people.

    `denial` says why the agent's tool must not run, and is empty if it may.
    """

    text: str = ""
    notes: list[str] = []
    denial: str = ""


class Speaker(NamedTuple):
    """Whose call of the hook this is.

    :param session: The agent's id for the conversation.
    :param agent: The id of a subagent, or "" for the main one.
    :param adopt: The id of a start to use in place of a new one, or "".
    :param tool: The name of the coding agent, or "" for Claude Code.
    """

    session: str
    agent: str
    adopt: str
    tool: str


@contextmanager
def taking_turn(ctx: Context, speaker: Speaker) -> Iterator["Turn"]:
    """Yield a turn in a conversation. Its state is saved if the block succeeds."""
    with memory.remembered(ctx.location, speaker.session) as state:
        yield Turn(ctx, state, speaker)


class Turn:
    """One call of the hook, for the main agent of a conversation or for one of its subagents."""

    def __init__(self, ctx: Context, state: Remembered, speaker: Speaker) -> None:
        self.ctx = ctx
        self.state = state
        self.agent = speaker.agent
        self.tool = agent_named(speaker.tool or DEFAULT.name)
        self.notes: list[str] = []
        self._adopt = speaker.adopt

    @property
    def known(self) -> Digests:
        """The records that this agent need not hear of again."""
        return self.state.known.setdefault(self.agent, {})

    @cached_property
    def loads_itself(self) -> LoadsItself:
        """A test for the rules that this agent reads from their own files."""
        return self.tool.own_loading(self.ctx, self.agent)

    def has_heard(self, record: Rule | Knowledge) -> bool:
        """Return whether this agent knows a record in its present words."""
        return self.known.get(record.id) == record.digest

    def remember(self, records: Iterable[Rule | Knowledge]) -> None:
        """Note that this agent need not hear of some records again."""
        self.known.update({record.id: record.digest for record in records})

    def told(self, text: str = "") -> Told:
        """Return the answer that ends this turn."""
        return Told(text.strip(), self.notes)

    def read_start(self) -> Entry | None:
        """Read the log, and return the conversation's start if it has one."""
        self.ctx.index.need(*LOG)
        if not self.state.start:
            return None
        return self.ctx.log.get(self.state.start)

    def begin(self, paths: Sequence[str] = (), moment: Moment = "opening") -> Entry | None:
        """Give the conversation a start and a briefing. Return the start only if it was adopted.

        A new start's briefing already covers the paths, and an adopted one's may not. The caller
        must pass `state.briefing` on to the agent, which is taken to have heard it.
        """
        from akinator.briefing import briefing

        adopted = self._start_to_adopt()
        if adopted:
            self.brief_again(adopted, moment)
            return adopted
        ctx = self.ctx
        made, digests, _draws = briefing.start_conversation(
            ctx,
            ctx.git.branch() or ctx.root.name or "work",
            paths,
            budget=min(limits.BRIEFING_CHARACTERS, self.tool.context_budget - _ENDING_ROOM),
            loaded=lambda rule: self.loads_itself(rule, moment),
        )
        # To look the records up now, after a write, would list all their files again.
        briefed = {record_id: digests.get(record_id, "") for record_id in made.knowledge}
        self._keep_briefing(made.id, made.text, briefed)
        self.state.given = made.knowledge
        return None

    def begin_if_new(self) -> tuple[Entry, str]:
        """Return the conversation's start, and the briefing to give first if it had none."""
        if start := self.read_start():
            return start, ""
        self.begin()
        start = self.read_start()
        assert start is not None
        return start, f"{self.state.briefing}\n\n"

    def brief_again(self, start: Entry, moment: Moment = "opening") -> None:
        """Make `state.briefing` all that a start carries and that is still in force."""
        from akinator.briefing import briefing

        made = briefing.again(
            self.ctx,
            start.id,
            budget=self.tool.context_budget - _ENDING_ROOM,
            loaded=lambda rule: self.loads_itself(rule, moment),
        )
        self._keep_briefing(start.id, made.text, self._in_force(made.knowledge))
        self.state.given = list(start.knowledge)

    def is_briefing_current(self) -> bool:
        """Return whether all that the briefing gives is still in force, in the same words."""
        return self._in_force(list(self.state.briefed)) == self.state.briefed

    def _start_to_adopt(self) -> Entry | None:
        if not self._adopt:
            return None
        from akinator.decisions.observations import judged

        with suppress(Refusal):
            [entry] = judged(self.ctx, [self._adopt])
            if entry.is_start:
                return entry
        self.notes.append(
            f"AKINATOR_START={self._adopt!r} names no start, so the work is named after the branch."
        )
        return None

    def _keep_briefing(self, start_id: str, text: str, briefed: Digests) -> None:
        state = self.state
        state.start = start_id
        state.briefing = f"{text}\n\n{_ending(start_id, self.ctx.config.agents.checks)}"
        state.briefed = briefed
        self.known.update(briefed)

    def _in_force(self, record_ids: Sequence[str]) -> Digests:
        docs = self.ctx.docs
        records = [*docs.with_ids("rule", record_ids), *docs.with_ids("knowledge", record_ids)]
        return {
            record.id: record.digest
            for record in records
            if isinstance(record, Rule | Knowledge) and record.in_force
        }


def _ending(start_id: str, checks: Sequence[str]) -> str:
    """Return the last line of a briefing, on how the work gets its outcome."""
    if not checks:
        return (
            f"`akinator outcome {start_id} --exec -- COMMAND` "
            "runs this work's check and records how it turned out."
        )
    named = clipped(", ".join(f"`{check}`" for check in checks), _LONGEST_CHECKS)
    return (
        f"Run a check after your last edit, with no pipe. It decides this work's outcome: {named}"
    )
