"""A whole run: check every input, then put each case to each candidate, with and without the briefing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from importlib.metadata import version
from pathlib import Path

import msgspec

from akinator.briefing.briefing import preview
from akinator.evaluation import scratch
from akinator.evaluation.attempts import assess, converse, hash_of, request_for
from akinator.evaluation.builtins import Fake, Rules
from akinator.evaluation.candidates import Candidate, Command, Manifest, by_name, read_manifest
from akinator.evaluation.cases import Case
from akinator.evaluation.dataset import MAX_BYTES, read_dataset
from akinator.evaluation.protocol import Request, read_budget
from akinator.evaluation.receipt import Arm, Receipt, arm_of, comparisons
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.location import Place
from akinator.store.named_files import new_file, read_text

Progress = Callable[[str, Sequence[Case]], Iterable[Case]]
CONTEXTS = {"none": (False,), "briefing": (True,), "both": (False, True)}
_UNDATED = "2000-01-01T00:00:00.000Z"


def evaluate(
    ctx: Context,
    dataset: str | Path,
    candidates: Sequence[str],
    *,
    context: str = "both",
    budget: Sequence[str] = (),
    seed: int = 0,
    manifests: Sequence[str] = (),
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> Receipt:
    """Candidates, budget and manifests are spelled as on the command line. Only `output` is ever written."""
    if context not in CONTEXTS:
        raise Refusal(f"there is no context {context!r}", "Use none, briefing or both.")
    limits, data = (
        read_budget(budget),
        read_dataset(read_text(dataset, limit=MAX_BYTES), str(dataset)),
    )
    now = data.now if data.now and not ctx.fixed_time else stamp(ctx.now())
    with (
        scratch.scratch() as storage,
        new_file(output) if output else nullcontext(bytearray()) as saved,
    ):
        snapshot = storage.snapshot(ctx, without=dataset)
        entrants = list(_entrants(candidates, manifests, snapshot))
        plain = {
            case.id: request_for(case, data.now or _UNDATED, limits, seed) for case in data.cases
        }
        briefed = (
            plain
            if context == "none"
            else _briefed(data.cases, plain, Context(snapshot, now=now), str(dataset))
        )
        ledger_hash = hash_of(scratch.content_of(snapshot))
        who = [(it.name, it.identity, None if it.is_built_in else it.manifest) for it in entrants]
        input_hash = hash_of(data, ledger_hash, briefed, who, limits, seed, context)
        bench = _Bench(data.cases, storage, snapshot, progress or (lambda _, cases: cases))
        arms = [
            bench.run(
                entrant,
                briefed if briefing else plain,
                briefing,
                is_second=briefing and context == "both",
            )
            for entrant in entrants
            for briefing in CONTEXTS[context]
        ]
        receipt = Receipt(
            input_hash=input_hash,
            dataset=data.name or Path(dataset).name,
            ledger_hash=ledger_hash,
            context=context,
            budget=limits,
            seed=seed,
            now=now,
            akinator=version("akinator-ledger"),
            candidates=arms,
            comparisons=comparisons(arms),
        )
        saved += msgspec.json.format(msgspec.json.encode(receipt)) + b"\n"
    return receipt


def _entrants(
    settings: Sequence[str], manifests: Sequence[str], snapshot: Place
) -> Iterator[Candidate]:
    commands, files = by_name(settings, "--candidate"), by_name(manifests, "--manifest")
    if not commands:
        raise Refusal(
            "there is no candidate",
            "Add --candidate rules, --candidate fake or --candidate NAME=COMMAND.",
        )
    for name, file in files.items():
        if commands.get(name) is None or not file:
            raise Refusal(
                f"--manifest {name} does not pair a command with a file",
                "Give --manifest NAME=FILE.",
            )
    for name, line in commands.items():
        if (name in ("rules", "fake")) != (line is None):
            cause = (
                f"{name} is not a built-in candidate"
                if line is None
                else f"{name} is a built-in candidate's name"
            )
            raise Refusal(cause, "Use rules, fake, or NAME=COMMAND with a name of your own.")
        if line is None:
            yield Rules(snapshot) if name == "rules" else Fake()
        else:
            yield Command(
                name, line, read_manifest(file) if (file := files.get(name)) else Manifest()
            )


def _briefed(
    cases: Sequence[Case], plain: dict[str, Request], copy: Context, file: str
) -> dict[str, Request]:
    """The same requests with the briefing added. It is chosen from the view alone, and no trial withholds from it."""
    requests = {}
    with closing(copy.index):
        for case in cases:
            view, request = case.view, plain[case.id]
            work, size = clipped(view.task, 60), request["budget"].briefing
            try:
                briefing = preview(
                    copy,
                    work,
                    about=view.task,
                    paths=view.paths,
                    category=view.category,
                    env=view.env,
                    budget=size,
                )
            except Refusal as refusal:
                raise Refusal(
                    f"case {case.id}: {refusal.cause}", refusal.remedy, file=file
                ) from None
            requests[case.id] = request | {"briefing": briefing.text}
    return requests


class _Bench:
    def __init__(
        self, cases: Sequence[Case], storage: scratch.Scratch, snapshot: Place, progress: Progress
    ) -> None:
        self._cases = cases
        self._storage = storage
        self._snapshot = snapshot
        self._copies = scratch.Copies(storage, snapshot)
        self._progress = progress

    def run(
        self, candidate: Candidate, requests: dict[str, Request], briefing: bool, *, is_second: bool
    ) -> Arm:
        name = f"{candidate.name}+briefing" if is_second else candidate.name
        attempts, calls = [], []
        for case in () if candidate.missing else self._progress(name, self._cases):
            # A built-in only reads the snapshot, so it needs no copy of its own.
            with (
                nullcontext(self._snapshot.root)
                if candidate.is_built_in
                else self._copies.lend() as folder
            ):
                made, asked = converse(candidate, case, requests[case.id], folder)
            attempts.append(assess(case, requests[case.id], made, asked, self._storage))
            calls += made
        return arm_of(
            name,
            candidate,
            attempts,
            calls,
            total=len(self._cases),
            briefing=briefing,
            cold=not is_second,
        )
