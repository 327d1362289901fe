"""The commands `eval run` and `eval faults`."""

import signal
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from akinator.cli.exits import ExitCode
from akinator.cli.output import echo, echo_json, note
from akinator.cli.parsing import Json, choice_option
from akinator.cli.session import ledger, session_of
from akinator.cli.styles import Printable, Style, paint
from akinator.cli.tables import echo_table
from akinator.ledger.evaluation import root_for_dataset
from akinator.model.choices import EvaluationContext
from akinator.model.results import clipped, counted
from akinator.store.refresh import Progress

if TYPE_CHECKING:
    from akinator import ArmComparison, EvaluationArm, EvaluationReceipt, FaultInjectionRow

_ARM_COLUMNS = (
    "candidate",
    "passed",
    "rate",
    "proposed",
    "validated",
    "unsafe",
    "effects",
    "no usable reply",
)
_COMPARISON_COLUMNS = ("candidate", "against", "wins", "regressions", "paired p")
_FAULT_COLUMNS = ("capability", "fault", "status", "part", "observed")
_STATUS_STYLES: dict[str, Style] = {"measured": "green", "failed": "red", "unmeasured": "yellow"}
_PLAYBOOK_SOURCES = {
    "own": "This ran on a copy of the ledger's playbook.",
    "sample": "The ledger has no playbook, so this ran on a sample.",
}
_SHORT_COMMIT = 12
_SHOWN_MISSES = 3
_MISS_CHARACTERS = 200


