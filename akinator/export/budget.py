"""What fits in `AGENTS.md`, of which Codex reads only so much."""

import posixpath
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from akinator.export import agents_block, rule_text
from akinator.export.checkout import AGENTS_MD, SharedFiles
from akinator.model.documents import Rule
from akinator.model.results import counted
from akinator.sources.registry import source_of
from akinator.store.context import Context

# Codex reads one file in each folder, from the repository's top down to where it was started,
# and stops at this many bytes in all. So a long root file cuts off the nested ones.
SHARED_BYTES = 32 * 1024
OVERRIDE = "AGENTS.override.md"  # Codex reads it in place of the AGENTS.md beside it

_BRIEF_HEADING = "### More rules, each in its own file"
_LOOKUP = "`akinator rule list --for PATH` lists the rules that govern a file."
_NO_RULE = "No rule is in force."
_FRAME_BYTES = 200  # for the heading, a formatter's comment, the count of the rest and the look-up
_GAP = "\n\n"


class BlockContents(NamedTuple):
    """The rules that the block gives in full, those that it points to, and the rest."""

    in_full: list[Rule]
    in_brief: list[Rule]
    left_out: list[Rule]

    def body(self) -> str:
        """Return the block's text."""
        parts = [agents_block.section(rule) for rule in self.in_full]
        if self.in_brief:
            items = [rule_text.in_brief(rule) for rule in self.in_brief]
            parts += [_BRIEF_HEADING, rule_text.as_list(items)]
        if self.left_out:
            left_out = counted(len(self.left_out), "rule")
            parts.append(f"Not listed for lack of room: {left_out}. {_LOOKUP}")
        elif self.in_brief:
            parts.append(_LOOKUP)
        return _GAP.join(parts) or _NO_RULE


def fit(rules: Sequence[Rule], room: int, only_in_brief: Collection[str] = ()) -> BlockContents:
    """Name as many rules as there is room for, then give as many of those as possible in full.

    :param only_in_brief: The ids of rules that are never given in full.
    """
    whole = BlockContents(
        in_full=[rule for rule in rules if rule.id not in only_in_brief],
        in_brief=[rule for rule in rules if rule.id in only_in_brief],
        left_out=[],
    )
    if size(whole.body()) <= room:
        return whole

    room -= _FRAME_BYTES
    # A rule for every file gains most from a file that is always loaded.
    by_need = sorted(rules, key=lambda rule: (bool(rule.scope), not source_of(rule).is_own))
    brief_sizes = {}
    for rule in by_need:
        brief_size = size(rule_text.in_brief(rule) + "\n")
        if brief_size <= room:
            brief_sizes[rule.id] = brief_size
            room -= brief_size
    full_ids = set()
    for rule in by_need:
        if rule.id in only_in_brief or rule.id not in brief_sizes:
            continue
        growth = size(agents_block.section(rule) + _GAP) - brief_sizes[rule.id]
        if growth <= room:
            full_ids.add(rule.id)
            room -= growth
    brief_ids = brief_sizes.keys() - full_ids
    return BlockContents(
        in_full=[rule for rule in rules if rule.id in full_ids],
        in_brief=[rule for rule in rules if rule.id in brief_ids],
        left_out=[rule for rule in rules if rule.id not in brief_sizes],
    )


def size(text: str) -> int:
    """Return the bytes with Windows line ends, so that every checkout makes the same choice."""
    unix = text.replace("\r\n", "\n")
    return len(unix.encode()) + unix.count("\n")


def taken_by_other_files(ctx: Context, files: SharedFiles) -> int:
    """Return the most bytes that Codex reads beside the root's file, wherever it is started."""
    sizes = _nested_sizes(ctx, files)
    deepest = 0
    for folder in sizes:
        chain = [folder, *map(str, PurePosixPath(folder).parents)]
        deepest = max(deepest, sum(sizes.get(step, 0) for step in chain))
    return deepest + sum(_size_above(ctx, files, folder) for folder in files.folders_above())


def _nested_sizes(ctx: Context, files: SharedFiles) -> dict[str, int]:
    """Return the size of the file that Codex reads in each folder below the root."""
    sizes: dict[str, int] = {}
    root_file = files.real(AGENTS_MD)
    for file in ctx.index.lister.repo_files():
        folder, name = posixpath.split(file)
        if not folder or name not in (AGENTS_MD, OVERRIDE):
            continue
        # A link to the root's file repeats it, so nothing is lost where it is cut off.
        if files.real(file) == root_file:
            continue
        if name == OVERRIDE or folder not in sizes:
            sizes[folder] = size(files.text(file)) + size(_GAP)
    return sizes


def _size_above(ctx: Context, files: SharedFiles, folder: str) -> int:
    for name in (OVERRIDE, AGENTS_MD):
        if files.has(f"{folder}/{name}"):
            return (ctx.root / folder / name).stat().st_size + size(_GAP)
    return 0
