"""Findings as text, as GitHub annotations and as SARIF."""

import posixpath
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from akinator.cli.styles import Style, Styled, paint
from akinator.model import ids
from akinator.model.findings import Finding, Severity
from akinator.model.results import counted

if TYPE_CHECKING:
    from akinator.checks.definition import Code

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow"}

# These would end a workflow command's message, or one of its properties.
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = str.maketrans({":": "%3A", ",": "%2C"})

# In a SARIF message, brackets make links and braces make placeholders.
_SARIF_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def as_text(finding: Finding) -> Styled:
    """Return a finding on one line, in the form that editors make a link of."""
    place = paint(_on_one_line(f"{finding.file}:{finding.line}:"), "bold")
    severity = paint(finding.severity, _STYLES[finding.severity])
    if finding.possible:
        severity = paint("possible", "dim")
    code = paint(f"[{finding.code}]", "dim")
    return place + " " + severity + f": {_on_one_line(finding.message)} " + code


def _on_one_line(text: str) -> str:
    return text.replace("\n", "\\n")


def summary(findings: Sequence[Finding], since: str | None) -> str:
    """Return a sentence that counts the errors and the warnings, less those only possible."""
    findings = [finding for finding in findings if not finding.possible]
    counts = []
    for severity in ("error", "warning"):
        if count := sum(finding.severity == severity for finding in findings):
            counts.append(counted(count, severity))
    sentence = " and ".join(counts) or "No findings"
    if since:
        sentence += f" since {since}"
    return f"{sentence}."


def doubts(findings: Sequence[Finding], *, are_listed: bool) -> list[str]:
    """Return a sentence that counts the findings which are only possible, if there are any."""
    count = sum(finding.possible for finding in findings)
    if not count:
        return []
    verb = "is" if count == 1 else "are"
    sentence = f"{count} more {verb} possible."
    if not are_listed:
        sentence += " To see which: akinator check --possible"
    return [sentence]


def as_annotation(finding: Finding, root: str) -> str:
    """Return one workflow command. Nothing in a path or a message can end it or begin another."""
    file = _escaped(_from_top(finding.file, root)).translate(_PROPERTY_ESCAPES)
    properties = f"file={file},line={max(finding.line, 1)},title=akinator {finding.code}"
    return f"::{finding.severity} {properties}::{_escaped(finding.message)}"


def _escaped(text: str) -> str:
    return "".join(map(_visible, text.translate(_MESSAGE_ESCAPES)))


def _visible(character: str) -> str:
    return character if character.isprintable() else ascii(character).strip("'")


def _from_top(file: str, root: str) -> str:
    return posixpath.normpath(posixpath.join(root, file))


def as_sarif(findings: Sequence[Finding], root: str) -> dict[str, Any]:
    """Return a SARIF 2.1.0 log of one run, in the form that GitHub's code scanning takes."""
    from importlib.metadata import version

    from akinator.checks.catalog import CODES

    driver = {
        "name": "akinator",
        "version": version("akinator-ledger"),
        "rules": [_sarif_rule(code) for code in CODES.values()],
    }
    results = [_sarif_result(finding, root) for finding in findings]
    return {
        "$schema": _SARIF_SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _sarif_rule(code: "Code") -> dict[str, Any]:
    return {
        "id": code.name,
        "shortDescription": {"text": code.summary},
        "fullDescription": {"text": code.help},
        "help": {"text": code.help, "markdown": code.help},
        "defaultConfiguration": {"level": code.severity},
    }


def _sarif_result(finding: Finding, root: str) -> dict[str, Any]:
    from urllib.parse import quote

    line = max(finding.line, 1)
    uri = quote(_from_top(finding.file, root), errors="surrogateescape")
    location = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 1},
    }
    # It leaves out the line, so that a finding stays the same one when its line moves.
    fingerprint = ids.digest(finding.code, finding.file, finding.message)
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": finding.message.translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"akinator/v1": fingerprint},
    }
