"""The ledger's own rules."""

import posixpath
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from akinator.model.config import Config
from akinator.model.documents import Rule
from akinator.sources.protocol import RuleFolder, ScopeFields, Source

if TYPE_CHECKING:
    from akinator.formats.reading import Reading


class OwnRules(Source):
    """The files in `rules/`, in the format that akinator defines."""

    name = "ledger"
    noun = "ledger rule"
    is_own = True
    is_record = True

    def rule_folders(self, config: Config) -> Sequence[RuleFolder]:
        return [RuleFolder(config.folders.rules)]

    def parse(self, reading: "Reading") -> Rule:
        from akinator.formats import rules

        return rules.parse_own(reading, self.name)

    def scope_fields(self, rule: Rule, scope: tuple[str, ...], text: str) -> ScopeFields:
        return {"scope": scope}

    def aliases(self, rule: Rule) -> set[str]:
        """Return the file's name, with and without its suffix, and the number without zeros."""
        name = posixpath.basename(rule.file)
        names = {name, posixpath.splitext(name)[0]}
        number = re.fullmatch(r"rule/0*(\d+)", rule.id)
        if number:
            names.add(number[1])
        return names
