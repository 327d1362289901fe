"""Writes the manual's tables of settings, fields, limits and sources. `make docs` runs it.

Each description is the comment above a definition, or a `:field name:` entry in the docstring of
a parser. A definition without one stops the build.
"""

import inspect
import re
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import get_args

from msgspec import NODEFAULT, Struct, json, structs

from akinator.conflicts.grammar import parse
from akinator.conflicts.grammar.additions import Additions
from akinator.dashboard import cards, data, selection
from akinator.evaluation.probes import CAPABILITIES
from akinator.formats.reading import Reading
from akinator.formats.scope import globs
from akinator.formats.yaml import reading as yaml_reading
from akinator.importers.junit import document as junit_document
from akinator.lineage import graph, nodes
from akinator.model import config, entries
from akinator.model import limits as stated_limits
from akinator.playbook.fleet.events import FleetEvent
from akinator.playbook.settings import Settings
from akinator.sources.registry import SOURCES
from akinator.sources.tool import ToolSource

_COMMENTED_NAME = r'(?m)((?:^ *#.*\n)+) *"?([\w ]+?)(?:",|"?:| =)'
_DOCUMENTED_FIELD = r"(?m)^:field (\w+): (.*(?:\n .*)*)"

_KIBIBYTE = 1024
_MEBIBYTE = 1024 * 1024

