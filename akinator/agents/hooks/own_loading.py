"""Which rules each coding agent reads from their own files, so that the hook need not give them.

Where that is not certain, a rule counts as not loaded. It is better heard twice than never.
"""

import json
import posixpath
from collections.abc import Callable
from functools import cached_property

from akinator.agents.hooks.protocol import Moment
from akinator.export.checkout import AGENTS_MD, LocalFiles
from akinator.export.current import CurrentExport
from akinator.model.documents import Rule
from akinator.model.paths import self_and_folders
from akinator.sources.registry import BY_NAME, source_of, tools_that_load
from akinator.store.context import Context

_CODEX_GUIDE_BYTES = 32 * 1024
_CODEX_OVERRIDE = "AGENTS.override.md"
_GEMINI_GUIDE = "GEMINI.md"


class OwnLoading:
    """The rule files that one agent loads, as they are now."""

    def __init__(
        self,
        ctx: Context,
        tool: str,
        *,
        attaches_on_read: bool,
        loads_guide: Callable[[str], bool | None] = lambda file: None,
        surely_loads_export: bool = True,
    ) -> None:
        """Describe an agent.

        :param attaches_on_read: Whether it loads a path's rules as it reads a file there.
        :param loads_guide: Says so for a file that it loads only at times, and else gives None.
        :param surely_loads_export: Whether every version of it loads the block in `AGENTS.md`.
        """
        self._ctx = ctx
        self._tool = tool
        self._attaches_on_read = attaches_on_read
        self._loads_guide = loads_guide
        self._surely_loads_export = surely_loads_export
        source = BY_NAME.get(tool)
        self._export = CurrentExport(ctx, source.export_format if source else None)

    def loads(self, rule: Rule, moment: Moment) -> bool:
        """Return whether the agent has a rule's text at a moment."""
        attaches = not rule.scope or (self._attaches_on_read and moment == "read")
        if attaches and (self._is_own(rule) or self._has_same_words(rule)):
            return True
        if attaches and self._export.has_file(rule):
            return True
        # A doubt is not worth repeating every rule, but it is for a file that is being changed.
        if not attaches and not self._surely_loads_export:
            return False
        return self._export.has_section(rule) and self._loads_guide(AGENTS_MD) is not False

    def _is_own(self, rule: Rule) -> bool:
        """Return whether the agent reads a rule's file, or a file that states or imports it."""
        if rule.stated_in:
            # A numbered rule that was adopted from a guide is loaded only as that guide is.
            verdicts = [self._loads_guide(statement.file) for statement in rule.stated_in]
            if None not in verdicts:
                return any(verdicts)
        elif self._tool not in rule.also_loaded_by:
            verdict = self._loads_guide(rule.file)
            if verdict is not None:
                return verdict
        return self._tool in tools_that_load(rule)

    def _has_same_words(self, rule: Rule) -> bool:
        # People keep one text under several names, such as `CLAUDE.md` and `GEMINI.md`.
        return not source_of(rule).is_record and (rule.digest, rule.scope) in self._own_texts

    @cached_property
    def _own_texts(self) -> set[tuple[str, tuple[str, ...]]]:
        return {(rule.digest, rule.scope) for rule in self._ctx.docs.rules() if self._is_own(rule)}


def of_claude(ctx: Context) -> OwnLoading:
    """Return what Claude Code loads. Any `CLAUDE.md` keeps it from reading `AGENTS.md`."""
    from akinator.sources.claude import ClaudeCode

    files = LocalFiles(ctx)

    def loads_guide(file: str) -> bool | None:
        if posixpath.basename(file) != AGENTS_MD:
            return None
        from akinator.export import loading

        if file == AGENTS_MD:
            return not loading.hiding_agents_md(ClaudeCode.export_format, files)
        names = ClaudeCode.export_format.prefers_to_agents_md
        folders = [*self_and_folders(posixpath.dirname(file)), *files.folders_above()]
        guides = [posixpath.join(folder, name) for folder in folders for name in names]
        preferred = [files.real(guide) for guide in guides if files.has(guide)]
        return not preferred or files.real(file) in preferred

    # Before version 2.1.277, it loads `AGENTS.md` only through an import in `CLAUDE.md`.
    return OwnLoading(
        ctx,
        "claude",
        attaches_on_read=True,
        loads_guide=loads_guide,
        surely_loads_export=files.has("CLAUDE.md"),
    )


def of_codex(ctx: Context) -> OwnLoading:
    """Return what Codex loads: one guide in the root, up to a size. It has no event for a read."""
    files = LocalFiles(ctx)

    def loads_guide(file: str) -> bool | None:
        if file not in (AGENTS_MD, _CODEX_OVERRIDE):
            return None
        if file == AGENTS_MD and files.has(_CODEX_OVERRIDE):
            return False
        return len(files.text(file).encode()) <= _CODEX_GUIDE_BYTES

    return OwnLoading(ctx, "codex", attaches_on_read=False, loads_guide=loads_guide)


def of_gemini(ctx: Context, settings_file: str) -> OwnLoading:
    """Return what Gemini CLI loads: the guides that its settings name."""
    try:
        named = json.loads(LocalFiles(ctx).text(settings_file))["context"]["fileName"]
    except (ValueError, LookupError, TypeError):
        named = _GEMINI_GUIDE
    names = named if isinstance(named, list) else [named]

    def loads_guide(file: str) -> bool | None:
        if file in (*names, AGENTS_MD, _GEMINI_GUIDE):
            return file in names
        return None

    return OwnLoading(ctx, "gemini", attaches_on_read=False, loads_guide=loads_guide)


def of_cursor(ctx: Context) -> OwnLoading:
    """Return what Cursor loads."""
    return OwnLoading(ctx, "cursor", attaches_on_read=True)


def of_copilot(ctx: Context) -> OwnLoading:
    """Return what Copilot loads. Not all of its programs attach a path's rules to a read."""
    return OwnLoading(ctx, "copilot", attaches_on_read=False)
