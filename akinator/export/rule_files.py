"""The generated file that holds one rule in one tool's folder."""

import re

from akinator.export import rule_text
from akinator.formats.markdown import frontmatter, marks
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources.protocol import ExportFormat

_MARK = (
    f"{marks.GENERATED} by `akinator export`. Change the rule's own file, then export again. -->"
)
_PLAIN_NAME = r"[a-z0-9][a-z0-9-]{0,47}"


def path_for(tool: ExportFormat, rule: Rule) -> str:
    """Return the file's path. It comes from the id alone, so that a new title moves no file."""
    name = ids.short(rule.id)
    if not re.fullmatch(_PLAIN_NAME, name):
        # The digest keeps apart ids that have the same slug.
        name = f"{ids.slug(name)}.{ids.digest(name)}"
    return f"{tool.folder}/rule-{name}{tool.suffix}"


def text_for(tool: ExportFormat, rule: Rule) -> str:
    """Return the file's text: the tool's own frontmatter, the mark, and the rule."""
    body = f"{_MARK}\n\n{rule_text.in_full(rule, level=1)}\n"
    fields = tool.frontmatter(rule)
    if not fields:
        return body
    return "\n".join(["---", *fields, "---", body])


def is_generated(text: str) -> bool:
    return marks.is_generated(frontmatter.body(text))


def says_the_same(present: str, wanted: str) -> bool:
    """Return whether a file differs from the wanted text only by a formatter's work."""
    if present == wanted:
        return True
    present_body = rule_text.without_layout(frontmatter.body(present))
    if present_body != rule_text.without_layout(frontmatter.body(wanted)):
        return False
    try:
        return _field_values(present) == _field_values(wanted)
    except Refusal:
        return False


def _field_values(text: str) -> dict[str, object]:
    return {name: field.node.plain() for name, field in frontmatter.read(text).items()}
