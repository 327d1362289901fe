"""Turning the caller's `NAME=...` settings into candidates."""

import re
from collections.abc import Callable, Sequence

import msgspec

from akinator.evaluation.builtin_candidates import FakeCandidate, RulesCandidate
from akinator.evaluation.candidates import Candidate, CandidateManifest
from akinator.evaluation.command_candidate import CommandCandidate
from akinator.formats.complaints import complaint
from akinator.formats.secrets import redact
from akinator.formats.strict_json import read_json
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.store import named_files
from akinator.store.location import Location

_NAME = re.compile(r"\w[\w.:/-]{0,39}")
_SHOWN_NAME_CHARACTERS = 60
_BUILT_IN_NAMES = ("rules", "fake")
_HOW_TO_NAME = "Use rules, fake, or NAME=COMMAND with a name of your own."


def choose_candidates(
    candidates: Sequence[str], manifests: Sequence[str], copy_playbook: Callable[[], Location]
) -> list[Candidate]:
    """Return the candidates of a run, in the order given.

    :param candidates: Each is `rules`, `fake` or `NAME=COMMAND`.
    :param manifests: Each is `NAME=FILE`.
    :param copy_playbook: Gives the copy of the playbook that `rules` answers from.
    """
    commands = by_name(candidates, "candidates")
    manifest_files = by_name(manifests, "manifests")
    if not commands:
        raise Refusal(
            "there is no candidate",
            "Give one or more: rules, fake or NAME=COMMAND.",
            parameters=("candidates",),
        )
    for name, file in manifest_files.items():
        if commands.get(name) is None or not file:
            raise Refusal(
                f"the manifest {name} does not pair a command with a file",
                "Give it as NAME=FILE, with the name of a candidate that is a command.",
                parameters=("manifests",),
            )

    chosen: list[Candidate] = []
    for name, command_line in commands.items():
        if command_line is None:
            chosen.append(_built_in(name, copy_playbook))
        elif name in _BUILT_IN_NAMES:
            raise Refusal(f"{name} is a built-in candidate's name", _HOW_TO_NAME)
        else:
            manifest = _read_manifest(manifest_files.get(name))
            chosen.append(CommandCandidate(name, command_line, manifest))
    return chosen


def by_name(settings: Sequence[str], plural: str) -> dict[str, str | None]:
    """Return the text of each `NAME=TEXT` setting, in their order. A bare name has None."""
    texts: dict[str, str | None] = {}
    for setting in settings:
        name, equals_sign, text = setting.partition("=")
        if not _NAME.fullmatch(name):
            # This is most often a whole command without its name, which may hold a key.
            shown = clipped(redact(name), _SHOWN_NAME_CHARACTERS)
            cause = f"in the list of {plural}, {shown!r} is not a name"
            raise Refusal(cause, "Put a short name and = first.")
        if name in texts:
            cause = f"the list of {plural} names {name} twice"
            raise Refusal(cause, "Give each a name of its own.")
        texts[name] = text if equals_sign else None
    return texts


def _built_in(name: str, copy_playbook: Callable[[], Location]) -> Candidate:
    if name == "rules":
        return RulesCandidate(copy_playbook)
    if name == "fake":
        return FakeCandidate()
    raise Refusal(f"{name} is not a built-in candidate", _HOW_TO_NAME)


def _read_manifest(file: str | None) -> CandidateManifest:
    """Return the manifest in a file. Without a file, nothing is declared."""
    if not file:
        return CandidateManifest()
    document = read_json(named_files.read_text(file), file)
    try:
        return msgspec.convert(document, CandidateManifest)
    except msgspec.ValidationError as error:
        remedy = "A manifest has role, artifact, runtime, placement and hardware, each as text."
        raise Refusal(complaint(error), remedy, file=file) from None
