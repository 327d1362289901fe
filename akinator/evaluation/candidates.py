"""Who is evaluated. A command comes from the caller alone, never from a dataset or a ledger file."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from akinator.evaluation import processes as children
from akinator.evaluation import scratch
from akinator.evaluation.cases import Shape
from akinator.evaluation.protocol import Call, Request, Trouble, read_reply
from akinator.formats.complaints import complaint
from akinator.formats.secrets import redact
from akinator.formats.strict_json import read_json
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.store import named_files

_NOT_FOUND = 127
_POINTS_HOME = ("PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class Manifest(Shape, frozen=True, omit_defaults=False):
    """What a candidate is, as its owner declares it. What is not declared stays null."""

    role: str | None = None
    artifact: str | None = None
    runtime: str | None = None
    placement: str | None = None
    hardware: str | None = None


class Candidate:
    """`missing` says why it cannot be run. `identity` is what a rerun must share for its input hash to match."""

    is_built_in = False
    label = ""

    def __init__(self, name: str, manifest: Manifest) -> None:
        self.name = name
        self.manifest = manifest
        self.missing = ""
        self.command: str | None = None
        self.identity: list[str] = []

    def ask(self, request: Request, folder: Path, seconds: float, output: int) -> Call:
        raise NotImplementedError


class Command(Candidate):
    def __init__(self, name: str, line: str, manifest: Manifest) -> None:
        super().__init__(name, manifest)
        try:
            line.encode()
            typed = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
        except ValueError as error:
            raise Refusal(
                f"the command of {name} cannot be read: {error}", "Close its quotes, and use UTF-8."
            ) from None
        self.command = redact(line)
        self._words, scripts, self.missing = children.locate(typed)
        self.identity = [*typed, *scratch.digests(scripts)]

    def ask(self, request: Request, folder: Path, seconds: float, output: int) -> Call:
        env = {name: value for name, value in os.environ.items() if name not in _POINTS_HOME}
        env["AKINATOR_ROOT"] = str(folder)
        stdin = msgspec.json.encode(request) + b"\n"
        try:
            done = children.run(
                self._words, stdin, folder=folder, env=env, seconds=seconds, output=output
            )
        except OSError as error:
            return Call(
                trouble="crash", detail=f"it could not start: {error.strerror}", is_missing=True
            )
        call = Call(
            output_bytes=len(done.stdout),
            seconds=done.seconds,
            cpu=done.cpu,
            memory_bytes=done.memory_bytes,
        )
        if done.exceeded == "time":
            return troubled(call, "timeout", "it was ended when its seconds ran out")
        if done.exceeded:
            return troubled(call, "oversized output", f"it wrote too much to {done.exceeded}")
        if done.code:
            last_words = clipped(redact(done.stderr).strip().rpartition("\n")[2], 200)
            call = msgspec.structs.replace(call, is_missing=done.code == _NOT_FOUND)
            return troubled(call, "crash", f"exit {done.code}: {last_words}".removesuffix(": "))
        try:
            return msgspec.structs.replace(call, reply=read_reply(done.stdout))
        except ValueError as error:
            return troubled(call, "invalid output", clipped(str(error), 200))


def troubled(call: Call, trouble: Trouble, detail: str) -> Call:
    return msgspec.structs.replace(call, trouble=trouble, detail=detail)


def by_name(settings: Sequence[str], option: str) -> dict[str, str | None]:
    """`NAME=TEXT` settings in their order. A bare name has None."""
    named: dict[str, str | None] = {}
    for name, equals, text in (setting.partition("=") for setting in settings):
        if not re.fullmatch(r"\w[\w.:/-]{0,39}", name):
            raise Refusal(
                f"{option}: {clipped(redact(name), 60)!r} is not a name",
                "Put a short name and = first.",
            )
        if name in named:
            raise Refusal(f"{option} names {name} twice", "Give each candidate a name of its own.")
        named[name] = text if equals else None
    return named


def read_manifest(file: str) -> Manifest:
    try:
        return msgspec.convert(read_json(named_files.read_text(file), file), Manifest)
    except msgspec.ValidationError as error:
        remedy = "A manifest has role, artifact, runtime, placement and hardware, each as text."
        raise Refusal(complaint(error), remedy, file=file) from None
