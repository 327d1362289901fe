"""The methods of `Ledger` for rules and their evolution."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.limits import TESTED_COMMITS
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
        forbid: str | Sequence[str] = (),
        forbid_regex: str | Sequence[str] = (),
        forbid_code: str | Sequence[str] = (),
        language: str = "",
        exceptions: str | Sequence[str] = (),
    ) -> Recorded:
        """Add a rule under the next free number. A worker's rule is a draft.

        :param title: The rule in one line.
        :param scope: Globs of the paths that it governs. Without any, it governs every path.
        :param mandates: Its demands, one sentence each.
        :param from_failure: The failure that introduced it, or the id of the commit that fixed one.
        :param forbid: Text that files in its scope must not hold.
        :param forbid_regex: Regexes, in RE2's syntax, that no line in its scope may match.
        :param forbid_code: Code that is forbidden by its syntax, such as `time.sleep($$$)`.
        :param language: The language of that code. Without one, it is that of each file.
        :param exceptions: Globs of the paths in which the patterns are allowed.
        """
        from akinator.rules import authoring, forbidding

        patterns = forbidding.as_typed(
            text=as_list(forbid),
            regex=as_list(forbid_regex),
            code=as_list(forbid_code),
            language=language,
            exceptions=as_list(exceptions),
        )
        return self._write(
            authoring.add,
            title,
            scope=as_list(scope),
            mandates=as_list(mandates),
            from_failure=from_failure,
            patterns=patterns,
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
        forbid: str | Sequence[str] = (),
        forbid_regex: str | Sequence[str] = (),
        forbid_code: str | Sequence[str] = (),
        language: str = "",
        exceptions: str | Sequence[str] = (),
        remove: str | Sequence[str] = (),
        accept: bool = False,
        why: str = "",
        adr: str = "",
    ) -> Recorded:
        """Change a rule's scope or origin, add or remove patterns, or put a draft in force.

        :param rule: The rule, as `07`, `7`, `rule/07` or `CLAUDE.md:42`.
        :param scope: Globs that replace its scope.
        :param from_failure: The failure that introduced it, or the id of the commit that fixed one.
        :param forbid: More text to forbid.
        :param forbid_regex: More regexes to forbid.
        :param forbid_code: More code to forbid.
        :param language: The language of that code.
        :param exceptions: More globs of paths in which the patterns are allowed.
        :param remove: Patterns or exceptions to take out, as they are written.
        :param accept: Put a draft in force.
        :param why: The reason, for the log.
        :param adr: The file of the decision record that explains it.
        """
        from akinator.rules import authoring, forbidding

        patterns = forbidding.as_typed(
            text=as_list(forbid),
            regex=as_list(forbid_regex),
            code=as_list(forbid_code),
            language=language,
            exceptions=as_list(exceptions),
            remove=as_list(remove),
        )
        return self._write(
            authoring.change,
            rule,
            scope=as_list(scope),
            from_failure=from_failure,
            patterns=patterns,
            accept=accept,
            why=why,
            adr=adr,
        )

    def test_rule(self, rule: str, *, last: int = TESTED_COMMITS) -> akinator.RuleProof:
        """Try a rule's patterns on its failure's fix, on past commits and on today's files.

        :param rule: The rule, which may be a draft.
        :param last: How many commits to look at, not counting merges.
        """
        from akinator.rules import proving

        return self._read(proving.prove, rule, last=last)

    def pattern_offers(self, rule: str) -> list[akinator.PatternOffer]:
        """Suggest tested patterns from the lines that the fix of a rule's failure removed.

        :param rule: The rule. If it has patterns already, none is suggested.
        """
        from akinator.rules import offers

        return self._read(offers.offers, rule)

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
        from akinator.rules.failures import blaming

        return self._write(blaming.caused, rule, failure, undo=undo)

    def awaiting_evolution(self) -> list[akinator.Debt]:
        """List the rules in force whose failures, or three waivers, nobody has accepted."""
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
        """Accept what a rule has cost so far, until its next failure or three more waivers.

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
