"""The methods of `Ledger` for decisions, acts, problems and outcomes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.choices import (
    OutcomeResult,
    ProblemStatus,
)
from akinator.model.results import Recorded


class DecisionMethods(LedgerBase):
    """Decisions, acts, problems and outcomes."""

    def decide(
        self,
        text: str,
        *,
        on: str | Sequence[str] = (),
        refs: str | Sequence[str] = (),
        cls: str = "general",
        approved_by: str = "",
        why: str = "",
    ) -> Recorded:
        """Record a decision.

        :param text: What was decided.
        :param on: Ids of the records that it rests on. A `FILE:LINE` is adopted first.
        :param refs: Ids of the records that it is about.
        :param cls: Its class, which `akinator.toml` may guard.
        :param approved_by: The owner's standing rule that grants a guarded class.
        :param why: The reason, for the log.
        """
        from akinator.decisions import decisions

        return self._write(
            decisions.decide,
            text,
            on=as_list(on),
            refs=as_list(refs),
            cls=cls,
            approved_by=approved_by,
            why=why,
        )

    def act(self, text: str, *, decision: str = "", refs: str | Sequence[str] = ()) -> Recorded:
        """Record something that was done.

        :param text: What was done.
        :param decision: The decision that it carries out. The act may be about only what that
            decision is about.
        :param refs: Ids of the records that it is about.
        """
        from akinator.decisions import decisions

        return self._write(decisions.act, text, decision=decision, refs=as_list(refs))

    def correct(self, record: str, *, why: str) -> Recorded:
        """Withdraw a log record. It stays in the log, marked as corrected.

        :param record: The record that was wrong. One that was removed from the log may still be
            named while git has it.
        :param why: The reason, for the log.
        """
        from akinator.decisions import decisions

        return self._write(decisions.correct, record, why=why)

    def observe(self, text: str, *, key: str = "", refs: str | Sequence[str] = ()) -> Recorded:
        """Record something that was seen.

        :param text: What was seen.
        :param key: A name shared by observations of one thing, which can become a recurring signal.
        :param refs: Ids of the records that it is about.
        """
        from akinator.decisions import observations

        return self._write(observations.observe, text, key=key, refs=as_list(refs))

    def outcome(
        self,
        records: str | Sequence[str],
        *,
        result: OutcomeResult,
        note: str = "",
        cost: Mapping[str, float | str] = {},
    ) -> Recorded:
        """Record how something turned out.

        :param records: The starts, acts, decisions or problems. A work's name stands for its latest
            start.
        :param result: Only `confirmed` means fixed and verified.
        :param note: What happened.
        :param cost: What it cost, such as `{"tokens": 900}`.
        """
        from akinator.decisions import observations

        return self._write(
            observations.outcome, as_list(records), result=result, note=note, cost=cost
        )

    def outcome_of_command(
        self,
        records: str | Sequence[str],
        command: str | Sequence[str],
        *,
        note: str = "",
        cost: Mapping[str, float | str] = {},
    ) -> akinator.Verdict:
        """Run a command, pass its output on, and record the outcome that its exit code decides.

        A command that is interrupted gives `unknown`.

        :param records: The records to judge, as for `outcome`.
        :param command: The program and its arguments. No shell reads them.
        :param note: What happened.
        :param cost: What it cost, such as `{"tokens": 900}`.
        """
        from akinator.decisions import command_outcomes, command_runner

        words: Sequence[str] = as_list(command)
        targets = self._read(command_outcomes.subjects_of, as_list(records), note, cost)
        # It runs between two operations, so it holds no lock and a broken index never repeats it.
        finished = command_runner.run(words)
        return self._write(command_outcomes.record, targets, words, finished, note, cost)

    def problems(self, *, status: ProblemStatus | None = None) -> list[akinator.Entry]:
        """List the problems that were not corrected, oldest first.

        :param status: Only the problems with this status.
        """
        from akinator.decisions import problems

        return self._read(problems.problems, status=status or "")

    def add_problem(
        self,
        title: str,
        *,
        keys: str | Sequence[str] = (),
        refs: str | Sequence[str] = (),
        severity: str = "",
    ) -> Recorded:
        """Open a problem.

        :param title: The problem in one line.
        :param keys: The keys of the observations that it explains.
        :param refs: Ids of the records that it is about.
        :param severity: How bad it is, on your own scale.
        """
        from akinator.decisions import problems

        return self._write(
            problems.add, title, keys=as_list(keys), refs=as_list(refs), severity=severity
        )

    def set_problem(self, problem: str, *, status: ProblemStatus) -> Recorded:
        """Change a problem's status.

        :param problem: The problem's id.
        :param status: The new status.
        """
        from akinator.decisions import problems

        return self._write(problems.set_status, problem, status=status)

    def resolve_problem(
        self, problem: str, *, fix: str, confirmed: bool = False, lesson: str = ""
    ) -> Recorded:
        """Record a problem's fix, outcome and status at once, and return the decision's id.

        :param problem: The problem's id.
        :param fix: What fixed it. This becomes the decision.
        :param confirmed: Whether the fix was verified.
        :param lesson: What it taught, which is added as a candidate lesson.
        """
        from akinator.decisions import resolution

        return self._write(resolution.resolve, problem, fix=fix, confirmed=confirmed, lesson=lesson)
