"""Which exported files a tool loads, so that it gets each rule, and if possible only once."""

import posixpath
from collections.abc import Mapping

from akinator.export.checkout import AGENTS_MD, LocalFiles
from akinator.formats.markdown import imports
from akinator.model.documents import Rule
from akinator.sources.protocol import ExportFormat
from akinator.sources.registry import EXPORT_TARGETS

TOOLS = {
    name: source.export_format for name, source in EXPORT_TARGETS.items() if source.export_format
}


def loads_original(tool: ExportFormat, rule: Rule) -> bool:
    """Return whether a tool gets a rule with no export: as its own file, or through an import."""
    return any(TOOLS.get(name) is tool for name in (rule.source, *rule.also_loaded_by))


def hiding_agents_md(tool: ExportFormat, files: LocalFiles) -> list[str]:
    """Return the files that keep a tool from loading `AGENTS.md`. With none, it loads it."""
    candidates = [
        posixpath.normpath(f"{folder}/{name}")
        for folder in (".", *files.folders_above())
        for name in tool.prefers_to_agents_md
    ]
    preferred = [file for file in candidates if files.has(file)]
    if any(_brings_agents_md(file, files) for file in preferred):
        return []
    return preferred


def _brings_agents_md(file: str, files: LocalFiles) -> bool:
    """Return whether a file imports `AGENTS.md`, or is the same file through a link."""
    imported = [found.path for found in imports.find(file, files.text(file)) if found.is_certain]
    return files.real(AGENTS_MD) in map(files.real, [file, *imported])


def times_block_is_loaded(tool: ExportFormat, files: LocalFiles) -> int:
    """Return how often a tool loads the block, at worst."""
    if hiding_agents_md(tool, files):
        return 0
    # One that also loads another tool's guides finds a link to `AGENTS.md` under both names.
    guides = [guide for other in tool.also_loads for guide in TOOLS[other].prefers_to_agents_md]
    return 1 + [files.real(guide) for guide in guides].count(files.real(AGENTS_MD))


def most_loads_with_block(rule: Rule, block_loads: Mapping[str, int]) -> int:
    """Return how often one tool would load a rule, at worst, if the block gave it in full.

    :param block_loads: How often each tool loads the block. One that never does gets a file.
    """
    folders_with_copy = {rule.source, *rule.also_loaded_by}
    folders_with_copy.update(name for name in TOOLS if not block_loads[name])
    return max(
        block_loads[name] + len(folders_with_copy & {name, *tool.also_loads})
        for name, tool in TOOLS.items()
    )