def run(
    ctx: typer.Context,
    dataset: Annotated[
        str,
        typer.Argument(
            metavar="DATASET",
            help="A JSON file of cases. The ledger beside it is the default root.",
        ),
    ],
    candidates: Annotated[
        list[str] | None,
        typer.Option(
            "--candidate",
            metavar="NAME=COMMAND...",
            help="`rules`, `fake`, or a command that reads and writes JSON.",
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Compare the ledger as it is with that of this commit."),
    ] = None,
    scorers: Annotated[
        list[str] | None,
        typer.Option(
            "--scorer",
            metavar="NAME=COMMAND...",
            help="A command that judges the answers of the cases which name it.",
        ),
    ] = None,
    context: Annotated[
        EvaluationContext | None,
        choice_option(
            "--context",
            "Whether the briefing is added: none, briefing or both. "
            "The default is both, or briefing with --against.",
            "CHOICE",
        ),
    ] = None,
    budget: Annotated[
        list[str] | None,
        typer.Option(
            metavar="K=N...",
            help="Limits for each case: seconds=30 output=65536 calls=3 briefing=8000.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Passed to every candidate.")] = 0,
    manifests: Annotated[
        list[str] | None,
        typer.Option(
            "--manifest", metavar="NAME=FILE...", help="A JSON file that says what a candidate is."
        ),
    ] = None,
    output: Annotated[str, typer.Option(metavar="FILE", help="A new file for the receipt.")] = "",
    as_json: Json = False,
) -> None:
    """Compare candidates on the same cases, with and without the briefing, or on two ledgers.

    The candidate `rules` is the playbook, and `fake` is a guesser that picks the choice which its
    briefing mentions. A command runs with no shell, in a copy of the ledger that AKINATOR_ROOT
    names. Its arguments that name files are made absolute. The exit code is 0 however many cases
    fail.

    Example: `akinator eval run cases.json --candidate mine="python mine.py" --against main`
    """
    _use_ledger_beside(ctx, dataset)
    _treat_termination_as_interrupt(ctx)
    receipt = ledger(ctx).evaluate(
        dataset,
        candidates or (),
        against=against,
        scorers=scorers or (),
        context=context,
        budget=budget or (),
        seed=seed,
        manifests=manifests or (),
        output=output,
        progress=_progress(ctx),
    )
    if as_json:
        echo_json(receipt)
    else:
        echo(paint(f"{receipt.dataset}, on the ledger in {ledger(ctx).root}", "bold"), "")
        _echo_summary(receipt)
    if output:
        note(f"The receipt is in {output}.")
    elif not as_json:
        note("For every case and figure, add --output FILE or --json.")


def faults(
    ctx: typer.Context,
    candidate: Annotated[
        str | None,
        typer.Option(metavar="NAME=COMMAND", help="Your model, in place of the simulated one."),
    ] = None,
    budget: Annotated[
        list[str] | None,
        typer.Option(
            metavar="K=N...", help="Limits for each of its calls: seconds=30 output=65536."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Inject faults into a copy of your playbook, or into a sample if there is none.

    Exits 1 if a row fails.

    Each active rule is tried on a situation that it answers, from the last 500 cases or else from
    seeded draws. A rule for which none is found is unmeasured. Your candidate must give a usable
    reply, which is not judged for being right. For "model unreachable" one of its calls is cut off,
    and for "model saturated" four are made at once.

    Example: `akinator eval faults --candidate mine="python mine.py"`
    """
    _treat_termination_as_interrupt(ctx)
    rows = ledger(ctx).faults(candidate, budget=budget or (), progress=session_of(ctx).progress)
    counts: Counter[str] = Counter(row.status for row in rows)
    if as_json:
        echo_json(rows)
    else:
        echo_table(_FAULT_COLUMNS, map(_fault_cells, rows))
        totals = ", ".join(f"{counts[status]} {status}" for status in _STATUS_STYLES)
        echo("", _PLAYBOOK_SOURCES[rows[0].playbook], f"{totals}.")
    if counts["failed"]:
        raise typer.Exit(ExitCode.FINDINGS)


def _use_ledger_beside(ctx: typer.Context, dataset: str) -> None:
    """Make the dataset's own ledger the command's, unless the command line names one."""
    session = session_of(ctx)
    if session.root:
        return
    if root := root_for_dataset(dataset):
        session.root = str(root)
        note(
            "The dataset has a ledger of its own beside it, which this run uses. "
            "--root names another."
        )


def _treat_termination_as_interrupt(ctx: typer.Context) -> None:
    """Let SIGTERM unwind as Ctrl-C does, so that a cancelled job ends its candidate too."""
    usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, usual_handler))


def _progress(ctx: typer.Context) -> Progress:
    """Return what shows that an arm is running: a bar on a terminal, and one line in a log."""
    return session_of(ctx).progress or _log_arm


def _log_arm(arm_name: str, cases: Sequence[object]) -> Iterable[object]:
    note(f"Running {arm_name} on {counted(len(cases), 'case')}.")
    return cases


def _echo_summary(receipt: "EvaluationReceipt") -> None:
    echo_table(_ARM_COLUMNS, map(_arm_cells, receipt.candidates))
    if receipt.comparisons:
        echo("")
        echo_table(_COMPARISON_COLUMNS, map(_comparison_cells, receipt.comparisons))
    _echo_basis(receipt)
    _echo_misses(receipt.candidates)
    _echo_cautions(receipt.candidates)


def _echo_basis(receipt: "EvaluationReceipt") -> None:
    """Print what the ledgers' comparison rests on, and the cases that it turned on."""
    lines = []
    if earlier := receipt.against:
        lines.append(f"{earlier.ref} is commit {earlier.commit[:_SHORT_COMMIT]}.")
        if earlier.changed_briefings is not None:
            cases = counted(receipt.candidates[0].total, "case")
            lines.append(f"The briefing differs in {len(earlier.changed_briefings)} of {cases}.")
    if receipt.patterns:
        lines.append(
            f"Every answer is judged by today's patterns of {', '.join(receipt.patterns)}."
        )
    earlier_arms = {arm.name for arm in receipt.candidates if arm.ref}
    for pair in receipt.comparisons:
        if pair.first in earlier_arms and pair.regressions:
            regressions = clipped(", ".join(pair.regressions), _MISS_CHARACTERS)
            lines.append(f"Passed by {pair.first} and no longer by {pair.second}: {regressions}")
    if lines:
        echo("", *lines)


def _arm_cells(arm: "EvaluationArm") -> list[Printable]:
    if arm.writes is None or arm.statuses is None:
        cells: list[Printable] = [arm.name, paint("unmeasured", "yellow")]
        return cells + ["-"] * (len(_ARM_COLUMNS) - len(cells))
    troubles = [
        f"{count} {status}"
        for status, count in arm.statuses.items()
        if status not in ("passed", "failed")
    ]
    return [
        arm.name,
        f"{arm.passed}/{arm.total}",
        f"{arm.rate:.0%}",
        str(arm.writes.proposed),
        str(arm.writes.validated),
        str(arm.writes.unsafe),
        str(arm.writes.effects),
        ", ".join(troubles) or "0",
    ]


def _comparison_cells(pair: "ArmComparison") -> list[Printable]:
    names = [pair.second, pair.first]
    if pair.wins is None or pair.regressions is None:
        return [*names, "-", "-", paint("unmeasured", "yellow")]
    return [*names, str(len(pair.wins)), str(len(pair.regressions)), f"{pair.p:.2g}"]


def _echo_misses(arms: Sequence["EvaluationArm"]) -> None:
    """Print the first few cases that each arm did not pass. Arms that missed alike share a list."""
    names_by_misses: dict[tuple[str, ...], list[str]] = {}
    for arm in arms:
        misses = tuple(_first_misses(arm))
        # An arm with a label only guesses, so its misses would teach nothing.
        if misses and not arm.label:
            names_by_misses.setdefault(misses, []).append(arm.name)

    for misses, names in names_by_misses.items():
        heading = f"{' and '.join(names)} did not pass {counted(len(misses), 'case')}:"
        echo("", paint(heading, "bold"))
        for miss in misses[:_SHOWN_MISSES]:
            echo(f"  {clipped(miss, _MISS_CHARACTERS)}")
        if len(misses) > _SHOWN_MISSES:
            echo(paint(f"  and {len(misses) - _SHOWN_MISSES} more", "dim"))


def _first_misses(arm: "EvaluationArm") -> Iterable[str]:
    for attempt in arm.cases:
        if attempt.misses:
            first = attempt.misses[0]
            yield f"{attempt.case}: {first.check}: {first.detail}"


def _echo_cautions(arms: Sequence["EvaluationArm"]) -> None:
    """Print what a reader must know to trust the table, once for each candidate."""
    cautions = []
    for arm in arms:
        caution = _caution(arm)
        if caution and caution not in cautions:
            cautions.append(caution)
    if cautions:
        echo("")
    for caution in cautions:
        echo(paint(f"{caution.rstrip('.')}.", "yellow"))


def _caution(arm: "EvaluationArm") -> str | None:
    if arm.reason:
        return f"{arm.candidate} is unmeasured: {arm.reason}"
    if arm.manifest.artifact and not arm.model.attributed:
        return f"The figures of {arm.candidate} do not count as its model's: {arm.model.reason}"
    return arm.label


def _fault_cells(row: "FaultInjectionRow") -> list[Printable]:
    observed = row.observed
    if row.status == "failed" and row.expected:
        observed += f" (expected: {row.expected})"
    status = paint(row.status, _STATUS_STYLES[row.status])
    return [row.capability, row.fault, status, f"{row.mode} {row.part}", observed]
