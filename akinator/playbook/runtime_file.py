"""Playbook v1, the file that the stream runtime loads."""

import re
from collections import Counter
from typing import Literal

import msgspec

from akinator.formats.yaml.typed import read_yaml
from akinator.model.errors import Refusal
from akinator.playbook.definition import Definition, Label, Shape
from akinator.playbook.spec import Spec
from akinator.playbook.validation import rule_faults

MAX_RULES = 256


class Metadata(Shape, frozen=True):
    name: Label
    spec: Label


class PlaybookFile(Shape, frozen=True):
    api_version: Literal["agentic-stream/v1"]
    kind: Literal["Playbook"]
    metadata: Metadata
    rules: tuple[Definition, ...] = ()


def read_playbook(text: str, file: str) -> PlaybookFile:
    return read_yaml(text, PlaybookFile, file, "Correct it to conform to Playbook v1.")


def check_playbook(playbook: PlaybookFile, spec: Spec, file: str, text: str = "") -> None:
    """Refuse what the runtime would. `text` is the file's own, to find a rule's line in."""
    remedy = "The runtime would not load this playbook; correct the rule or the spec."
    if playbook.metadata.spec != spec.name:
        raise Refusal(
            f"it is for the spec {playbook.metadata.spec}, not {spec.name}",
            "Use that spec.",
            file=file,
        )
    if len(playbook.rules) > MAX_RULES:
        raise Refusal(
            f"{len(playbook.rules)} rules are over the limit of {MAX_RULES}",
            "Retire some.",
            file=file,
        )
    uses = Counter(rule.id for rule in playbook.rules)
    for rule in playbook.rules:
        faults = list(rule_faults(rule, spec))
        if uses[rule.id] > 1:
            faults.append("its id is repeated")
        if rule.mode not in ("shadow", "active"):
            faults.append("its mode must be shadow or active")
        if not rule.pinned_kind.digest:
            faults.append("pinnedKind has no digest")
        if faults:
            found = re.search(rf"\bid: *['\"]?{re.escape(rule.id)}(?![\w.-])", text)
            line = text.count("\n", 0, found.start()) + 1 if found else 0
            raise Refusal(f"rule {rule.id}: {'; '.join(faults)}", remedy, file=file, line=line)


def write_playbook(playbook: PlaybookFile) -> str:
    import yaml

    order = [field.encode_name for field in msgspec.structs.fields(Definition)]
    document = msgspec.json.decode(msgspec.json.encode(playbook))
    rules = [{"envelope": {}, "cap": {}} | rule for rule in document.get("rules", [])]
    document["rules"] = [{name: rule[name] for name in order if name in rule} for rule in rules]
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=10_000)
