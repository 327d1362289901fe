"""The Markdown of new rules and failures."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from akinator.formats.markdown.editing import compose
from akinator.formats.markdown.escaping import inert_item
from akinator.formats.markdown.lead_ins import lead_in
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources import documents

_OPENS_A_BLOCK = r"\s|[-*+]\s|\d+[.)]\s|[#>|<]|```|~~~"


def file_text(
    kind: str, file: str, title: str, fields: Mapping[str, Any], sections: Mapping[str, str]
) -> str:
    """Return a new record's whole text, or raise Refusal if it could not be read back.

    :param kind: The kind of file, as `sources.documents.parse` takes it.
    :param sections: Markdown by heading. An empty section is left out.
    """
    parts = [f"# {title}"]
    for heading, section in sections.items():
        if section:
            parts.append(f"## {heading}\n\n{section}")
    body = "\n\n".join(parts)
    text = compose(fields, body)
    read_back, findings = documents.parse(kind, file, text.encode())
    if read_back is None:
        raise Refusal(findings[0].message.rstrip("."))
    if read_back.title == title:
        return text
    # The heading lost something to Markdown, so the frontmatter keeps the title as it was typed.
    return compose({"title": title, **fields}, body)


def labelled(label: str, text: str) -> str:
    """Return Markdown under a bold label, or nothing if there is no text."""
    if not text:
        return ""
    # A list or a code block would become plain text on the label's line.
    if re.match(_OPENS_A_BLOCK, text):
        return f"**{label}.**\n\n{text}"
    return f"**{label}.** {text}"


def numbered(mandates: Sequence[str]) -> str:
    """Return a numbered list whose items read back as these texts."""
    return "\n".join(inert_item(f"{number}.", text) for number, text in enumerate(mandates, 1))


def mandate_list(rules: Sequence[Rule], heading_marks: str) -> str:
    """Return the mandates of rules as Markdown, each one once.

    A mandate stays under its heading, or one under "Do NOT" would turn into an order.

    :param heading_marks: What opens such a heading, as `###` does.
    """
    # Mandates without a heading come first, so that they do not fall under another's.
    by_heading: dict[str, list[str]] = {"": []}
    for rule in rules:
        for mandate in rule.mandates:
            heading = lead_in(rule.title, mandate.heading)
            by_heading.setdefault(heading, []).append(mandate.as_typed)
    parts = []
    for heading, texts in by_heading.items():
        if heading:
            parts.append(f"{heading_marks} {heading}")
        if texts:
            parts.append(numbered(list(dict.fromkeys(texts))))
    return "\n\n".join(parts)
