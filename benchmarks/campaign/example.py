"""Write the case files of docs/examples/pumps: `python -m benchmarks.campaign.example`."""

import json

from benchmarks.campaign.arms import HELD_OUT_RUNS, ModelAlone
from benchmarks.campaign.reasoner import Case
from benchmarks.campaign.station import SPEC, Station

_SEED = 1
_FIRST_RUNS = (1, 2, 3)
_LATER_RUNS = (4, 5, 6)
_SITUATION_KEYS = ("entity", "at", "features")


def files() -> dict[str, str]:
    """Return the text of each file, by its name."""
    arm = ModelAlone(Station(slope=True), _SEED, history=[])
    first_cases = _cases(arm, *_FIRST_RUNS)
    later_cases = _cases(arm, *_LATER_RUNS)
    held_out = _cases(arm, HELD_OUT_RUNS[0])
    situations = [{key: case[key] for key in _SITUATION_KEYS} for case in held_out]
    return {
        "cases.jsonl": _as_lines(first_cases),
        "later-cases.jsonl": _as_lines(later_cases),
        "situations.jsonl": _as_lines(situations),
    }


def _cases(arm: ModelAlone, *runs: int) -> list[Case]:
    cases = [dict(case) for number in runs for case in arm.run(number).cases]
    # The example then works with whatever digest its reader sets up.
    for case in cases:
        del case["kind_digest"]
    return cases


def _as_lines(cases: list[Case]) -> str:
    return "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)


if __name__ == "__main__":
    for name, text in files().items():
        SPEC.with_name(name).write_text(text, encoding="utf-8", newline="\n")
