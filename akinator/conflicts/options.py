"""Offer what a person can do about a conflict, as commands to paste."""

from typing import NamedTuple

from akinator.conflicts.report import Conflict
from akinator.conflicts.sides import Side
from akinator.formats.scope import globs
from akinator.formats.scope.overlap import example
from akinator.model import ids
from akinator.model.results import command
from akinator.sources.registry import BY_NAME

_WHY = ("--why", "<reason>")


class Settlement(NamedTuple):
    """One way to settle a conflict. Words in angle brackets are the person's to fill in."""

    name: str
    command: str


def options(conflict: Conflict, *, alone: bool = True) -> list[Settlement]:
    """Return the ways to settle a conflict: narrow a scope, replace both rules, or dismiss it.

    :param alone: Whether it is the only match between its two rules.
    """
    if conflict.within_one_file:
        return [dismissal(conflict, alone=alone)]
    replacement = Settlement("replace both", command("evolve", *map(ids.short, conflict.rules)))
    offered = [replacement, dismissal(conflict, alone=alone)]
    if narrowing := _narrowing(conflict):
        offered.insert(0, narrowing)
    return offered


def dismissal(conflict: Conflict, *, alone: bool) -> Settlement:
    """Return the command that dismisses a conflict, and no other match between its rules."""
    arguments = [ids.short(rule) for rule in conflict.rules]
    if not alone:
        arguments += ["--match", conflict.match]
    return Settlement("dismiss it", command("conflicts", "dismiss", *arguments, *_WHY))


def confirmation(conflict: Conflict) -> Settlement:
    """Return the command that makes a weaker match a conflict."""
    rules = [ids.short(rule) for rule in conflict.rules]
    arguments = [*rules, "--match", conflict.match, *_WHY]
    return Settlement("confirm it", command("conflicts", "confirm", *arguments))


def _narrowing(conflict: Conflict) -> Settlement | None:
    """Return the command that narrows the wider of the two scopes, if either can be set."""
    # The scope of a shared guide is the folder that it lies in.
    movable = [side for side in conflict.mandates if not BY_NAME[side.source].is_shared]
    if not movable:
        return None
    wider = min(movable, key=_shortest_folder)
    one, other = conflict.mandates
    opponent = other if wider is one else one
    scope = _globs_clear_of(wider, opponent) or ["<glob>"]
    return Settlement(
        "narrow a scope", command("rule", "set", ids.short(wider.rule), "--scope", *scope, *_WHY)
    )


def _shortest_folder(side: Side) -> int:
    return min(len(folder) for folder in globs.prefixes(side.scope))


def _globs_clear_of(side: Side, opponent: Side) -> list[str]:
    """Return the globs of a side's scope that match nothing in the opponent's."""
    clear = [glob for glob in side.scope if example([glob], opponent.scope) is None]
    # The command line would read a leading dash as an option.
    return [glob for glob in clear if not glob.startswith("-")]
