"""The checks of an answer that need more than the dataset: a rule's patterns, and a command.

A case gives only a scorer's name. The command behind that name comes from the caller alone.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from akinator.evaluation.cases import Case, Value, about_case
from akinator.evaluation.commands import NOT_FOUND, describe_exit, locate_command, split_command
from akinator.evaluation.forbidding import PatternCheck, pattern_checks
from akinator.evaluation.oracle import OracleMiss
from akinator.evaluation.processes import run_bounded
from akinator.evaluation.protocol import Allowance
from akinator.evaluation.roster import by_name
from akinator.formats.secrets import redact
from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden
from akinator.store.context import Context

_MAX_OUTPUT_BYTES = 16 * 2**20


class ScorerCommand:
    """A program that reads a case and its answer as JSON, and exits 0 if the answer passes."""

    def __init__(self, name: str, command_line: str, seconds: float) -> None:
        self._name = name
        self._allowance = Allowance(seconds, _MAX_OUTPUT_BYTES)
        self._command = locate_command(split_command(name, command_line))
        if self._command.why_missing:
            raise self._cannot_run(self._command.why_missing)
        self.identity = [name, *self._command.identity]

    def complaints(self, case: Case, answer: Value) -> Iterator[str]:
        """Yield why the answer does not pass. The program is not told which arm gave it."""
        view = case.view
        question = {"case": case.id, "task": view.task, "data": view.data, "paths": view.paths}
        stdin = msgspec.json.encode(question | {"answer": answer}) + b"\n"
        try:
            process = run_bounded(
                self._command.words,
                stdin,
                folder=Path.cwd(),
                env=os.environ,
                allowance=self._allowance,
            )
        except OSError as error:
            raise self._cannot_run(str(error.strerror)) from None
        last_words = process.stderr_tail.strip() or process.stdout.decode(errors="replace")
        # A scorer that is not there would otherwise pass for a candidate that is always wrong.
        if process.exit_code == NOT_FOUND:
            raise self._cannot_run(describe_exit(process.exit_code, last_words))
        if process.exceeded:
            yield f"{self._name} was ended at its limit of {process.exceeded}"
        elif process.exit_code:
            yield f"{self._name}: {describe_exit(process.exit_code, last_words)}"

    def _cannot_run(self, why: str) -> Refusal:
        cause = f"the scorer {self._name} cannot run: {why}"
        return Refusal(cause, "Correct its command.", parameters=("scorers",))


class Scorers:
    """All such checks of one run. What cannot work is refused before any candidate is called."""

    def __init__(
        self,
        ctx: Context,
        cases: Sequence[Case],
        settings: Sequence[str],
        *,
        seconds: float,
        file: str,
    ) -> None:
        """Prepare each case's checks.

        :param settings: Each is `NAME=COMMAND`.
        :param seconds: How long a command may take over one answer.
        :param file: The dataset's file, which a refusal names.
        """
        self._commands = {
            name: ScorerCommand(name, command_line or "", seconds)
            for name, command_line in by_name(settings, "scorers").items()
        }
        self._checks: dict[str, list[PatternCheck]] = {}
        for case in cases:
            with about_case(case, file):
                self._require_given(case.oracle.scorer)
                self._checks[case.id] = pattern_checks(ctx, case)
        if unused := self._commands.keys() - {case.oracle.scorer for case in cases}:
            name = min(unused)
            remedy = f'Add "scorer": "{name}" to the oracle of each case that it is to score.'
            raise Refusal(f"no case names the scorer {name}", remedy, file=file)

    @property
    def patterns(self) -> dict[str, tuple[Forbidden, ...]]:
        """The patterns that answers are judged by, under the id of their rule."""
        rules = (check.rule for checks in self._checks.values() for check in checks)
        return {rule.id: rule.forbid for rule in rules}

    @property
    def identity(self) -> list[list[str]]:
        """What a rerun's commands must share with these for the input hash to match."""
        return [command.identity for command in self._commands.values()]

    def misses(self, case: Case, answer: Value | None) -> Iterator[OracleMiss]:
        """Yield each reason that an answer does not pass."""
        checks = self._checks[case.id]
        text = "" if answer is None else str(answer)
        if checks and not text.strip():
            # Saying nothing breaks no rule, and must not count as following one.
            yield OracleMiss("forbid", "there is no answer to judge")
        for check in checks:
            yield from (OracleMiss("forbid", redact(why)) for why in check.complaints(text))
        if not case.oracle.scorer:
            return
        if answer is None:
            yield OracleMiss("scorer", "there is no answer to judge")
            return
        for why in self._commands[case.oracle.scorer].complaints(case, answer):
            yield OracleMiss("scorer", why)

    def _require_given(self, name: str) -> None:
        if name and name not in self._commands:
            raise Refusal(
                f"it names the scorer {name}, and the run was given no command of that name",
                "Give one as NAME=COMMAND. A dataset cannot hold a command.",
                parameters=("scorers",),
            )
