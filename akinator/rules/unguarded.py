"""The failures that a superseded rule's patterns stopped, and its successors' do not."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.model.documents import Failure, Rule
from akinator.model.errors import Fault, Refusal
from akinator.model.results import command
from akinator.patterns.loosening import loosenings
from akinator.rules.chains import heirs_in_force
from akinator.rules.listing import name_of
from akinator.rules.proving import FailureProof, prove_on_fix, stops
from akinator.rules.violations import failures_behind
from akinator.store.context import Context


class Unguarded(NamedTuple):
    """A failure that may come back. `text` says why, and `next_command` is what to do about it.

    It `is_proven` unless the rules could not be tried on the failure's fix.
    """

    failure: Failure
    text: str
    next_command: str
    is_proven: bool


def unguarded(ctx: Context, old: Rule, successors: Sequence[str]) -> list[Unguarded]:
    """Return the failures behind a rule that it stopped, and that no rule in its place stops."""
    if not old.forbid:
        return []
    heirs = heirs_in_force(ctx, successors)
    if not heirs:
        return []
    # A rule that forbids all that the old one did needs no trial.
    if any(_forbids_as_much(heir, old) for heir in heirs):
        return []
    fixed = [failure for failure in failures_behind(ctx, old) if failure.commits.fix]
    return [found for failure in fixed if (found := _if_unguarded(ctx, failure, old, heirs))]


def _forbids_as_much(heir: Rule, old: Rule) -> bool:
    return not any(loosenings(old, heir))


def _if_unguarded(ctx: Context, failure: Failure, old: Rule, heirs: list[Rule]) -> Unguarded | None:
    old_proof = _tried(ctx, old, failure)
    if old_proof.untested:
        return _untried(failure, heirs, old_proof.untested)
    if not stops(old_proof):
        return None
    proofs = [_tried(ctx, heir, failure) for heir in heirs]
    if any(map(stops, proofs)):
        return None
    for proof in proofs:
        if proof.untested:
            return _untried(failure, heirs, proof.untested)
    verb = "does" if len(heirs) == 1 else "do"
    text = f"{old.id} stopped {failure.id}, and {_named(heirs)} {verb} not."
    return Unguarded(failure, text, _next_command(heirs[0]), is_proven=True)


def _tried(ctx: Context, rule: Rule, failure: Failure) -> FailureProof:
    try:
        return prove_on_fix(ctx, rule, failure)
    except (Fault, Refusal) as error:
        # This is only advice, so the supersession must not depend on git.
        return FailureProof(failure=failure.id, fix=failure.commits.fix, untested=error.cause)


def _untried(failure: Failure, heirs: list[Rule], why: str) -> Unguarded:
    text = f"{_named(heirs)} could not be tried on {failure.id}: {why.rstrip('.')}."
    return Unguarded(failure, text, _next_command(heirs[0]), is_proven=False)


def _named(rules: list[Rule]) -> str:
    return " and ".join(rule.id for rule in rules)


def _next_command(heir: Rule) -> str:
    # `rule test` refuses a rule that has no pattern.
    if not heir.forbid:
        return command("rule", "set", name_of(heir), "--forbid", "<text>")
    return command("rule", "test", name_of(heir))
