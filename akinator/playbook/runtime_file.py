"""Playbook v1, the file that the stream runtime loads."""

import re
from collections import Counter
from typing import Any, Literal

import msgspec

from akinator.formats.yaml.typed import read_yaml
from akinator.model.errors import Refusal
from akinator.playbook.definition import Definition, Label, RuntimeShape
from akinator.playbook.spec import Spec
from akinator.playbook.validation import rule_errors

_MAX_RULES = 256
_MODES = ("shadow", "active")
# Wider than any condition, so that none is folded.
_LINE_WIDTH = 10_000


class PlaybookMetadata(RuntimeShape, frozen=True):
    """The playbook's name, and the name of the spec that it is for."""

    name: Label
    spec: Label


class PlaybookFile(RuntimeShape, frozen=True):
    """The whole file."""

    api_version: Literal["agentic-stream/v1"]
    kind: Literal["Playbook"]
    metadata: PlaybookMetadata
    rules: tuple[Definition, ...] = ()


def read_playbook(text: str, file: str) -> PlaybookFile:
    return read_yaml(text, PlaybookFile, file, "Correct it to conform to Playbook v1.")


def check_playbook(playbook: PlaybookFile, spec: Spec, file: str, text: str = "") -> None:
    """Raise Refusal if the runtime would not load this playbook.

    :param text: The file's text, in which to find a wrong rule's line.
    """
    if playbook.metadata.spec != spec.name:
        cause = f"it is for the spec {playbook.metadata.spec}, not {spec.name}"
        raise Refusal(cause, "Use that spec.", file=file)
    if len(playbook.rules) > _MAX_RULES:
        cause = f"{len(playbook.rules)} rules are over the limit of {_MAX_RULES}"
        raise Refusal(cause, "Retire some.", file=file)

    uses_of_id = Counter(rule.id for rule in playbook.rules)
    for rule in playbook.rules:
        errors = list(rule_errors(rule, spec))
        if uses_of_id[rule.id] > 1:
            errors.append("its id is repeated")
        # A rule file may lack these two, so `rule_errors` does not ask for them.
        if rule.mode not in _MODES:
            errors.append("its mode must be shadow or active")
        if not rule.pinned_kind.digest:
            errors.append("pinnedKind has no digest")
        if errors:
            cause = f"rule {rule.id}: {'; '.join(errors)}"
            remedy = "The runtime would not load this playbook; correct the rule or the spec."
            raise Refusal(cause, remedy, file=file, line=_line_of(rule, text))


def write_playbook(playbook: PlaybookFile) -> str:
    """Return the text of the file."""
    import yaml

    # Going through JSON turns tuples into the lists that YAML can write.
    document = msgspec.json.decode(msgspec.json.encode(playbook))
    document["rules"] = [_with_required_keys(rule) for rule in document.get("rules", [])]
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=_LINE_WIDTH)


def _with_required_keys(rule: dict[str, Any]) -> dict[str, Any]:
    """Return a rule's keys in order, with the two that the schema wants even when empty."""
    whole: dict[str, Any] = {"envelope": {}, "cap": {}} | rule
    order = [field.encode_name for field in msgspec.structs.fields(Definition)]
    return {name: whole[name] for name in order if name in whole}


def _line_of(rule: Definition, text: str) -> int:
    found = re.search(rf"\bid: *['\"]?{re.escape(rule.id)}(?![\w.-])", text)
    if not found:
        return 0
    return text.count("\n", 0, found.start()) + 1
