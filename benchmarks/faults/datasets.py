"""Public fault data sets as streams of situations. Each is read from a clone of its repository."""

import csv
import random
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

HEALTHY = "healthy"
TEACHING_SHARE = 0.6

# A healthy machine seldom opens a situation, so healthy rows are thinned to this share.
_LOOK_ALIKES = 0.22
_START = datetime(2020, 1, 1, tzinfo=UTC)
_BETWEEN_ROWS = timedelta(minutes=5)
_UNITS = 10

_SKAB_WINDOW_SECONDS = 10
# The faults of data/other, by the number of each one's last file, as data/README.md has them.
_SKAB_OTHERS = {4: "leak", 9: "imbalance", 11: "overfill", 13: "cavitation", 14: "hot_water"}
_EASTMAN_FAULTS = 21
# In a test run, the fault begins after this many rows.
_EASTMAN_HEALTHY_ROWS = 160


class Row(NamedTuple):
    """Readings, and what was really wrong."""

    values: list[float]
    truth: str


class Event(NamedTuple):
    """A row as a situation of some entity."""

    entity: str
    at: datetime
    row: Row


class Stream(NamedTuple):
    """The situations that teach, and the later ones that rules are measured on."""

    teaching: list[Event]
    test: list[Event]


def shuttle(folder: Path, size: int, rng: random.Random) -> Stream:
    """Statlog (Shuttle). Its usual state, Rad Flow, is the healthy one."""
    rows = []
    for *values, state in _table(folder / "one-hot-and-ready/shuttle.trn"):
        truth = HEALTHY if state == "Rad Flow" else _as_code(state)
        rows.append(Row(list(map(float, values)), truth))
    return _split(_sample(rows, size, rng))


def steel_plates(folder: Path, size: int, rng: random.Random) -> Stream:
    """Steel Plates Faults: seven kinds of fault, and no healthy plate."""
    file = folder / "adapting-digital-tools-and-lean-six-sigma/data/SteelPlatesFaults_Clean.csv"
    header, *lines = _table(file)
    first_fault = header.index("Pastry_Fault")
    rows = []
    for line in lines:
        values = list(map(float, line))
        truth = header[values.index(1, first_fault)]
        rows.append(Row(values[:first_fault], _as_code(truth)))
    return _split(_sample(rows, size, rng))


def electrical(folder: Path, size: int, rng: random.Random) -> Stream:
    """Faults of a power line, each named by the phases and the ground that it joins."""
    file = folder / "Electrical-Fault-detection-and-classification/classData.csv"
    header, *lines = _table(file)
    first_reading = header.index("Ia")
    rows = []
    for line in lines:
        joined = "".join(header[column] for column in range(first_reading) if line[column] == "1")
        rows.append(Row(list(map(float, line[first_reading:])), joined.lower() or HEALTHY))
    return _split(_sample(rows, size, rng))


def tennessee_eastman(folder: Path, size: int, rng: random.Random) -> Stream:
    """The Tennessee Eastman process. Its training runs teach, and its test runs measure."""
    runs = folder / "tennessee-eastman-profBraatz"
    # This one file has a line for each feature, and not for each time.
    healthy_run = zip(*_numbers(runs / "d00.dat"), strict=True)
    teaching = [Row(list(values), HEALTHY) for values in healthy_run]
    test = [Row(values, HEALTHY) for values in _numbers(runs / "d00_te.dat")]
    for fault in range(1, _EASTMAN_FAULTS + 1):
        truth = f"fault_{fault}"
        teaching += [Row(values, truth) for values in _numbers(runs / f"d{fault:02}.dat")]
        faulty = _numbers(runs / f"d{fault:02}_te.dat")[_EASTMAN_HEALTHY_ROWS:]
        test += [Row(values, truth) for values in faulty]
    taught = round(TEACHING_SHARE * size)
    return _split(_sample(teaching, taught, rng) + _sample(test, size - taught, rng))


def skab(folder: Path, size: int, rng: random.Random) -> Stream:
    """SKAB as means over ten seconds. Its experiments stay whole, one a day, whatever `size` is."""
    files = sorted((folder / "SKAB/data").glob("*/[0-9]*.csv"))
    if not files:
        raise FileNotFoundError(folder / "SKAB/data")
    rng.shuffle(files)
    experiments = [list(_skab_windows(file)) for file in files]
    kept_healthy = _share_of_healthy_to_keep([row for rows in experiments for row in rows])
    stream = Stream([], [])
    for day, rows in enumerate(experiments):
        part = stream.teaching if day < TEACHING_SHARE * len(experiments) else stream.test
        for number, row in enumerate(rows):
            if row.truth != HEALTHY or rng.random() < kept_healthy:
                at = _START + timedelta(days=day, seconds=number * _SKAB_WINDOW_SECONDS)
                part.append(Event("pump", at, row))
    return stream


DATASETS: dict[str, Callable[[Path, int, random.Random], Stream]] = {
    "shuttle": shuttle,
    "skab": skab,
    "steel": steel_plates,
    "electrical": electrical,
    "eastman": tennessee_eastman,
}


def _skab_windows(file: Path) -> Iterator[Row]:
    fault = file.parent.name
    if fault == "other":
        fault = next(name for last, name in _SKAB_OTHERS.items() if int(file.stem) <= last)
    seconds = [list(map(float, line[1:])) for line in _table(file, delimiter=";")[1:]]
    for start in range(0, len(seconds), _SKAB_WINDOW_SECONDS):
        window = seconds[start : start + _SKAB_WINDOW_SECONDS]
        *means, anomaly, _changepoint = map(fmean, zip(*window, strict=True))
        yield Row(means, fault if round(anomaly) else HEALTHY)


def _share_of_healthy_to_keep(rows: list[Row]) -> float:
    healthy = sum(row.truth == HEALTHY for row in rows)
    wanted = (len(rows) - healthy) * _LOOK_ALIKES / (1 - _LOOK_ALIKES)
    return wanted / max(healthy, 1)


def _sample(rows: list[Row], size: int, rng: random.Random) -> list[Row]:
    """Return at most `size` rows in random order, with the healthy ones thinned."""
    kept_healthy = _share_of_healthy_to_keep(rows)
    kept = [row for row in rows if row.truth != HEALTHY or rng.random() < kept_healthy]
    return rng.sample(kept, min(size, len(kept)))


def _split(rows: list[Row]) -> Stream:
    """Return rows as the situations of a few units that report in turn."""
    events = [
        Event(f"unit-{number % _UNITS}", _START + number * _BETWEEN_ROWS, row)
        for number, row in enumerate(rows)
    ]
    taught = round(TEACHING_SHARE * len(events))
    return Stream(events[:taught], events[taught:])


def _table(file: Path, delimiter: str = ",") -> list[list[str]]:
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return [line for line in csv.reader(stream, delimiter=delimiter) if line]


def _numbers(file: Path) -> list[list[float]]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return [list(map(float, line.split())) for line in lines if line.strip()]


def _as_code(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower())
