"""Compares a demand with a ban. They conflict when doing as the one says is doing what the other forbids.

Three questions each give a fit from 0 to 1: is it the same thing, is there a case that both speak of, and do both
insist? The score is their product, so one doubt may leave a conflict standing where two do not.
"""

from akinator.conflicts.grammar import sameness
from akinator.conflicts.grammar.sameness import NARROWER, Fit
from akinator.conflicts.grammar.stances import CASES, SOME
from akinator.conflicts.grammar.types import CERTAIN, FIRM, FLOOR, Force, Stance, Terms, Verdict
from akinator.conflicts.grammar.vocabulary import Vocabulary

_OTHER_CASE = "they name different cases"
_WANTS = {Force.ALLOWED: "allows", Force.SOFT: "prefers"}
_REJECTS = {Force.ALLOWED: "waives", Force.SOFT: "discourages"}


def compare(demand: Stance, ban: Stance, words: Vocabulary) -> Verdict | None:
    shared = ban.terms & demand.terms
    if not shared or (
        demand.force == Force.ALLOWED and (ban.force <= Force.SOFT or (demand.excess and ban.mild))
    ):
        return None
    if demand.rival and _reversed(demand, ban):
        topic = _topic(ban.thing | demand.thing | (ban.rival & demand.rival))
        return Verdict(
            0.95,
            "preference",
            topic,
            f'one prefers "{demand.says}" and the other has that preference reversed',
        )
    score, doubt = sameness.fit(demand, ban, shared, words)
    if not score or _excepted(ban, demand) or _excepted(demand, ban) or _swapped(demand, ban):
        return None
    for fit, why in (_meeting(demand, ban, words), _insistence(demand, ban)):
        score, doubt = score * fit, doubt or why
    if score < FLOOR:
        if (
            demand.shaky
            or ban.shaky
            or (shared <= words.common and not ban.head == demand.head != "")
        ):
            return None
        score = FLOOR
    if ban.force <= Force.SOFT or (ban.unless and ban.unless != SOME):
        score = min(score, FIRM - 0.01)
    reason = _reason(demand, ban, shared) + (
        f", though {doubt}" if doubt and score < CERTAIN else ""
    )
    return Verdict(score, "polarity", _topic((ban.thing | {ban.action}) & shared or shared), reason)


def _reason(demand: Stance, ban: Stance, shared: Terms) -> str:
    wants, rejects = _WANTS.get(demand.force, "requires"), _REJECTS.get(ban.force, "forbids")
    if demand.action not in shared and shared.isdisjoint(demand.thing):
        return f'one {rejects} "{ban.says}" and the other counts on it'
    banned = "it" if ban.says.lower() == demand.says.lower() else f'"{ban.says}"'
    return f'one {wants} "{demand.says}" and the other {rejects} {banned}'


def _topic(terms: Terms) -> str:
    return " ".join(sorted(terms))


def _reversed(demand: Stance, ban: Stance) -> bool:
    """One wants A rather than B, and the other B rather than A."""
    if not _nested(demand.rival, ban.rival):
        return False
    wanted, banned = (it.thing | it.means | it.place | ({it.action} - {""}) for it in (demand, ban))
    ours, theirs = demand.purpose | demand.when, ban.purpose | ban.when
    return (_nested(wanted, banned) or ban.head == demand.head != "") and (
        ours <= theirs or theirs <= ours
    )


def _nested(ours: Terms, theirs: Terms) -> bool:
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def _excepted(one: Stance, other: Stance) -> bool:
    """Whether the other speaks of the very case that the one makes an exception for."""
    return bool(one.unless) and not one.unless.isdisjoint(other.terms - one.terms)


def _swapped(demand: Stance, ban: Stance) -> bool:
    """Whether they run in opposite directions: "A calls B" agrees with "B never calls A"."""
    if demand.action != ban.action or not (demand.actor and ban.actor):
        return False
    pairs = ((demand, ban), (ban, demand))
    return all((one.actor - one.thing) & (other.thing | other.place) for one, other in pairs)


def _meeting(demand: Stance, ban: Stance, words: Vocabulary) -> Fit:
    """How surely there is a case that both speak of."""
    banned_in, wanted_in = ban.case - demand.terms, demand.case - ban.terms
    absolute = demand.force == Force.ABSOLUTE and not demand.unless
    if not banned_in:
        return _within_ban(demand, ban, narrower=bool(wanted_in), absolute=absolute)
    puts = ban.action in words.producing and not ban.actor and not ban.settings
    if ban.place - demand.terms and (
        ban.rival or puts or ban.place <= words.vague
    ):  # "never store it in the repository"
        return (0.35 if demand.place else 0.55), "the ban is only about where"
    if not wanted_in:  # "always X" against "never X in backfills"
        if "which" in banned_in:
            return 0.55, NARROWER
        is_near = demand.case or ban.case & demand.terms
        return (
            0.88 if absolute else 0.8 if is_near and banned_in <= words.common else 0.6
        ), NARROWER
    excepting = demand.unless or ban.unless
    if any(
        getattr(ban, role) - demand.terms and getattr(demand, role) - ban.terms for role in CASES
    ):
        takes_it_in = wanted_in <= words.common and not (
            excepting or ban.when
        )  # "all changes" and "hotfixes"
        return (0.35 if not demand.sweeping else 0.85 if takes_it_in else 0.65), _OTHER_CASE
    # One names a place and the other a purpose, say, and nothing keeps a case from having both.
    if "which" in banned_in or excepting:
        return 0.5, _OTHER_CASE
    return (
        0.85 if absolute else 0.5 if ban.when or demand.when or ban.force < Force.PLAIN else 0.75
    ), _OTHER_CASE


def _within_ban(demand: Stance, ban: Stance, *, narrower: bool, absolute: bool) -> Fit:
    """The ban covers all of the demand's case, so only the room that it leaves can save them."""
    if (
        ban.unless
        and demand.means
        and not absolute
        and ban.head in demand.thing - demand.names | {""}
    ):
        return 0.6, "the demand may only say how"
    if absolute or not narrower:
        return (0.95 if narrower else 1.0), ""
    if ban.unless:
        uncovered = (ban.unless == SOME or demand.force == Force.SOFT) and not demand.when
        return (0.85 if uncovered else 0.6), "the exception may cover it"
    if ban.force <= Force.SOFT and not ban.case:
        special = demand.when or (
            ban.rival and demand.force > Force.SOFT and len(demand.purpose) < 2
        )
        return (0.68 if special else 0.85), "the demand may be the rare case"
    return 0.9, ""


def _insistence(demand: Stance, ban: Stance) -> Fit:
    absolute = demand.force == Force.ABSOLUTE
    if demand.excess:
        return (
            0.5 if ban.unless or ban.excess or ban.rival else 0.85
        ), "one allows it only now and then"
    if ban.force == Force.ALLOWED:
        return (0.9 if absolute else 0.6), "one only makes it optional"
    if ban.excess:
        return (0.9 if absolute and demand.sweeping else 0.5), "the ban is only on excess"
    if demand.force == ban.force == Force.SOFT and not (demand.rival or ban.rival):
        return 0.6, "both leave room"
    weaker = min(demand.force, ban.force)
    return (1.0 if weaker == Force.ABSOLUTE else 0.98 if weaker == Force.PLAIN else 0.95), ""
