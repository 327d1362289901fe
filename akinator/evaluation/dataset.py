"""Reading a dataset. What is wrong with it is refused before anything runs."""

import json
import os
import re
from pathlib import Path
from typing import Any

import msgspec

from akinator.evaluation.cases import Case, Dataset
from akinator.evaluation.consistency import inconsistencies
from akinator.formats.complaints import complaint
from akinator.formats.strict_json import read_json
from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp
from akinator.store import named_files

_MAX_BYTES = 16 * 2**20
_REMEDY = "The format is in docs/evaluation-fields.md."


def root_for(dataset: str | Path) -> Path | None:
    """Return the root of the ledger beside a dataset, if a run should use that ledger."""
    if os.environ.get("AKINATOR_ROOT"):
        return None
    folder = Path(os.path.realpath(Path(dataset).parent))
    if not os.path.isfile(folder / CONFIG_FILE):
        return None
    # From inside that folder the usual search applies, and it may find a nearer ledger.
    if Path.cwd().is_relative_to(folder):
        return None
    return folder


def read_dataset(path: str | Path) -> Dataset:
    """Return the dataset in a file."""
    return parse_dataset(named_files.read_text(path, limit=_MAX_BYTES), str(path))


def parse_dataset(text: str, file: str) -> Dataset:
    """Return the dataset in a text, or raise Refusal with the file, the case and the cause."""
    document = read_json(text, file)
    if not isinstance(document, dict) or not isinstance(document.get("cases"), list):
        raise Refusal('a dataset is an object with a list of "cases"', _REMEDY, file=file)

    # Cases are checked one by one first, so that an error can name its case and not an index.
    used_ids: set[str] = set()
    for number, fields in enumerate(document["cases"], 1):
        if cause := _what_is_wrong(fields, used_ids):
            case_id = _id_in(fields)
            line = _line_of_id(case_id, text)
            raise Refusal(f"case {case_id or number}: {cause}", _REMEDY, file=file, line=line)
        used_ids.add(fields["id"])

    try:
        dataset = msgspec.convert(document, Dataset)
    except msgspec.ValidationError as error:
        raise Refusal(complaint(error), _REMEDY, file=file) from None
    return _with_full_time(dataset, file)


def _what_is_wrong(fields: Any, used_ids: set[str]) -> str:
    """Return the first thing that is wrong with a case, or an empty string."""
    try:
        case = msgspec.convert(fields, Case)
    except msgspec.ValidationError as error:
        return complaint(error)
    if case.id in used_ids:
        return "another case has the same id"
    return next(inconsistencies(case), "")


def _id_in(fields: Any) -> Any:
    """Return the id of a case that may be malformed in any way, or None."""
    if isinstance(fields, dict):
        return fields.get("id")
    return None


def _line_of_id(case_id: Any, text: str) -> int:
    """Return the line on which a case gives its id, or 0. The JSON parser keeps no positions."""
    as_written = re.escape(json.dumps(case_id, ensure_ascii=False))
    mentions = list(re.finditer(rf'"id"\s*:\s*{as_written}', text))
    if not mentions:
        return 0
    # Where two cases share an id, the later one is the mistake.
    return text.count("\n", 0, mentions[-1].start()) + 1


def _with_full_time(dataset: Dataset, file: str) -> Dataset:
    """Return the dataset with `now` as a full timestamp, so that its spelling changes no hash."""
    if not dataset.now:
        return dataset
    try:
        now = parse_time(dataset.now)
    except Refusal as refusal:
        raise Refusal(f"now: {refusal.cause}", refusal.remedy, file=file) from None
    return msgspec.structs.replace(dataset, now=stamp(now))
