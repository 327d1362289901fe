"""A path that is not there, with the facts that the reasons for doubt weigh."""

import re
from dataclasses import dataclass

from akinator.stale.earlier_pages import EarlierPages
from akinator.stale.paths.lookup import PathLookup, Trace
from akinator.stale.paths.mentions import PathMention
from akinator.stale.paths.page_paths import PagePaths
from akinator.stale.repository import Repository

# Three words or more, as in `rate-limit-banner.tsx` or `RateLimitBanner.tsx`.
_DISTINCTIVE = r"[A-Za-z][a-z]+(?:[-_A-Z][a-z]+){2,}(?:\.[a-z]+)+"


@dataclass(frozen=True)
class MissingPath:
    """A mention and what became of its path, among the other paths of its `page`."""

    mention: PathMention
    trace: Trace
    page: PagePaths
    repository: Repository
    lookup: PathLookup
    earlier_pages: EarlierPages

    @property
    def is_bare(self) -> bool:
        """Whether it is one name, with no folder."""
        return "/" not in self.trace.tail

    @property
    def is_distinctive(self) -> bool:
        """Whether the name is too particular to be a chance namesake."""
        return bool(re.fullmatch(_DISTINCTIVE, self.mention.name))

    @property
    def is_in_skill(self) -> bool:
        return self.mention.statement.page.kind == "skill"

    @property
    def is_in_skill_or_tree(self) -> bool:
        return self.is_in_skill or self.mention.form == "tree"

    @property
    def is_in_inventory(self) -> bool:
        return self.page.has_in_inventory(self.mention)

    @property
    def is_removed_folder(self) -> bool:
        # Git records the removal of files alone.
        is_removed_file = self.trace.path in self.repository.history.removed
        return self.trace.fate == "removed" and not is_removed_file

    @property
    def page_before_removal(self) -> str:
        """The page as it was just before the path was removed, or "" if it is younger."""
        commit = self.lookup.removals[self.trace.path].commit
        return self.earlier_pages.text_before(commit, self.mention.statement.page.file)

    @property
    def was_named_while_there(self) -> bool:
        """Whether the page had this name before the path was removed."""
        return self.mention.name in self.page_before_removal

    @property
    def was_once_true(self) -> bool:
        """Whether the page had the whole line, as it is now, before the path was removed."""
        return self.mention.statement.text.strip() in self.page_before_removal
