"""The list of sources. No other module knows a tool's rule files by name."""

from akinator.model.documents import Rule
from akinator.sources.adr import DecisionRecords
from akinator.sources.agents_md import SharedGuides
from akinator.sources.claude import ClaudeCode
from akinator.sources.cline import Cline
from akinator.sources.copilot import Copilot
from akinator.sources.cursor import Cursor
from akinator.sources.found_adrs import FoundDecisionRecords
from akinator.sources.imported import ImportedFiles
from akinator.sources.kiro import Kiro
from akinator.sources.own_rules import OwnRules
from akinator.sources.protocol import Source
from akinator.sources.roo import RooCode
from akinator.sources.windsurf import Windsurf

# A file that two sources could read belongs to the earlier one.
SOURCES: tuple[Source, ...] = (
    DecisionRecords(),
    OwnRules(),
    ClaudeCode(),
    Cursor(),
    Copilot(),
    Windsurf(),
    Cline(),
    RooCode(),
    Kiro(),
    SharedGuides(),
    FoundDecisionRecords(),
    ImportedFiles(),
)

BY_NAME = {source.name: source for source in SOURCES}
EXPORT_TARGETS = {source.name: source for source in SOURCES if source.export_format}


def source_of(rule: Rule) -> Source:
    """Return the source that a rule was read from."""
    return BY_NAME[rule.source]


def tools_that_load(rule: Rule) -> tuple[str, ...]:
    """Return the names of the coding tools that get a rule with no help from akinator."""
    return (*source_of(rule).loaded_by(rule.file), *rule.also_loaded_by)
