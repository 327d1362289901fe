"""The list of sources. No other module knows a tool's rule files by name."""

from akinator.model.documents import Rule
from akinator.sources.adr import DecisionRecords
from akinator.sources.agents_md import SharedGuides
from akinator.sources.claude import ClaudeCode
from akinator.sources.copilot import Copilot
from akinator.sources.cursor import Cursor
from akinator.sources.own_rules import OwnRules
from akinator.sources.protocol import Source

# A file that two sources could read belongs to the earlier one.
SOURCES: tuple[Source, ...] = (
    DecisionRecords(),
    OwnRules(),
    ClaudeCode(),
    Cursor(),
    Copilot(),
    SharedGuides(),
)

BY_NAME = {source.name: source for source in SOURCES}
EXPORT_TARGETS = {source.name: source for source in SOURCES if source.export_format}


def source_of(rule: Rule) -> Source:
    """Return the source that a rule was read from."""
    return BY_NAME[rule.source]
