"""Which rules' patterns apply to a path."""

from collections import defaultdict
from collections.abc import Iterable

from akinator.formats.scope import globs
from akinator.model.config import CONFIG_FILE, Config
from akinator.model.documents import Rule
from akinator.model.paths import self_and_folders
from akinator.patterns import languages
from akinator.store.areas import area_of


class PatternRules:
    """The rules that forbid something, whatever their status, arranged to be looked up by path."""

    def __init__(self, config: Config, rules: Iterable[Rule]) -> None:
        self.rules = [rule for rule in rules if rule.forbid]
        self._config = config
        # So a path is tested only against the rules whose scope starts in a folder above it.
        self._positions_by_prefix: dict[str, set[int]] = defaultdict(set)
        for position, rule in enumerate(self.rules):
            for prefix in globs.prefixes(rule.matched_scope):
                self._positions_by_prefix[prefix].add(position)
        self._positions_by_folder: dict[str, set[int]] = {}

    @property
    def prefixes(self) -> list[str]:
        """Paths under which lies all that the rules apply to. The root is the empty text."""
        return sorted(self._positions_by_prefix)

    def over(self, path: str) -> list[Rule]:
        """Return the rules whose scope takes in a path, and whose exceptions do not."""
        positions = self._positions_over(path.rpartition("/")[0])
        if path in self._positions_by_prefix:
            positions = positions | self._positions_by_prefix[path]
        if not positions:
            return []
        near = [self.rules[position] for position in sorted(positions)]
        found = [rule for rule in near if _takes_in(rule, path)]
        if found and self._has_to_quote_patterns(path):
            return []
        return found

    def _positions_over(self, folder: str) -> set[int]:
        """Return the positions of the rules whose scope starts in a folder or above it."""
        # Climbing from each of 200,000 files took 1.2 s.
        if folder not in self._positions_by_folder:
            above = [self._positions_by_prefix.get(each, ()) for each in self_and_folders(folder)]
            self._positions_by_folder[folder] = set().union(*above)
        return self._positions_by_folder[folder]

    def _has_to_quote_patterns(self, path: str) -> bool:
        """Return whether a file is the ledger's, or a report of findings."""
        # Code may share a folder such as `rules/` with the ledger, and is not spared.
        if path.endswith(languages.SUFFIXES):
            return False
        if path == CONFIG_FILE or path.endswith(".sarif"):
            return True
        if self._config.folders.holds_record(path):
            return True
        return area_of(self._config, path) is not None


def _takes_in(rule: Rule, path: str) -> bool:
    if rule.exceptions and globs.matches(rule.exceptions, path):
        return False
    return globs.matches(rule.matched_scope, path)
