"""What a person can do about a conflict, as commands to paste. Words in angle brackets are theirs to fill in."""

from akinator.conflicts.report import Conflict
from akinator.conflicts.sides import Side
from akinator.formats.scope import globs
from akinator.formats.scope.overlap import example
from akinator.model import ids
from akinator.model.results import command

_WHY = ("--why", "<reason>")


def options(conflict: Conflict, *, alone: bool = True) -> list[tuple[str, str]]:
    """Each option's name and command. Unless the conflict is `alone` between its rules, the dismissal names it."""
    one, other = map(ids.short, conflict.rules)
    dismiss = (
        "dismiss it",
        command(
            "conflicts",
            "dismiss",
            one,
            other,
            *(() if alone else ("--match", conflict.match)),
            *_WHY,
        ),
    )
    if conflict.mandates[0].file == conflict.mandates[1].file:
        return [dismiss]
    first, second = conflict.mandates
    sides = [(one, first, second), (other, second, first)]
    movable = [it for it in sides if it[1].source != "agents"]  # a guide's scope is its folder
    narrowings = [
        ("narrow a scope", command("rule", "set", name, "--scope", *_clear_of(own, theirs), *_WHY))
        for name, own, theirs in sorted(
            movable, key=lambda it: min(map(len, globs.prefixes(it[1].scope)))
        )[:1]
    ]
    return [*narrowings, ("replace both", command("evolve", one, other)), dismiss]


def _clear_of(own: Side, theirs: Side) -> list[str]:
    """The globs of a scope that stay clear of another scope, if it has any."""
    return [it for it in own.scope if example([it], theirs.scope) is None and it[0] != "-"] or [
        "<glob>"
    ]
