"""The logged rulings on promoted rules: approvals, rejections, suspensions and the like."""

from collections import defaultdict

from akinator.model.entries import Entry, Role
from akinator.playbook import entries
from akinator.playbook.entries import RulingData, ruling_data
from akinator.store.context import Context

_CLASSES = (
    entries.APPROVAL,
    entries.REJECTION,
    entries.ACTIVATION,
    entries.SUSPENSION,
    entries.RESUME,
)


class Rulings:
    """The rulings by rule, oldest first.

    They are read from the log alone, so that a broken rule file or spec never hides a suspension.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        logged = [entry for name in _CLASSES for entry in ctx.log.select("decision", name)]
        logged.sort(key=lambda entry: (entry.at, entry.id))
        self._live_ids = {entry.id for entry in ctx.log.live(logged)}
        self._by_rule: dict[str, list[Entry]] = defaultdict(list)
        for entry in logged:
            # No command lets a worker rule, so such a line was written by hand.
            if entry.refs and entry.role != Role.WORKER:
                self._by_rule[entry.refs[0]].append(entry)

    def ever(self, rule: str) -> list[Entry]:
        """Return all the rulings on a rule, withdrawn ones too."""
        return self._by_rule.get(rule, [])

    def ever_approved(self, rule: str) -> list[RulingData]:
        """Return what each approval of a rule approved, withdrawn ones too."""
        return [ruling_data(entry) for entry in self.ever(rule) if entry.cls == entries.APPROVAL]

    def live(self, rule: str, *classes: str) -> list[Entry]:
        """Return the rulings of these classes on a rule that no correction has withdrawn."""
        of_classes = [entry for entry in self.ever(rule) if entry.cls in classes]
        return [entry for entry in of_classes if entry.id in self._live_ids]

    def suspensions(self, rule: str) -> list[Entry]:
        """Return the suspensions of a rule that are in force."""
        # A resume names what it lifts, so it cannot lift a suspension that its author never saw.
        lifted = {ref for resume in self.live(rule, entries.RESUME) for ref in resume.refs}
        return [entry for entry in self.live(rule, entries.SUSPENSION) if entry.id not in lifted]

    def suspended(self) -> dict[str, str]:
        """Return each suspended rule, and why it is."""
        reasons = {}
        for rule in self._by_rule:
            suspensions = self.suspensions(rule)
            if suspensions:
                reasons[rule] = suspensions[0].why or "no reason given"
        return reasons

    def next_time(self, rule: str) -> str:
        """Return the time for a new ruling, which puts it after all the others on its rule."""
        return entries.time_after(self._ctx, self.ever(rule))
