"""What the rest of akinator may ask of a source of rules."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from akinator.model.config import Config
from akinator.model.documents import Rule

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

# Frontmatter fields to set, by name, spelled as the file's own tool spells them.
ScopeFields = dict[str, Sequence[str] | str | bool]


class RuleFolder(Struct, frozen=True):
    """A folder in which each file with this suffix is a rule, at any depth.

    One that `nests` may also lie in a subfolder, as `web/.cursor/rules` does. In one that is
    `for_people`, an `AGENTS.md` or its like is a guide to that folder, and not one of its rules.
    The subfolders that it `leaves_out` hold something else.
    """

    path: str
    suffix: str = ".md"
    nests: bool = False
    for_people: bool = False
    leaves_out: tuple[str, ...] = ()

    def holds(self, file: str) -> bool:
        """Return whether a path from the root is a rule of this folder, where it is not nested."""
        if not file.startswith(f"{self.path}/") or not file.lower().endswith(self.suffix):
            return False
        return not any(file.startswith(f"{self.path}/{name}/") for name in self.leaves_out)


class Guide(Struct, frozen=True):
    """A single file, such as `AGENTS.md`, that governs the whole folder that it speaks for.

    `path` starts at that folder, which is the root unless the guide `nests`.
    """

    path: str
    loaded_by: tuple[str, ...]
    nests: bool = False

    def matches(self, file: str) -> bool:
        """Return whether a path from the root is this guide."""
        return file == self.path or (self.nests and file.endswith(f"/{self.path}"))


class ExportFormat(Struct, frozen=True):
    """Where `export` writes rules for a tool, and the lines of frontmatter that it gives each."""

    folder: str
    suffix: str
    frontmatter: Callable[[Rule], list[str]]
    # The other sources whose rule folders one of the tool's programs loads too.
    also_loads: tuple[str, ...] = ()
    # With one of these files there, the tool loads `AGENTS.md` only if that file imports it.
    prefers_to_agents_md: tuple[str, ...] = ()


class Source(Protocol):
    """One kind of rule file. A source inherits from this, and states only where it differs."""

    # What `Rule.source` holds for its rules.
    name: str
    # What a summary calls one of its files, and the source under which it counts them, if another.
    noun: str = "rule"
    counts_as: str = ""
    # What a sound file is that gives no rule, where that is worth telling.
    when_no_rule: str = ""

    folders: tuple[RuleFolder, ...] = ()
    guides: tuple[Guide, ...] = ()
    export_format: ExportFormat | None = None

    # For files that have no fixed place: git pathspecs that take in all that `finds` accepts.
    search_globs: tuple[str, ...] = ()
    # Where such files mostly lie, from the folder that they speak for. A command about one path
    # looks there, and spares the search.
    usual_folders: tuple[str, ...] = ()

    # akinator itself defines the format, so the files follow its conventions for ids and scopes.
    is_own: bool = False
    # Each file is a record of one decision, which is never deleted. The other kind of file is a
    # page of instructions on many subjects, which its authors rearrange freely.
    is_record: bool = False
    # Its files are guides that many tools read, so `export` need not copy them anywhere.
    is_shared: bool = False
    # Its own tools take a link to another record as prose, so a broken one is only a warning.
    links_are_prose: bool = False

    # The words that its files use for a rule in force, and for one that has ended.
    accepted_status: str = "active"
    retired_status: str = "retired"

    def parse(self, reading: "Reading") -> Rule | None:
        """Return the rule in a file, or None if it holds none. Findings go to the reading."""

    def scope_fields(self, rule: Rule, scope: tuple[str, ...], text: str) -> ScopeFields:
        """Return the fields that give a rule this scope, or raise Refusal if none can.

        :param text: The rule's file as it is now.
        """

    def rule_folders(self, config: Config) -> Sequence[RuleFolder]:
        """Return the folders that hold its rules under these settings."""
        return self.folders

    def is_searched_for(self, config: Config) -> bool:
        """Return whether the settings let its files be looked for outside its rule folders."""
        return True

    def finds(self, file: str) -> bool:
        """Return whether a file that is no guide, and is in no rule folder, is one of its rules."""
        return False

    def why_skipped(self, file: str, config: Config) -> str:
        """Return why a file that no source takes is not one of its rules, if it looks like one."""
        return ""

    def keeps_fields_at_end(self, file: str) -> bool:
        """Return whether a file without frontmatter takes new fields in a comment at its end."""
        # An agent would read frontmatter in a guide as instructions.
        return self.is_guide(file)

    def aliases(self, rule: Rule) -> set[str]:
        """Return what people may type for a rule, besides its id and its path."""
        return set()

    def serial_number(self, rule: Rule) -> str:
        """Return the number by which people cite a rule, if that is not its id.

        It is qualified so that two rules have the same one only by mistake.
        """
        return ""

    def note_on_ending(self, rule: Rule) -> str:
        """Return what is left for a person to do once a rule has ended, if anything."""
        return ""

    def loaded_by(self, file: str) -> tuple[str, ...]:
        """Return the names of the coding tools that load this file by themselves."""
        return ()

    def guide_at(self, file: str) -> Guide | None:
        """Return the guide that a file is, if it is one."""
        matching = [guide for guide in self.guides if guide.matches(file)]
        # `.claude/CLAUDE.md` also ends in `CLAUDE.md`, so the longest path decides.
        return max(matching, key=lambda guide: len(guide.path), default=None)

    def is_guide(self, file: str) -> bool:
        """Return whether a file's scope is its folder, so that no field can change it."""
        return self.guide_at(file) is not None

    def home(self, file: str) -> str:
        """Return the folder that a file speaks for, which is empty for the root.

        It is `web` for `web/AGENTS.md` and for `web/.cursor/rules/a.mdc`.
        """
        for folder in self.folders:
            above, found, _ = file.partition(f"/{folder.path}/")
            if folder.nests and found:
                return above
        guide = self.guide_at(file)
        if guide:
            return file.removesuffix(guide.path).removesuffix("/")
        return ""