_SETTING_TABLES = {
    **{
        field.name: field.type
        for field in structs.fields(config.Config)
        if isinstance(field.default, Struct)
    },
    # The features that use these two check them, so `Config` holds them as plain mappings.
    "vocabulary": Additions,
    "playbook": Settings,
}
# The limits that are defined beside the code that applies them.
_OTHER_LIMITS = {
    yaml_reading: ("MAX_DEPTH", "MAX_EXPANDED"),
    globs: ("GLOB_CHARACTERS", "GLOB_WILDCARDS"),
    junit_document: ("_DEEPEST",),
    parse: ("_MOST_CHARACTERS", "_MOST_CLAIMS"),
    graph: ("_EDGES_OF_A_KIND", "_NODES_EACH_WAY"),
    data: ("_MOST_FILES", "_MOST_LISTED", "_MOST_DEBTS", "_MOST_CASES"),
    selection: ("MOST_ENTRIES",),
    cards: ("_LONGEST_FIELD", "_LONGEST_TEXT", "_ALL_TEXTS"),
}
_ATTACHMENTS = {"always": "everywhere", "on-request": "on request"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table."""
    lines = [_row(headings), "|---" * len(headings) + "|", *map(_row, rows)]
    return "\n".join(lines)


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def comments(owner: ModuleType | type) -> dict[str, str]:
    """Return the comment above each name that a module or a class defines."""
    found = re.findall(_COMMENTED_NAME, inspect.getsource(owner))
    return {name: " ".join(re.sub(r"(?m)^ *#", "", comment).split()) for comment, name in found}


def fields(record: type[Struct]) -> str:
    """Return a table of a record's fields, under the names that they have in JSON."""
    meanings = comments(record)
    rows = [(f"`{field.encode_name}`", meanings[field.name]) for field in structs.fields(record)]
    return table(("Field", "Meaning"), rows)


def input_fields(record: type[Struct]) -> str:
    """Return a table of the fields that a user writes, with their defaults."""
    meanings = comments(record.__base__) | comments(record)
    rows = [
        (f"`{field.name}`", meanings[field.name] + _default(field))
        for field in structs.fields(record)
    ]
    return table(("Field", "Meaning"), rows)


def choices(heading: str, module: ModuleType, names: Iterable[str]) -> str:
    """Return a table of the values that a module lists, each with the comment above it."""
    meanings = comments(module)
    return table((heading, "Meaning"), [(f"`{name}`", meanings[name]) for name in names])


def capabilities() -> str:
    """Return a table of what must hold under each injected fault."""
    rows = [(capability.name, _summary(capability.probe)) for capability in CAPABILITIES]
    return table(("Capability", "What must hold"), rows)


def documented_fields(parser: ModuleType) -> dict[str, str]:
    """Return the meaning of each frontmatter field that a parser's docstring describes."""
    found = re.findall(_DOCUMENTED_FIELD, parser.__doc__)
    return {name: " ".join(meaning.split()) for name, meaning in found}


def frontmatter(parser: ModuleType) -> str:
    """Return a table of the frontmatter fields that a parser reads."""
    rows = [(f"`{name}`", meaning) for name, meaning in documented_fields(parser).items()]
    return table(("Field", "Meaning"), rows)


def settings() -> str:
    """Return a table of all the settings of akinator.toml."""
    not_settings = ("strays", *_SETTING_TABLES)
    rows = _setting_rows(config.Config, prefix="", leave_out=not_settings)
    for name, record in _SETTING_TABLES.items():
        rows += _setting_rows(record, prefix=f"{name}.")
    return table(("Setting", "Meaning"), rows)


def _setting_rows(
    record: type[Struct], prefix: str, leave_out: Sequence[str] = ()
) -> list[Sequence[str]]:
    meanings = comments(record)
    return [
        (f"`{prefix}{field.name}`", meanings[field.name] + _default(field))
        for field in structs.fields(record)
        if field.name not in leave_out
    ]


def _default(field: structs.FieldInfo) -> str:
    if field.required:
        return " Required."
    if field.default is NODEFAULT or not field.default:
        return ""
    return f" Default: `{json.encode(field.default).decode()}`."


def limits() -> str:
    """Return a table of the stated limits."""
    names_by_module = {stated_limits: filter(str.isupper, vars(stated_limits)), **_OTHER_LIMITS}
    rows = []
    for module, names in names_by_module.items():
        meanings = comments(module)
        rows += [(meanings[name], _amount(vars(module)[name], meanings[name])) for name in names]
    return table(("What is limited", "At most"), rows)


def _amount(number: int, meaning: str) -> str:
    if not meaning.startswith("The size"):
        return f"{number:,}"
    if number >= _MEBIBYTE:
        return f"{number / _MEBIBYTE:g} MiB"
    return f"{number / _KIBIBYTE:g} KiB"


def ruling_classes() -> str:
    """Return the classes of decision that only their own commands can write."""
    families = [f"{prefix}*" for prefix in entries._RULING_PREFIXES]
    return _listed([*sorted(entries._RULING_CLASSES), *families]) + "."


def edges() -> str:
    """Return a table of the kinds of edge in a graph."""
    return choices("`why`", nodes, get_args(nodes.Why))


def fleet_events() -> str:
    """Return a table of the events that a fleet of routers reports and is told."""
    rows = []
    for event in get_args(FleetEvent):
        tag = event.__struct_config__.tag
        rows.append((f"`{tag}`", _listed(event.__struct_fields__), _summary(event)))
    return table(("`event`", "Other fields", "Meaning"), rows)


def _summary(documented: object) -> str:
    """Return the first paragraph of a docstring, on one line."""
    first_paragraph = inspect.getdoc(documented).split("\n\n")[0]
    return " ".join(first_paragraph.split())


def sources() -> str:
    """Return a table of each coding tool's rule files, and where their rules apply."""
    rows = []
    for source in SOURCES:
        if isinstance(source, ToolSource):
            rows += _source_rows(source)
    return table(("Tool", "Files", "Scope fields", "Without them it applies"), rows)


def _source_rows(source: ToolSource) -> list[Sequence[str]]:
    """Return a row for a tool's folders of rules, and one for its single files."""
    rows: list[Sequence[str]] = []
    if source.folders:
        files = [f"{folder.path}/**/*{folder.suffix}" for folder in source.folders]
        scope_fields = filter(None, (source.scope_field, *source.attachment_fields))
        unscoped = source.attachment(Reading(files[0], ""))
        rows.append((source.title, _listed(files), _listed(scope_fields), _ATTACHMENTS[unscoped]))
    if source.guides:
        files = [guide.path for guide in source.guides]
        reach = "to its folder" if source.guides[0].nests else "everywhere"
        rows.append((source.title, _listed(files), "", reach))
    return rows


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
