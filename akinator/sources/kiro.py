"""Kiro's steering files."""

from collections.abc import Mapping

from akinator.sources.protocol import RuleFolder
from akinator.sources.tool_traits import Attachment
from akinator.sources.triggered import TriggeredSource

_INCLUSIONS: Mapping[str, Attachment] = {
    "always": "always",
    "fileMatch": "by-globs",
    "auto": "on-request",
    "manual": "on-request",
}


class Kiro(TriggeredSource):
    """`.kiro/steering/**/*.md`, scoped by `fileMatchPattern`."""

    name = "kiro"
    title = "Kiro"
    noun = "Kiro rule"
    folders = (RuleFolder(".kiro/steering"),)
    scope_field = "fileMatchPattern"
    attachment_fields = ("inclusion",)
    triggers = _INCLUSIONS
    without_trigger = "always"
