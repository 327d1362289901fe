"""The promoted rules of a ledger, each with the rulings that say whether it may act."""

from collections import defaultdict

from akinator.model.entries import Entry, Role
from akinator.playbook import entries
from akinator.playbook.entries import Ruled, data_of
from akinator.store.context import Context

_CLASSES = (
    entries.APPROVAL,
    entries.REJECTION,
    entries.ACTIVATION,
    entries.SUSPENSION,
    entries.RESUME,
)


class Rulings:
    """Read from the log alone, so that a broken rule file or spec never hides a suspension."""

    def __init__(self, ctx: Context) -> None:
        made = sorted(
            (it for cls in _CLASSES for it in ctx.log.select("decision", cls)),
            key=lambda it: (it.at, it.id),
        )
        self._live = {entry.id for entry in ctx.log.live(made)}
        self._by_rule: dict[str, list[Entry]] = defaultdict(list)
        for entry in made:
            if entry.refs and entry.role != Role.WORKER:
                self._by_rule[entry.refs[0]].append(entry)

    def ever(self, rule: str) -> list[Entry]:
        """Oldest first, withdrawn ones too."""
        return self._by_rule.get(rule, [])

    def live(self, rule: str, *classes: str) -> list[Entry]:
        return [
            entry for entry in self.ever(rule) if entry.cls in classes and entry.id in self._live
        ]

    def suspensions(self, rule: str) -> list[Entry]:
        """A resume names what it lifts, so it cannot lift a suspension that its author never saw."""
        lifted = {ref for resume in self.live(rule, entries.RESUME) for ref in resume.refs}
        return [entry for entry in self.live(rule, entries.SUSPENSION) if entry.id not in lifted]

    def suspended(self) -> dict[str, str]:
        return {
            rule: found[0].why or "no reason given"
            for rule in self._by_rule
            if (found := self.suspensions(rule))
        }


def ruled(entry: Entry) -> Ruled:
    return data_of(entry, Ruled) or Ruled()
