"""Working out what an export changes, before anything is written."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from akinator.export import agents_block, budget, destinations, loading, rule_files, rule_text
from akinator.export.checkout import AGENTS_MD, LocalFiles, SharedFiles
from akinator.export.lesson_index import lesson_index
from akinator.export.loading import TOOLS
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.sources.protocol import ExportFormat
from akinator.store.context import Context

State = Literal["missing", "outdated", "stale"]

_MOST_LOADS = 2


class Edit(NamedTuple):
    """A file's state, and the text that mends it. None removes it."""

    file: str
    state: State
    text: str | None


class Plan:
    """The edits that bring an export up to date, and what people should know about them."""

    def __init__(self, ctx: Context, files: SharedFiles) -> None:
        self._ctx = ctx
        self._files = files
        self.edits: list[Edit] = []
        self.notes: list[str] = []
        self.removes_a_rule = False

    def add_fewest_copies(self, rules: Sequence[Rule]) -> None:
        """Put the rules in `AGENTS.md`, and in a tool's folder only if it would lack them.

        Every tool can load `AGENTS.md`, and some load nothing else. So that is the one place
        from which all get a rule once.
        """
        loads = {
            name: loading.times_block_is_loaded(tool, self._files) for name, tool in TOOLS.items()
        }
        only_in_brief = {
            rule.id for rule in rules if loading.most_loads_with_block(rule, loads) > _MOST_LOADS
        }
        in_block = self.add_block(rules, only_in_brief)
        not_in_block = [rule for rule in rules if rule.id not in in_block]
        for name, tool in TOOLS.items():
            if loads[name]:
                self.add_files(tool, not_in_block)
                self._note_personal_guides(tool)
            else:
                self.add_files(tool, rules)

    def _note_personal_guides(self, tool: ExportFormat) -> None:
        for file in loading.hiding_agents_md(tool, LocalFiles(self._ctx)):
            self.notes.append(
                f"Here alone, {file} keeps its tool from loading {AGENTS_MD}. "
                f"Import it there with @{AGENTS_MD}."
            )

    def add_block(self, rules: Sequence[Rule], only_in_brief: Collection[str] = ()) -> set[str]:
        """Put the rules in `AGENTS.md`, and return the ids of those that it has in full."""
        file = destinations.block_file(self._ctx, self._files)
        present = self._ctx.write.read(file)
        before = present or ""
        old_block = agents_block.split(before).block
        # Through a link, the block's file can be a rule itself, whose words are there already.
        own_ids = {rule.id for rule in rules if self._files.real(rule.file) == file}
        rules = [rule for rule in rules if rule.id not in own_ids]
        room = budget.SHARED_BYTES - budget.size(agents_block.with_body(before, ""))
        room -= budget.taken_by_other_files(self._ctx, self._files)
        fit = budget.fit(rules, room, only_in_brief)
        body = fit.body()
        # The rules come first, and the lessons have the room that is left.
        index = lesson_index(self._ctx, self._files, room - budget.size(body))
        self.notes += index.notes
        if not rules and not old_block and not index.text:
            return own_ids
        after = agents_block.with_body(before, f"{body}\n\n{index.text}".rstrip())
        if after != before:
            self.edits.append(Edit(file, "missing" if present is None else "outdated", after))
        if rule_text.files_named(old_block) - rule_text.files_named(body):
            self.removes_a_rule = True

        self._note_shortening(fit, only_in_brief, overrun=budget.size(body) - room)
        if self._files.has(budget.OVERRIDE):
            self.notes.append(f"Codex reads {budget.OVERRIDE}, so it will not get the rules.")
        if self._files.personal([AGENTS_MD]):
            self.notes.append(f"git ignores {file}, so other clones will not get its rules.")
        return own_ids | {rule.id for rule in fit.in_full}

    def _note_shortening(
        self, fit: budget.BlockContents, only_in_brief: Collection[str], overrun: int
    ) -> None:
        limit = f"Codex reads only 32 KiB of {AGENTS_MD} and the nested ones together"
        if overrun > 0:
            self.notes.append(f"{limit}, and they are about {overrun:,} bytes over. Shorten them.")
        if fit.left_out:
            left_out = counted(len(fit.left_out), "rule")
            self.notes.append(f"{limit}, so it has no room even to name {left_out}.")
        shortened = [rule for rule in fit.in_brief if rule.id not in only_in_brief]
        if shortened:
            by_title = counted(len(shortened), "rule")
            self.notes.append(f"{limit}, so it gives {by_title} by title and file alone.")
        repeated = len(fit.in_brief) - len(shortened)
        if repeated:
            self.notes.append(
                f"{AGENTS_MD} gives {counted(repeated, 'rule')} by title and file alone, "
                "which one tool would otherwise load three times."
            )

    def add_files(self, tool: ExportFormat, rules: Sequence[Rule]) -> None:
        """Make a tool's folder hold a file for each of these rules, and no other generated one."""
        rules = [rule for rule in rules if not loading.loads_original(tool, rule)]
        folder = destinations.real_path(self._ctx, self._files, tool.folder)

        tools_folder = destinations.other_tools_folder_around(self._files, tool)
        read_folder = destinations.ledger_folder_around(self._ctx, self._files, folder)
        if rules and (tools_folder or read_folder):
            self.notes.append(
                f"Wrote nothing to {tool.folder}: it leads into {tools_folder or read_folder}, "
                "where the files would be read a second time."
            )
            rules = []
        if tools_folder:
            return

        present = destinations.present_files(self._ctx, self._files, folder, tool.suffix)
        for rule in rules:
            file = folder + rule_files.path_for(tool, rule).removeprefix(tool.folder)
            self._add_file(rule, file, present.pop(file, None), rule_files.text_for(tool, rule))
        for file, text in present.items():
            if rule_files.is_generated(text):
                self.edits.append(Edit(file, "stale", None))
                self.removes_a_rule = True
        if rules and self._files.personal([f"{tool.folder}/rule{tool.suffix}"]):
            self.notes.append(
                f"git ignores {tool.folder}, so other clones will not get those files."
            )

    def _add_file(self, rule: Rule, file: str, present: str | None, wanted: str) -> None:
        if present is None:
            self.edits.append(Edit(file, "missing", wanted))
        elif not rule_files.is_generated(present):
            cause = f"export did not write this file, and {rule.id} needs its name"
            raise Refusal(cause, "Move it.", file=file)
        elif not rule_files.says_the_same(present, wanted):
            self.edits.append(Edit(file, "outdated", wanted))
