"""Route the situations that arrive in a folder: python job.py FOLDER [CHECKPOINT]"""

import os
import sys
from pathlib import Path

from pyflink.common import Configuration, Duration, Encoder, WatermarkStrategy
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.datastream.connectors.file_system import (
    FileSink,
    FileSource,
    RollingPolicy,
    StreamFormat,
)

from akinator import flink

# Without this, a local PyFlink runs its workers as threads, behind a port on every interface.
os.environ["_python_worker_execution_mode"] = "process"  # noqa: SIM112

folder = Path(sys.argv[1]).resolve()
settings = {
    "parallelism.default": "2",
    "python.executable": sys.executable,
    "python.fn-execution.bundle.time": "50",
    "execution.checkpointing.interval": "1s",
    "execution.checkpointing.dir": (folder / "checkpoints").as_uri(),
    "execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION",
    "rest.bind-address": "127.0.0.1",
    "jobmanager.bind-host": "127.0.0.1",
    "taskmanager.bind-host": "127.0.0.1",
}
if len(sys.argv) > 2:
    settings["execution.state-recovery.path"] = Path(sys.argv[2]).resolve().as_uri()
configuration = Configuration()
for key, value in settings.items():
    configuration.set_string(key, value)
env = StreamExecutionEnvironment.get_execution_environment(configuration)


def read(name):
    files = FileSource.for_record_stream_format(StreamFormat.text_line_format(), str(folder / name))
    source = files.monitor_continuously(Duration.of_millis(200)).build()
    return env.from_source(source, WatermarkStrategy.no_watermarks(), name).uid(f"read {name}")


def write(stream, name):
    files = FileSink.for_row_format(str(folder / name), Encoder.simple_string_encoder())
    sink = files.with_rolling_policy(RollingPolicy.on_checkpoint_rolling_policy()).build()
    stream.sink_to(sink).uid(f"write {name}")


routed = flink.route(
    read("situations").rebalance(),
    folder / "playbook.yaml",
    folder / "spec.yaml",
    changes=read("changes").set_parallelism(1),
)
write(routed.answers, "answers")
write(routed.fires, "fires")
write(routed.reports, "reports")
env.execute("playbook")
