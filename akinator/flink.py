"""A playbook as an operator of Apache Flink. It needs the `flink` extra; see docs/fleet.md.

This module only connects the stages of `playbook.fleet.stages` to Flink's streams and state.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from akinator.playbook.fleet.deployment import ExportedPlaybook
from akinator.playbook.fleet.events import AuditEvent, FireEvent, SuspensionEvent, as_line
from akinator.playbook.fleet.stages import CapStage, Handover, MatchStage
from akinator.playbook.situations import Line

try:
    from pyflink.common import Types
    from pyflink.datastream import DataStream, OutputTag
    from pyflink.datastream.functions import BroadcastProcessFunction, KeyedProcessFunction
    from pyflink.datastream.state import ListStateDescriptor, MapStateDescriptor
except ModuleNotFoundError as error:
    error.add_note('Install PyFlink with: pip install "akinator-ledger[flink]"')
    raise

__all__ = ["RoutedStreams", "route"]

_MILLISECONDS_BETWEEN_COUNTS = 10_000
# Only the watermark that ends a bounded stream reaches this time.
_END_OF_INPUT = 2**63 - 2
_IN_FORCE = "in force"

_UNMATCHED = OutputTag("unmatched", Types.STRING())
_FIRES = OutputTag("fires", Types.STRING())
_AUDITS = OutputTag("audits", Types.STRING())
_SUSPENSIONS = OutputTag("suspensions", Types.STRING())
_COUNTS = OutputTag("counts", Types.STRING())


class RoutedStreams(NamedTuple):
    """What the operator emits. Each element is one line of JSON.

    :ivar answers: One for each situation, with its `entity`, `at` and `features`.
    :ivar fires: One for each situation that a rule answered, however often it came.
    :ivar audits: Those of the fires that the model is to be asked about too.
    :ivar suspensions: One for each time that a rule stops itself.
    :ivar counts: A rule's totals, within 10 seconds of a fire and when the input ends.
    """

    answers: DataStream
    fires: DataStream
    audits: DataStream
    suspensions: DataStream
    counts: DataStream

    @property
    def reports(self) -> DataStream:
        """All that `playbook collect` takes back to the ledger."""
        return self.audits.union(self.suspensions, self.counts)


def route(
    situations: DataStream,
    playbook: str | Path,
    spec: str | Path,
    *,
    changes: DataStream,
    name: str = "akinator",
) -> RoutedStreams:
    """Answer a stream of situations from an exported playbook, or raise Refusal if it is wrong.

    :param situations: Lines of JSON or dictionaries, as `playbook run` takes them.
    :param playbook: The file to start with. It and the spec are read once, where the job is built.
    :param spec: Its SituationSpec.
    :param changes: Strings, from one ordered source: a whole playbook, a suspension or a resume.
        For a source that reads lines, write the playbook as one line of JSON. A message that does
        not load is logged and set aside.
    :param name: What the operator's state is saved under. Two in one job need different names.
    """
    matcher = _MatchFunction(ExportedPlaybook.from_files(playbook, spec))
    handover_type = Types.TUPLE([Types.STRING(), Types.STRING()])
    with_changes = situations.connect(changes.broadcast(_changes_state()))
    matches = with_changes.process(matcher, handover_type)
    matches.name(f"{name} match").uid(f"{name}-match")

    by_rule = matches.key_by(_rule_of, Types.STRING())
    admitted = by_rule.process(_CapFunction(), Types.STRING())
    admitted.name(f"{name} caps").uid(f"{name}-caps")
    return RoutedStreams(
        answers=admitted.union(matches.get_side_output(_UNMATCHED)),
        fires=admitted.get_side_output(_FIRES),
        audits=admitted.get_side_output(_AUDITS),
        suspensions=admitted.get_side_output(_SUSPENSIONS),
        counts=admitted.get_side_output(_COUNTS),
    )


class _MatchFunction(BroadcastProcessFunction):
    """The first stage. The changes that it has taken are in broadcast state."""

    def __init__(self, export: ExportedPlaybook) -> None:
        self._export = export
        self._stage: MatchStage | None = None

    def process_element(self, line: Line, ctx: Any) -> Iterator[object]:
        for result in self._restored(ctx).take(line):
            if isinstance(result, Handover):
                yield tuple(result)
            else:
                yield _UNMATCHED, result

    def process_broadcast_element(self, message: str, ctx: Any) -> None:
        stage = self._restored(ctx)
        stage.change(message)
        ctx.get_broadcast_state(_changes_state()).put(_IN_FORCE, list(stage.changes))

    def _restored(self, ctx: Any) -> MatchStage:
        # Flink gives no access to broadcast state before the first element.
        if self._stage is None:
            changes = ctx.get_broadcast_state(_changes_state()).get(_IN_FORCE)
            self._stage = MatchStage(self._export, changes or ())
        return self._stage


class _CapFunction(KeyedProcessFunction):
    """The second stage, keyed by rule. A rule's events are in keyed state, and are read once."""

    def open(self, runtime_context: Any) -> None:
        self._kept = runtime_context.get_list_state(ListStateDescriptor("events", Types.STRING()))
        self._stages: dict[str, CapStage] = {}
        self._rules_with_timer: set[str] = set()

    def process_element(self, handover: tuple[str, str], ctx: Any) -> Iterator[object]:
        rule, match = handover
        stage = self._restored(rule)
        answer, events, horizon = stage.take(match)
        if answer:
            yield answer
        for event in events:
            line = as_line(event)
            self._kept.add(line)
            if isinstance(event, FireEvent):
                self._count_soon(rule, ctx.timer_service())
                yield _FIRES, line
            if isinstance(event, AuditEvent):
                yield _AUDITS, line
            if isinstance(event, SuspensionEvent):
                yield _SUSPENSIONS, line
        if horizon:
            self._kept.update(stage.compact(self._kept.get(), horizon))

    def on_timer(self, timestamp: int, ctx: Any) -> Iterator[object]:
        rule = ctx.get_current_key()
        self._rules_with_timer.discard(rule)
        for count in self._restored(rule).memory.counts():
            yield _COUNTS, as_line(count)

    def _restored(self, rule: str) -> CapStage:
        if rule not in self._stages:
            self._stages[rule] = CapStage(self._kept.get())
        return self._stages[rule]

    def _count_soon(self, rule: str, timers: Any) -> None:
        if rule in self._rules_with_timer:
            return
        self._rules_with_timer.add(rule)
        due = timers.current_processing_time() + _MILLISECONDS_BETWEEN_COUNTS
        timers.register_processing_time_timer(due)
        # Flink drops the timers of the wall clock when the input ends.
        timers.register_event_time_timer(_END_OF_INPUT)


def _changes_state() -> MapStateDescriptor:
    return MapStateDescriptor("changes", Types.STRING(), Types.LIST(Types.STRING()))


def _rule_of(handover: tuple[str, str]) -> str:
    return Handover(*handover).rule
