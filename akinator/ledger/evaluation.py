"""The methods of `Ledger` for evaluation."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.choices import EvaluationContext
from akinator.store.refresh import Progress


class EvaluationMethods(LedgerBase):
    """Evaluation."""

    def evaluate(
        self,
        dataset: str | Path,
        candidates: str | Sequence[str],
        *,
        against: str | None = None,
        scorers: str | Sequence[str] = (),
        context: EvaluationContext | None = None,
        budget: str | Sequence[str] = (),
        seed: int = 0,
        manifests: str | Sequence[str] = (),
        output: str | Path | None = None,
        progress: Progress | None = None,
    ) -> akinator.EvaluationReceipt:
        """Compare candidates on the same cases. The ledger is not changed.

        :param dataset: A JSON file of cases.
        :param candidates: Each is `rules`, `fake`, or `NAME=COMMAND` for a program that reads and
            writes JSON.
        :param against: A git ref. Each candidate also runs on the ledger at that commit, and the
            two runs are compared.
        :param scorers: Each is `NAME=COMMAND`, for a program that judges the answers of the cases
            which name it.
        :param context: Whether the cases are put without the briefing, with it, or both ways. The
            default is `both`, or `briefing` with `against`.
        :param budget: Limits for each case, such as `seconds=30`.
        :param seed: A number that is passed to every candidate.
        :param manifests: Each is `NAME=FILE`, for a JSON file that says what a candidate is.
        :param output: A new file for the receipt.
        :param progress: Wraps the steps of the run, as for `Ledger`.
        """
        from akinator.evaluation import runs

        return self._read(
            runs.evaluate,
            dataset,
            as_list(candidates),
            against=against,
            scorers=as_list(scorers),
            context=context,
            budget=as_list(budget),
            seed=seed,
            manifests=as_list(manifests),
            output=output,
            progress=progress,
        )

    def faults(
        self,
        candidate: str | None = None,
        *,
        budget: str | Sequence[str] = (),
        progress: Progress | None = None,
    ) -> list[akinator.FaultInjectionRow]:
        """Inject each fault into a copy of the playbook, or into a sample if there is none.

        The ledger is not changed.

        :param candidate: `NAME=COMMAND` for the model that is given what no rule answers. Without
            one, the model is simulated.
        :param budget: Limits for each of its calls, such as `seconds=30`.
        :param progress: Wraps the steps of the run, as for `Ledger`.
        """
        from akinator.evaluation import faults

        return self._read(
            faults.inject_faults, candidate, budget=as_list(budget), progress=progress
        )


def root_for_dataset(dataset: str | Path) -> Path | None:
    """Return the root to open for a dataset that brings a ledger of its own, or None.

    This is no method, since it is asked before any ledger is open.
    """
    from akinator.evaluation.dataset import root_for

    return root_for(dataset)
