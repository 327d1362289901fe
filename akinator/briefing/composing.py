"""From a selection to a briefing's text, and to the log fields that record exactly what it gave."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from akinator.briefing.fitting import fit
from akinator.briefing.selection import Selection
from akinator.model import ids
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.trials.draws import ALL, Draws, draw


class Briefing(Struct, frozen=True):
    """What a piece of work is told.

    `knowledge` is every id that `text` gives. `omitted` counts what applied but was left out,
    apart from what a trial withheld.
    """

    id: str
    knowledge: list[str]
    omitted: int
    text: str
    warnings: list[str] = []
    notes: list[str] = []


class Composed(NamedTuple):
    """A briefing, with the digest of each record that was chosen for it and the coins tossed."""

    briefing: Briefing
    digests: dict[str, str]
    draws: Draws

    def log_fields(self) -> dict[str, Any]:
        """Return the fields of a start's line that record this briefing."""
        return {
            "knowledge": tuple(self.briefing.knowledge),
            "digests": self.digests,
            "trial": self.draws.trial,
            "data": {"trial": ALL} if self.draws.is_whole else {},
        }


def compose(
    ctx: Context,
    start_id: str,
    head: str,
    selection: Selection,
    budget: int,
    *,
    earlier_starts: Sequence[Entry] | None = None,
    settled: Sequence[Knowledge] = (),
) -> Composed:
    """Fit a selection under a head, and withhold what the trials' coins say.

    :param earlier_starts: The task's starts so far. If None, no coin is tossed.
    :param settled: What the same start was given, or drawn for, earlier.
    """
    # The coins come after the fitting and a freed slot stays empty, so that the two arms of a
    # trial differ in nothing else.
    fitted = fit(selection, budget - len(head), settled)
    chosen = [item.record for item, _ in fitted.printed]
    draws = Draws()
    if earlier_starts is not None:
        lessons = [record for record in chosen if isinstance(record, Knowledge)]
        draws = draw(ctx, lessons, earlier_starts)
    given = [each for each in fitted.printed if each.item.record.id not in draws.withheld]

    text = fitted._replace(printed=given).text
    if not text:
        text = "\nThere is nothing to pass on.\n"
    given_ids = _in_log_order([item.record for item, _ in given], selection)
    briefing = Briefing(start_id, given_ids, fitted.left_out.total(), (head + text).rstrip())
    digests = {record.id: record.digest for record in chosen if record.digest}
    return Composed(briefing, digests, draws)


def _in_log_order(records: Sequence[Rule | Knowledge], selection: Selection) -> list[str]:
    """Return the ids of the rules, then of the knowledge: newest first, and labelled ones last."""
    rule_ids = sorted((rule.id for rule in records if isinstance(rule, Rule)), key=ids.natural)
    lessons = [record for record in records if isinstance(record, Knowledge)]
    lessons.sort(key=lambda lesson: lesson.created, reverse=True)
    lessons.sort(key=lambda lesson: lesson.id in selection.doubts)
    return rule_ids + [lesson.id for lesson in lessons]
