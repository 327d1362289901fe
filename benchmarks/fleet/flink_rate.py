"""The operator's rate beside a bare map: `.venv/flink/bin/python -m benchmarks.fleet.flink_rate`.

Both jobs read one file and write one line for each situation, at parallelism 2. Each runs on a
short file and on a long one, and the difference leaves out the time that Flink takes to start.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from pyflink.common import Configuration, Encoder, Types, WatermarkStrategy
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.datastream.connectors.file_system import FileSink, FileSource, StreamFormat

from akinator import flink
from benchmarks.campaign.speed import ledger_with_rules, situations
from benchmarks.campaign.station import SPEC

_SHORT = 2_000
_LONG = 202_000
_SETTINGS = {
    "parallelism.default": "2",
    "python.executable": sys.executable,
    "execution.checkpointing.interval": "10s",
    "restart-strategy.type": "none",
    "rest.bind-address": "127.0.0.1",
    "jobmanager.bind-host": "127.0.0.1",
    "taskmanager.bind-host": "127.0.0.1",
}

Job = Callable[[StreamExecutionEnvironment, DataStream, Path], None]


class Seconds(NamedTuple):
    """How long a job took by the clock, and of processor time."""

    wall: float
    processor: float


def bare_map(env: StreamExecutionEnvironment, lines: DataStream, folder: Path) -> None:
    """Pass each line through Python, unchanged."""
    _write(lines.map(lambda line: line, Types.STRING()), folder / "answers")


def operator(env: StreamExecutionEnvironment, lines: DataStream, folder: Path) -> None:
    """Route each line by ten rules, of which one fires."""
    no_changes = env.from_collection([""], Types.STRING())
    routed = flink.route(lines, folder / "playbook.yaml", SPEC, changes=no_changes)
    _write(routed.answers, folder / "answers")
    _write(routed.reports, folder / "reports")


def timed(job: Job, count: int) -> Seconds:
    """Run a job on so many situations, and check that it lost none."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ledger_with_rules(folder)
        (folder / "in.jsonl").write_bytes(b"".join(situations(count)))
        configuration = Configuration()
        configuration.set_string("execution.checkpointing.dir", (folder / "checkpoints").as_uri())
        for key, value in _SETTINGS.items():
            configuration.set_string(key, value)
        env = StreamExecutionEnvironment.get_execution_environment(configuration)
        text_lines = StreamFormat.text_line_format()
        source = FileSource.for_record_stream_format(text_lines, str(folder / "in.jsonl")).build()
        lines = env.from_source(source, WatermarkStrategy.no_watermarks(), "situations")
        job(env, lines.rebalance(), folder)
        seconds = _execute(env)

        assert len(_written(folder / "answers")) == count
        if job is operator:
            reports = map(json.loads, _written(folder / "reports"))
            totals = sorted((report["fires"], report["rule"]) for report in reports)
            assert sum({rule: fires for fires, rule in totals}.values()) == count
        return seconds


def _execute(env: StreamExecutionEnvironment) -> Seconds:
    """Run the job. Its workers end with it, so their processor time is sampled on the way."""
    before = _processor_seconds()
    latest = dict(before)
    started = time.perf_counter()
    result = env.execute_async().get_job_execution_result()
    while not result.done():
        latest |= _processor_seconds()
        time.sleep(0.1)
    result.result()
    return Seconds(time.perf_counter() - started, sum(latest.values()) - sum(before.values()))


def _processor_seconds() -> dict[int, float]:
    seconds = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            seconds[process.pid] = times.user + times.system
    return seconds


def _write(stream: DataStream, folder: Path) -> None:
    stream.sink_to(FileSink.for_row_format(str(folder), Encoder.simple_string_encoder()).build())


def _written(folder: Path) -> list[str]:
    return [line for file in folder.glob("*/part-*") for line in file.read_text().splitlines()]


def main() -> None:
    """Print both rates."""
    # Workers are processes, as on a cluster.
    os.environ["_python_worker_execution_mode"] = "process"  # noqa: SIM112
    # The first job also pays for loading Flink's classes.
    timed(bare_map, _SHORT)
    for job in (bare_map, operator):
        short = timed(job, _SHORT)
        long = timed(job, _LONG)
        count = _LONG - _SHORT
        print(
            f"{job.__name__}: {count / (long.wall - short.wall):,.0f} a second, "
            f"{count / (long.processor - short.processor):,.0f} a second of processor time "
            f"(short {short}, long {long})",
            flush=True,
        )


if __name__ == "__main__":
    main()
