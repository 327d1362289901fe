"""An exported playbook in service, with the suspensions and resumes that it was sent."""

import logging
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from akinator.model import ids
from akinator.playbook import runtime_file
from akinator.playbook.conditions import require_cel
from akinator.playbook.definition import Definition, Provenance
from akinator.playbook.fleet.events import FleetRuling, ResumeEvent, SuspensionEvent
from akinator.playbook.grounds import Grounds
from akinator.playbook.routing import RoutingTable, ServingRule
from akinator.playbook.spec import Spec
from akinator.playbook.spec_file import read_spec
from akinator.store import named_files

_LONGEST_ID = 128
_logger = logging.getLogger("akinator.router")


class ExportedPlaybook(NamedTuple):
    """A checked playbook, with its spec. Unlike a routing table, it can be pickled."""

    rules: tuple[Definition, ...]
    spec: Spec

    @classmethod
    def from_files(cls, playbook: str | Path, spec: str | Path) -> "ExportedPlaybook":
        """Read both files, or raise Refusal."""
        domain = read_spec(named_files.read_text(spec), str(spec))
        return cls.from_text(named_files.read_text(playbook), str(playbook), domain)

    @classmethod
    def from_text(cls, text: str, file: str, spec: Spec) -> "ExportedPlaybook":
        """Read a playbook's text, or raise Refusal if the stream runtime would."""
        require_cel()
        playbook = runtime_file.read_playbook(text, file)
        runtime_file.check_playbook(playbook, spec, file, text)
        return cls(playbook.rules, spec)


class Deployment:
    """The active rules of an export, after some rulings. A change makes a new one.

    :ivar suspended: Each suspended rule, and why it is.
    """

    def __init__(self, export: ExportedPlaybook, rulings: Iterable[FleetRuling] = ()) -> None:
        self.export = export
        self.rulings = list(rulings)
        self.suspended: dict[str, str] = {}
        names = rule_names(rule.id for rule in export.rules)
        active = [rule for rule in export.rules if rule.mode == "active"]
        serving = [self._put_in_service(names[rule.id], rule) for rule in active]
        self.table = RoutingTable(serving, export.spec)

    def warn_if_idle(self, ruling: FleetRuling) -> None:
        """Warn of a person's ruling that names no serving rule, since it may be misspelled."""
        if isinstance(ruling, SuspensionEvent) and ruling.term:
            return
        if not any(_is_about(ruling, rule.id, rule.definition) for rule in self.table.rules):
            _logger.warning("No active rule is called %r, so nothing changes for now.", ruling.rule)

    def _put_in_service(self, name: str, definition: Definition) -> ServingRule:
        """Return a rule in its present term, and note it in `suspended` if it is."""
        resumes = 0
        for ruling in self.rulings:
            if not _is_about(ruling, name, definition):
                continue
            if isinstance(ruling, ResumeEvent):
                resumes += 1
                self.suspended.pop(name, None)
            elif ruling.term in ("", _term(name, definition, resumes)):
                self.suspended.setdefault(name, reason_of(ruling))
        # A stream engine sends the rule along with each match, so its history is left behind.
        lean = replace(definition, envelope={}, provenance=Provenance(), reads=None)
        kind_digest = definition.pinned_kind.digest or ""
        return ServingRule(name, lean, kind_digest, _term(name, definition, resumes))


def rule_names(playbook_ids: Iterable[str]) -> dict[str, str]:
    """Return, for each id in a playbook, the name that a ledger would give the rule."""
    stems = {rule: ids.slug(rule, _LONGEST_ID) for rule in playbook_ids}
    uses = Counter(stems.values())
    names = {}
    for rule, stem in stems.items():
        # `a.b` and `a-b` must not share a name, since they would then share a cap.
        names[rule] = f"rule/{stem if uses[stem] == 1 else rule}"
    return names


def reason_of(suspension: SuspensionEvent) -> str:
    """Return why a rule is suspended, in the words that a ledger would use."""
    if not suspension.detail:
        return suspension.cause
    return str(Grounds(suspension.cause, suspension.detail))


def is_term_of(term: str, name: str) -> bool:
    return term.startswith(f"{name} ")


def _term(name: str, definition: Definition, resumes: int) -> str:
    return f"{name} {definition.version}.{resumes}"


def _is_about(ruling: FleetRuling, name: str, definition: Definition) -> bool:
    is_named = ruling.rule in (name, ids.short(name), definition.id)
    return is_named and ruling.version in (0, definition.version)
