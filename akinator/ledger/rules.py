"""The methods of `Ledger` for rules and their evolution."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.results import Recorded


class RuleMethods(LedgerBase):
    """Rules and their evolution."""

    def rules(
        self, *, paths: str | Sequence[str] = (), all: bool = False
    ) -> list[akinator.RuleRow]:
        """List the rules in force.

        :param paths: Only the rules that govern one of these paths, which need not exist.
        :param all: Also list drafts, superseded rules and retired rules.
        """
        from akinator.rules import listing

        return self._read(listing.rules, paths=as_list(paths), all=all)

    def add_rule(
        self,
        title: str,
        *,
        scope: str | Sequence[str] = (),
        mandates: str | Sequence[str] = (),
        from_failure: str = "",
    ) -> Recorded:
        """Add a rule under the next free number. A worker's rule is a draft.

        :param title: The rule in one line.
        :param scope: Globs of the paths that it governs. Without any, it governs every path.
        :param mandates: Its demands, one sentence each.
        :param from_failure: The failure that introduced it.
        """
        from akinator.rules import authoring

        return self._write(
            authoring.add,
            title,
            scope=as_list(scope),
            mandates=as_list(mandates),
            from_failure=from_failure,
        )

    def adopt_rule(self, line: str) -> Recorded:
        """Make one line of a tool's rule file a numbered rule. That file is left as it is.

        A worker's rule is a draft.

        :param line: The line, as `CLAUDE.md:42`.
        """
        from akinator.rules import adoption

        return self._write(adoption.adopt, line)

    def set_rule(
        self,
        rule: str,
        *,
        scope: str | Sequence[str] = (),
        from_failure: str = "",
        accept: bool = False,
        why: str = "",
        adr: str = "",
    ) -> Recorded:
        """Change a rule's scope or origin, or put a draft in force.

        :param rule: The rule, as `07`, `7`, `rule/07` or `CLAUDE.md:42`.
        :param scope: Globs that replace its scope.
        :param from_failure: The failure that introduced it.
        :param accept: Put a draft in force.
        :param why: The reason, for the log.
        :param adr: The file of the decision record that explains it.
        """
        from akinator.rules import authoring

        return self._write(
            authoring.change,
            rule,
            scope=as_list(scope),
            from_failure=from_failure,
            accept=accept,
            why=why,
            adr=adr,
        )

    def retire_rule(self, rule: str, *, why: str) -> Recorded:
        """End a rule without a successor. Its file stays.

        A draft is rejected instead, so that it never comes to supersede anything.

        :param rule: The rule, as `07`, `7`, `rule/07` or `CLAUDE.md:42`.
        :param why: The reason, for the log.
        """
        from akinator.rules import authoring

        return self._write(authoring.retire, rule, why=why)

    def caused(self, rule: str, failure: str, *, undo: bool = False) -> Recorded:
        """Note in a rule's frontmatter that it caused a failure.

        :param rule: The rule, as `07`, `7`, `rule/07` or `CLAUDE.md:42`.
        :param failure: The failure, or the start of its id.
        :param undo: Take the note back.
        """
        from akinator.rules import failures

        return self._write(failures.caused, rule, failure, undo=undo)

    def awaiting_evolution(self) -> list[akinator.Debt]:
        """List the rules in force that caused a failure whose cost nobody has accepted."""
        from akinator.rules import awaiting

        return self._read(awaiting.awaiting)

    def evolve(self, *rules: str) -> akinator.Brief:
        """Describe what a rule protects, what it cost, and what its replacement must satisfy.

        :param rules: One rule, or two that conflict.
        """
        from akinator.rules import brief

        return self._read(brief.brief, *rules)

    def draft_successor(self, rules: str | Sequence[str]) -> Recorded:
        """Write a successor as a draft that carries what it must satisfy.

        :param rules: One rule, or two that conflict.
        """
        from akinator.rules import evolution

        return self._write(evolution.draft, as_list(rules))

    def keep_rule(self, rule: str, *, why: str) -> Recorded:
        """Accept what a rule has cost so far, until it causes another failure.

        :param rule: The rule, as `07`, `7`, `rule/07` or `CLAUDE.md:42`.
        :param why: The reason, for the log.
        """
        from akinator.rules import evolution

        return self._write(evolution.keep, rule, why=why)

    def supersede(
        self, old: str | Sequence[str], *, by: str, why: str = "", adr: str = ""
    ) -> Recorded:
        """Replace rules with a successor. The old files stay.

        :param old: The rules to replace.
        :param by: Their successor. A draft is put in force.
        :param why: The reason, for the log.
        :param adr: The file of the decision record that explains it.
        """
        from akinator.rules import evolution

        return self._write(evolution.supersede, as_list(old), by=by, why=why, adr=adr)
