"""Architecture decision records in the usual places, which are read with no set-up."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import structs

from akinator.model.config import Config
from akinator.model.documents import Rule
from akinator.sources.adr import DecisionRecords
from akinator.sources.protocol import RuleFolder

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

_ADR_FOLDER = (
    r"[._]?(?:\d+[-_])?(?:m?adrs?|"
    r"(?:(?:arch|architecture|architectural|design|technical)[-_ ]?)?"
    r"(?:decisions|decision[-_ ]?(?:records?|logs?)))"
)
# A package ends where its documentation begins.
_DOCUMENTATION = (
    r"\..+|(?:.+[-_])?(?:docs?|documentation)|architecture|design|book|handbook|site|website|wiki"
)
# The records in these describe some other project, or none.
_NOT_THE_PROJECTS = (
    r"_*(?:tests?|testdata|fixtures?|snapshots|examples?|samples?|templates?|skeleton|skills"
    r"|archived?|vendor|third[-_]party|node_modules)_*|.*\{\{.*"
)
# What a coding agent is told about writing records, as in `.claude/commands/adr`.
_AGENTS_PROMPTS = r"(?:^|/)\.[^/]+/(?:commands|prompts|agents|workflows)/"
# `0009-queue.md`, `20240131-queue.md`, `ADR-9.md` or `ui-adr-9-css.md`.
_NUMBERED = r"(?:[a-z-]*dr[-_ ]?)?\d+[-_. a-z]"
_OTHER_FORMATS = (".adoc", ".asciidoc", ".rst", ".org", ".mdx", ".markdown")


class FoundDecisionRecords(DecisionRecords):
    """ADRs that a search finds. Each governs the package whose documentation holds it."""

    name = "found-adr"
    counts_as = DecisionRecords.name
    search_globs = (":(icase)*adr*/*", ":(icase)*decision*/*")
    usual_folders = (
        "adr",
        "doc/adr",
        "docs/adr",
        "docs/adrs",
        "docs/decisions",
        "doc/architecture/decisions",
        "docs/architecture/decisions",
    )

    def rule_folders(self, config: Config) -> Sequence[RuleFolder]:
        return []

    def is_searched_for(self, config: Config) -> bool:
        return config.adrs is None

    def finds(self, file: str) -> bool:
        return file.lower().endswith(".md") and _is_in_usual_place(file)

    def why_skipped(self, file: str, config: Config) -> str:
        if config.adrs == () or not _is_in_usual_place(file):
            return ""
        if file.lower().endswith(".md"):
            return "not in a folder that `adrs` names"
        if file.lower().endswith(_OTHER_FORMATS):
            return "only Markdown ADRs are read"
        return ""

    def home(self, file: str) -> str:
        return _package(file.rpartition("/")[0]) or ""

    def parse(self, reading: "Reading") -> Rule | None:
        from akinator.formats.adr import record
        from akinator.formats.scope import globs

        rule = record.parse(reading, DecisionRecords.name)
        if rule is None or rule.scope:
            return rule
        package = self.home(reading.file)
        scope = (f"{globs.escape(package)}/**",) if package else ()
        return structs.replace(rule, scope=scope, is_background=True)


def _is_in_usual_place(file: str) -> bool:
    """Return whether a file of any format lies, and is named, as a decision record would be."""
    folder, _, name = file.rpartition("/")
    if _package(folder) is None:
        return False
    # A folder named `adr` or `decisions` may also be code, with a changelog and notes beside it.
    return bool(re.match(_NUMBERED, name.lower())) or _holds_only_records(folder)


@cache
def _package(folder: str) -> str | None:
    """Return the package that a folder of records speaks for, or None for any other folder."""
    lowered = folder.lower()
    # The hook asks this of every guide, and most repositories need no pattern compiled for it.
    if "adr" not in lowered and "decision" not in lowered:
        return None
    names = lowered.split("/")
    records_at = _first(_ADR_FOLDER, names)
    if records_at is None or _first(_NOT_THE_PROJECTS, names) is not None:
        return None
    if re.search(_AGENTS_PROMPTS, lowered):
        return None
    end = _first(_DOCUMENTATION, names[:records_at])
    if end is None:
        end = records_at
    return "/".join(folder.split("/")[:end])


@cache
def _holds_only_records(folder: str) -> bool:
    """Return whether a folder is itself named for records, and is part of some documentation."""
    *above, name = folder.lower().split("/")
    return bool(re.fullmatch(_ADR_FOLDER, name)) and _first(_DOCUMENTATION, above) is not None


def _first(pattern: str, names: Sequence[str]) -> int | None:
    """Return the position of the first name that matches."""
    return next((at for at, name in enumerate(names) if re.fullmatch(pattern, name)), None)
