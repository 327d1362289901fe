"""The first screen: what was read, the few things most worth attention, and what to do next."""

import os
from itertools import chain, filterfalse, zip_longest

from msgspec import Struct

from akinator.checks.builtin import violation
from akinator.checks.catalog import CHECKS
from akinator.checks.check import check
from akinator.model.config import CONFIG_FILE
from akinator.model.debts import Debt
from akinator.model.results import command
from akinator.orient.orient import orient_with
from akinator.orient.stale_debts import is_statement
from akinator.store.areas import TOOL_FOLDERS, guide_kind
from akinator.store.context import Context
from akinator.store.inventory import Inventory, inventory

_MOST_DEBTS = 4
_MOST_SUGGESTIONS = 3
# A search of all the code for old violations can take seconds on every run.
_QUICK_CHECKS = [each for each in CHECKS if each is not violation.CHECK]


class Suggestion(Struct, frozen=True):
    """A command to run next, and what it is for."""

    command: str
    purpose: str


class FirstLook(Struct, frozen=True):
    """A ledger in one screen. `debts` holds the first few of `debt_count` items of `orient`.

    `possible_count` is the number of doubtful statements, which `check` lists on request.
    `other_findings` counts its findings that are neither stale statements nor violations.
    """

    inventory: Inventory
    failures: int = 0
    lessons: int = 0
    debts: list[Debt] = []
    debt_count: int = 0
    suggestions: list[Suggestion] = []
    possible_count: int = 0
    other_findings: int = 0


_CHECK = Suggestion(command("check"), "list what is no longer true")
_CONFLICTS = Suggestion(command("conflicts"), "see each conflict in full")
_ORIENT = Suggestion(command("orient"), "see how to settle each item")
_IMPORT = Suggestion(command("import", "git", "--dry-run"), "find failures in history")
_ADD_RULE = Suggestion(command("rule", "add", "<title>", "--mandate", "<demand>"), "write a rule")
_GRAPH = Suggestion(command("graph"), "see the rules and their past")
_INIT = Suggestion(command("init"), "make a ledger here")


def first_look(ctx: Context) -> FirstLook:
    """Return what a newcomer to this repository should see first."""
    # This may be a home folder, where a search for rule files would take minutes.
    if ctx.location.top is None and not _has_sign_of_ledger(ctx):
        return FirstLook(Inventory({}, []), suggestions=[_INIT, _ADD_RULE])

    findings = check(ctx, possible=True, checks=_QUICK_CHECKS)
    statements = list(filter(is_statement, findings))
    groups = list(orient_with(ctx, statements).by_heading().values())
    # One of each kind comes before a second of any, so that no kind crowds out the others.
    debts = [debt for debt in chain.from_iterable(zip_longest(*groups)) if debt]
    read = inventory(ctx)
    failures = len(ctx.docs.ids("failure"))
    suggestions = _for_debts(debts) + _for_growth(ctx, bool(read.read), bool(failures))
    return FirstLook(
        inventory=read,
        failures=failures,
        lessons=len(ctx.docs.ids("knowledge")),
        debts=debts[:_MOST_DEBTS],
        debt_count=len(debts),
        suggestions=suggestions[:_MOST_SUGGESTIONS],
        possible_count=sum(each.possible for each in statements),
        other_findings=sum(not each.possible for each in filterfalse(is_statement, findings)),
    )


def _has_sign_of_ledger(ctx: Context) -> bool:
    """Return whether the root itself holds settings, a folder of records, or a rule file."""
    known = [CONFIG_FILE, *ctx.config.folders.all(), *TOOL_FOLDERS]
    if any(os.path.exists(ctx.root / path) for path in known):
        return True
    return any(map(guide_kind, os.listdir(ctx.root)))


def _for_debts(debts: list[Debt]) -> list[Suggestion]:
    """Return the commands that show these debts in full."""
    kinds = {debt.kind for debt in debts}
    suggestions = []
    if "untrue" in kinds:
        suggestions.append(_CHECK)
    if "conflict" in kinds:
        suggestions.append(_CONFLICTS)
    if kinds - {"untrue", "conflict"}:
        suggestions.append(_ORIENT)
    return suggestions


def _for_growth(ctx: Context, has_rules: bool, has_failures: bool) -> list[Suggestion]:
    """Return the commands that add what the ledger lacks."""
    suggestions = []
    if not has_failures and ctx.git.head():
        suggestions.append(_IMPORT)
    if has_rules:
        suggestions.append(_GRAPH)
    else:
        suggestions.append(_ADD_RULE)
    return suggestions
