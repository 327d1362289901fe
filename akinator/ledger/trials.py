"""The methods of `Ledger` for trials and effects."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.results import Recorded


class TrialMethods(LedgerBase):
    """Trials and effects."""

    def trial(self, records: str | Sequence[str]) -> Recorded:
        """Measure lessons by withholding each from half of the starts, on a fair coin.

        :param records: Ids of the lessons, or `all` to toss one coin for all of a briefing's
            lessons.
        """
        from akinator.trials import trials

        return self._write(trials.begin, as_list(records))

    def stop_trial(self, records: str | Sequence[str]) -> Recorded:
        """End trials. What they measured stays.

        :param records: Ids of the lessons. `all` ends the trial of the whole or, if none runs,
            every other trial.
        """
        from akinator.trials import trials

        return self._write(trials.stop, as_list(records))

    def effect(self, record: str = "") -> list[akinator.Effect]:
        """Return each lesson's effect: first those that harm, then those that help.

        :param record: Only this lesson, or `all` for the trial of the whole.
        """
        from akinator.trials import effect

        return self._read(effect.effect, record)

    def compare(self, run_a: str, run_b: str) -> akinator.Comparison:
        """Pair two runs by work. Wins and regressions are those of the later run.

        :param run_a: The name of the earlier run.
        :param run_b: The name of the later run.
        """
        from akinator.trials import comparison

        return self._read(comparison.compare, run_a, run_b)
