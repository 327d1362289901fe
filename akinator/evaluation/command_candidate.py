"""A candidate that is a program, started anew for each call.

Its command comes from the caller alone, never from a dataset or a ledger file.
"""

import os
from pathlib import Path

import msgspec
from msgspec import structs

from akinator.evaluation.candidates import Candidate, CandidateManifest
from akinator.evaluation.commands import (
    DETAIL_CHARACTERS,
    NOT_FOUND,
    describe_exit,
    locate_command,
    split_command,
)
from akinator.evaluation.processes import EndedProcess, run_bounded
from akinator.evaluation.protocol import Allowance, CandidateCall, CandidateRequest, parse_reply
from akinator.formats.secrets import redact
from akinator.model.results import clipped

# These would lead the program from its copy back to the user's own repository.
_HIDDEN_VARIABLES = (
    "PWD",
    "OLDPWD",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
)


class CommandCandidate(Candidate):
    """A program that reads one JSON request on stdin, and prints one JSON reply."""

    def __init__(self, name: str, command_line: str, manifest: CandidateManifest) -> None:
        super().__init__(name, manifest)
        located = locate_command(split_command(name, command_line))
        self.command = redact(command_line)
        self.why_missing = located.why_missing
        self.identity = located.identity
        self._words = located.words

    def ask(self, request: CandidateRequest, folder: Path, allowance: Allowance) -> CandidateCall:
        env = {name: value for name, value in os.environ.items() if name not in _HIDDEN_VARIABLES}
        env["AKINATOR_ROOT"] = str(folder)
        stdin = msgspec.json.encode(request) + b"\n"
        try:
            process = run_bounded(self._words, stdin, folder=folder, env=env, allowance=allowance)
        except OSError as error:
            detail = f"it could not start: {error.strerror}"
            return CandidateCall(trouble="crash", detail=detail, is_missing=True)
        return _as_call(process)


def _as_call(process: EndedProcess) -> CandidateCall:
    """Return what a process that has ended amounts to: a reply, or some trouble."""
    call = CandidateCall(
        output_bytes=len(process.stdout),
        seconds=process.seconds,
        cpu=process.cpu,
        peak_bytes=process.peak_bytes,
        memory_bytes=process.memory_bytes,
    )
    if process.exceeded == "time":
        return call.with_trouble("timeout", "it was ended when its seconds ran out")
    if process.exceeded:
        return call.with_trouble("oversized output", f"it wrote too much to {process.exceeded}")
    if process.exit_code:
        call = structs.replace(call, is_missing=process.exit_code == NOT_FOUND)
        return call.with_trouble("crash", describe_exit(process.exit_code, process.stderr_tail))
    try:
        reply = parse_reply(process.stdout)
    except ValueError as error:
        return call.with_trouble("invalid output", clipped(str(error), DETAIL_CHARACTERS))
    return structs.replace(call, reply=reply)
