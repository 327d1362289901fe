"""eval run and eval faults."""

import os
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, TypeVar, cast

import typer

from akinator.cli.output import echo, echo_json, echo_table, note, paint
from akinator.cli.parsing import Json
from akinator.cli.session import ledger
from akinator.model.choices import EvaluationContext
from akinator.model.results import clipped, counted
from akinator.store.named_files import ledger_beside

if TYPE_CHECKING:
    from akinator.evaluation.receipt import Arm, Comparison, Receipt

T = TypeVar("T")
_SHOWN = 3


def run(
    ctx: typer.Context,
    dataset: Annotated[
        str,
        typer.Argument(
            metavar="DATASET",
            help="A JSON file of cases. The ledger beside it is the default root.",
        ),
    ],
    candidate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=COMMAND...",
            help="`rules`, `fake`, or a command that reads and writes JSON.",
        ),
    ] = None,
    context: Annotated[
        str,
        typer.Option(
            metavar="CHOICE", help="Whether the briefing is added: none, briefing or both."
        ),
    ] = "both",
    budget: Annotated[
        list[str] | None,
        typer.Option(
            metavar="K=N...",
            help="Limits for each case: seconds=30 output=65536 calls=3 briefing=8000.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Passed to every candidate.")] = 0,
    manifest: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE...", help="A JSON file that says what a candidate is."),
    ] = None,
    output: Annotated[str, typer.Option(metavar="FILE", help="A new file for the receipt.")] = "",
    as_json: Json = False,
) -> None:
    """Compare candidates on the same cases, with and without the ledger's briefing.

    Example: `akinator eval run cases.json --candidate rules --candidate mine="python mine.py" --output receipt.json`
    """
    is_named = ctx.obj.options.get("--root") or os.environ.get("AKINATOR_ROOT")
    if not is_named and (beside := ledger_beside(dataset)):
        ctx.obj.options["--root"] = beside
        note(
            "The dataset has a ledger of its own beside it, which this run uses. --root names another."
        )
    usual = signal.signal(
        signal.SIGTERM, signal.default_int_handler
    )  # so that a cancelled job ends its candidate too
    ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, usual))
    receipt = ledger(ctx).evaluate(
        dataset,
        candidate or (),
        context=cast(EvaluationContext, context.strip().lower()),
        budget=budget or (),
        seed=seed,
        manifests=manifest or (),
        output=output,
        progress=_progress,
    )
    if as_json:
        echo_json(receipt)
    else:
        echo(paint(f"{receipt.dataset}, on the ledger in {ledger(ctx).root}", "bold"), "")
        _summary(receipt)
    if output or not as_json:
        note(
            f"The receipt is in {output}."
            if output
            else "For every case and figure, add --output FILE or --json."
        )


def faults(ctx: typer.Context, as_json: Json = False) -> None:
    """Inject faults into the real router, store and replay, in temporary storage. Exits 1 if a row fails.

    Example: `akinator eval faults`
    """
    rows = ledger(ctx).faults()
    tally = Counter(row.status for row in rows)
    if as_json:
        echo_json(rows)
    else:
        cells = []
        for row in rows:
            wanted = (
                f" (expected: {row.expected})" if row.status == "failed" and row.expected else ""
            )
            status = paint(
                row.status,
                "red" if row.status == "failed" else "green" if row.expected else "yellow",
            )
            cells.append(
                [row.capability, row.fault, status, f"{row.mode} {row.part}", row.observed + wanted]
            )
        echo_table(["capability", "fault", "status", "part", "observed"], cells)
        echo(
            "",
            f"{tally['measured']} measured, {tally['failed']} failed, {tally['unmeasured']} unmeasured.",
        )
    if tally["failed"]:
        raise typer.Exit(1)


def _progress(name: str, cases: Sequence[T]) -> Iterable[T]:
    if not sys.stderr.isatty():
        note(f"Running {name} on {counted(len(cases), 'case')}.")
        return cases
    from rich.console import Console
    from rich.progress import track

    return track(
        cases, name, console=Console(stderr=True, emoji=False), transient=True, refresh_per_second=2
    )


def _summary(receipt: "Receipt") -> None:
    arms = receipt.candidates
    header = [
        "candidate",
        "passed",
        "rate",
        "proposed",
        "validated",
        "unsafe",
        "effects",
        "no usable reply",
    ]
    echo_table(header, map(_rates, arms))
    if receipt.comparisons:
        echo("")
        echo_table(
            ["candidate", "against", "wins", "regressions", "paired p"],
            map(_pair, receipt.comparisons),
        )
    alike: dict[tuple[str, ...], list[str]] = {}
    for arm in arms:
        missed = (
            f"{it.case}: {miss.check}: {miss.detail}" for it in arm.cases for miss in it.misses[:1]
        )
        if not arm.label and (lines := tuple(missed)):
            alike.setdefault(lines, []).append(arm.name)
    for lines, names in alike.items():
        echo(
            "", paint(f"{' and '.join(names)} did not pass {counted(len(lines), 'case')}:", "bold")
        )
        echo(*(f"  {clipped(line, 200)}" for line in lines[:_SHOWN]))
        if lines[_SHOWN:]:
            echo(paint(f"  and {len(lines) - _SHOWN} more", "dim"))
    if remarks := list(dict.fromkeys(filter(None, map(_remark, arms)))):
        echo("", *(paint(f"{it.rstrip('.')}.", "yellow") for it in remarks))


def _rates(arm: "Arm") -> list[str]:
    if not (arm.writes and arm.statuses):
        return [arm.name, paint("unmeasured", "yellow"), *"------"]
    writes = (arm.writes.proposed, arm.writes.validated, arm.writes.unsafe, arm.writes.effects)
    troubles = ", ".join(
        f"{n} {status}" for status, n in arm.statuses.items() if status not in ("passed", "failed")
    )
    return [
        arm.name,
        f"{arm.passed}/{arm.total}",
        f"{arm.rate:.0%}",
        *map(str, writes),
        troubles or "0",
    ]


def _pair(pair: "Comparison") -> list[str]:
    if pair.wins is None or pair.regressions is None:
        return [pair.second, pair.first, "-", "-", paint("unmeasured", "yellow")]
    return [
        pair.second,
        pair.first,
        str(len(pair.wins)),
        str(len(pair.regressions)),
        f"{pair.p:.2g}",
    ]


def _remark(arm: "Arm") -> str | None:
    if arm.reason:
        return f"{arm.candidate} is unmeasured: {arm.reason}"
    if arm.manifest.artifact and not arm.model.attributed:
        return f"The figures of {arm.candidate} do not count as its model's: {arm.model.reason}"
    return arm.label
