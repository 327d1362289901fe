"""Writing the rules in force where each coding tool looks for them."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from akinator.export import agents_block
from akinator.export import existing as generated
from akinator.export.rule_files import TOOLS, Tool
from akinator.formats.markdown import frontmatter, marks
from akinator.formats.new_text import choice
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.store.context import Context

TARGETS = (*TOOLS, "agents")
State = Literal["missing", "outdated", "stale"]
_Edit = tuple[str, State, str | None]


class Drift(Struct, frozen=True):
    """A file that differs from what the rules say. A `stale` one belongs to no rule in force."""

    file: str
    state: State


class Export(Struct, frozen=True):
    rules: int
    drift: list[Drift]
    notes: list[str]


def check(ctx: Context, *, to: Sequence[str] = ()) -> Export:
    """What `export` would change."""
    return _plan(ctx, to)[0]


def export(ctx: Context, *, to: Sequence[str] = ()) -> Export:
    """Write the rules in force for each tool in `to`, or for all. Gives the drift that was mended."""
    ctx.require_supervisor("export rules")
    found, edits = _plan(ctx, to)
    for file, _, text in edits:
        ctx.write.put(file, text)
    return found


def _plan(ctx: Context, to: Sequence[str]) -> tuple[Export, list[_Edit]]:
    targets = {choice(name, TARGETS, "target") for name in to} or set(TARGETS)
    known = ctx.docs.rules()
    rules = [
        rule
        for rule in known
        if rule.binds_people and rule.source != "agents" and not rule.on_request
    ]
    notes = [
        f"{it.file} cannot be read, so it is left out. See `akinator check`."
        for it in known
        if it.status == "invalid"
    ]
    _refuse_shared_ids(rules)
    edits: list[_Edit] = []
    for name, tool in TOOLS.items():
        if name in targets:
            edits += _edits_for(ctx, tool, [rule for rule in rules if rule.source != name])
            if rules and ctx.git.ignore_line(f"{tool.folder}/rule{tool.suffix}"):
                notes.append(
                    f"git ignores {tool.folder}, so other clones will not get those files."
                )
    if "agents" in targets:
        before = ctx.write.read(agents_block.FILE)
        after, is_short = agents_block.with_rules(before or "", rules)
        if after != (before or ""):
            edits.append((agents_block.FILE, "missing" if before is None else "outdated", after))
        if is_short:
            notes.append(
                f"{agents_block.FILE} lists rules by title alone: some agents read only its first 32 KiB."
            )
    return Export(len(rules), [Drift(file, state) for file, state, _ in edits], notes), edits


def _refuse_shared_ids(rules: Sequence[Rule]) -> None:
    files: dict[str, str] = {}
    for rule in rules:
        if (first := files.setdefault(rule.id, rule.file)) != rule.file:
            raise Refusal(
                f"{first} has the id {rule.id} too", "Give one of them another id.", file=rule.file
            )


def _edits_for(ctx: Context, tool: Tool, rules: Sequence[Rule]) -> Iterator[_Edit]:
    present = generated.files_in(ctx.place, tool.folder, tool.suffix)
    for rule in rules:
        file, text = tool.file(rule), tool.text(rule)
        if (before := present.pop(file, None)) is None:
            yield file, "missing", text
        elif before != text:
            if not _is_ours(before):
                raise Refusal(
                    f"export did not write this file, and {rule.id} needs its name",
                    "Move it.",
                    file=file,
                )
            yield file, "outdated", text
    yield from ((file, "stale", None) for file, text in present.items() if _is_ours(text))


def _is_ours(text: str) -> bool:
    return marks.is_generated(frontmatter.body(text))
