"""Findings as text, as GitHub annotations and as SARIF."""

import posixpath
from collections.abc import Sequence
from typing import Any

from akinator.cli.output import paint
from akinator.model.findings import Finding
from akinator.model.results import counted

_SARIF_ESCAPES = str.maketrans(
    {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
)  # or they make links and placeholders


def as_text(finding: Finding) -> str:
    severity = paint(finding.severity, "red" if finding.severity == "error" else "yellow")
    line = f"{paint(f'{finding.file}:{finding.line}:', 'bold')} {severity}: {finding.message} "
    return line.replace("\n", "\\n") + paint(f"[{finding.code}]", "dim")


def summary(findings: Sequence[Finding], since: str | None) -> str:
    errors = sum(it.severity == "error" for it in findings)
    counts = [
        counted(number, noun)
        for number, noun in ((errors, "error"), (len(findings) - errors, "warning"))
        if number
    ]
    return (" and ".join(counts) or "No findings") + (f" since {since}." if since else ".")


def as_annotation(finding: Finding, root: str) -> str:
    """One workflow command. Nothing in a path or a message can end it or begin another."""
    file = _escaped(_from_top(finding.file, root)).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={max(finding.line, 1)},title=akinator {finding.code}"
    return f"::{finding.severity} {place}::{_escaped(finding.message)}"


def _escaped(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in text)


def _from_top(file: str, root: str) -> str:
    return posixpath.normpath(posixpath.join(root, file))


def as_sarif(findings: Sequence[Finding], root: str) -> dict[str, Any]:
    """A SARIF 2.1.0 log of one run."""
    from importlib.metadata import version
    from urllib.parse import quote

    from akinator.checks.codes import CODES

    rules = [{"id": code, "shortDescription": {"text": meaning}} for code, meaning in CODES.items()]
    results = [
        {
            "ruleId": it.code,
            "level": it.severity,
            "message": {"text": it.message.translate(_SARIF_ESCAPES)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {
                            "uri": quote(_from_top(it.file, root)),
                            "uriBaseId": "%SRCROOT%",
                        },
                        "region": {"startLine": max(it.line, 1)},
                    }
                }
            ],
        }
        for it in findings
    ]
    driver = {"name": "akinator", "version": version("akinator-ledger"), "rules": rules}
    return {
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
