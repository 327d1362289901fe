"""Compare a demand with a ban. They clash when the one asks for what the other forbids.

Three questions each give a fit from 0 to 1: is it the same thing, is there a case that both speak
of, and do both insist? The score is their product, so a conflict may survive one doubt but not two.
"""

from akinator.conflicts.comparison import sameness, scores
from akinator.conflicts.comparison.clash import CERTAIN, NO_DOUBT, POSSIBLE, Clash, StanceFit
from akinator.conflicts.comparison.sameness import NARROWER_BAN
from akinator.conflicts.grammar.claims import (
    RELATIVE_CLAUSE,
    UNNAMED_EXCEPTION,
    Force,
    Stance,
    Terms,
)
from akinator.conflicts.grammar.vocabulary import Vocabulary

_OTHER_CASE = "they name different cases"
_WANTS = {Force.ALLOWED: "allows", Force.SOFT: "prefers"}
_REJECTS = {Force.ALLOWED: "waives", Force.SOFT: "discourages"}


def compare(demand: Stance, ban: Stance, words: Vocabulary) -> Clash | None:
    """Return why a demand and a ban cannot both hold, if so."""
    shared = ban.terms & demand.terms
    if not shared or _ban_tolerates(demand, ban):
        return None
    if _is_reversed_preference(demand, ban):
        topic = _topic(ban.thing | demand.thing | (ban.rival & demand.rival))
        reason = f'one prefers "{demand.says}" and the other has that preference reversed'
        return Clash(scores.PREFERENCE_REVERSED, "preference", topic, reason)

    same_thing = sameness.fit(demand, ban, words)
    if not same_thing.score or _agree(demand, ban):
        return None
    same_case = _same_case(demand, ban, words)
    insistence = _insistence(demand, ban)
    score = same_thing.score * same_case.score * insistence.score
    if score < POSSIBLE:
        if not _is_worth_counting(demand, ban, words):
            return None
        score = POSSIBLE
    if ban.force <= Force.SOFT or (ban.unless and ban.unless != UNNAMED_EXCEPTION):
        score = min(score, scores.MOST_FOR_BAN_WITH_ROOM)

    reason = _reason(demand, ban, shared)
    doubt = same_thing.doubt or same_case.doubt or insistence.doubt
    if doubt and score < CERTAIN:
        reason += f", though {doubt}"
    banned = shared & (ban.thing | {ban.action})
    return Clash(score, "polarity", _topic(banned or shared), reason)


def _reason(demand: Stance, ban: Stance, shared: Terms) -> str:
    wants = _WANTS.get(demand.force, "requires")
    rejects = _REJECTS.get(ban.force, "forbids")
    if demand.action not in shared and shared.isdisjoint(demand.thing):
        return f'one {rejects} "{ban.says}" and the other counts on it'
    if ban.says.lower() == demand.says.lower():
        return f'one {wants} "{demand.says}" and the other {rejects} it'
    return f'one {wants} "{demand.says}" and the other {rejects} "{ban.says}"'


def _topic(terms: Terms) -> str:
    return " ".join(sorted(terms))


def _ban_tolerates(demand: Stance, ban: Stance) -> bool:
    """Return whether the demand is a mere "may", and the ban has room for that."""
    if demand.force != Force.ALLOWED:
        return False
    return ban.force <= Force.SOFT or (demand.excess and ban.mild)


def _is_worth_counting(demand: Stance, ban: Stance, words: Vocabulary) -> bool:
    """Return whether a pair with several doubts is still a weaker match."""
    if demand.shaky or ban.shaky:
        return False
    return _have_same_head(demand, ban) or not ban.terms & demand.terms <= words.common


def _have_same_head(demand: Stance, ban: Stance) -> bool:
    return bool(ban.head) and ban.head == demand.head


def _is_reversed_preference(demand: Stance, ban: Stance) -> bool:
    """Return whether one wants A rather than B, and the other B rather than A."""
    if not _are_nested(demand.rival, ban.rival):
        return False
    if not (_are_nested(_preferred(demand), _preferred(ban)) or _have_same_head(demand, ban)):
        return False
    ours = demand.purpose | demand.when
    theirs = ban.purpose | ban.when
    return ours <= theirs or theirs <= ours


def _preferred(stance: Stance) -> Terms:
    """Return the terms that can make up one half of a preference."""
    return sameness.named_terms(stance) | stance.place


def _are_nested(ours: Terms, theirs: Terms) -> bool:
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def _agree(demand: Stance, ban: Stance) -> bool:
    """Return whether an exception or a direction reconciles two stances on the same thing."""
    if _excepts(ban, demand) or _excepts(demand, ban):
        return True
    # "A calls B" agrees with "B never calls A".
    return demand.action == ban.action and _acts_on(demand, ban) and _acts_on(ban, demand)


def _excepts(one: Stance, other: Stance) -> bool:
    """Return whether the one makes an exception for the very case that the other speaks of."""
    return bool(one.unless) and not one.unless.isdisjoint(other.terms - one.terms)


def _acts_on(one: Stance, other: Stance) -> bool:
    """Return whether the one acts on the other's actor."""
    return bool((other.actor - other.thing) & (one.thing | one.place))


def _same_case(demand: Stance, ban: Stance, words: Vocabulary) -> StanceFit:
    """Return how surely there is a case that both speak of."""
    only_banned_in = ban.case - demand.terms
    only_wanted_in = demand.case - ban.terms
    if not only_banned_in:
        return _demand_within_ban(demand, ban, is_narrower=bool(only_wanted_in))
    if _only_bans_a_place(demand, ban, words):
        doubt = "the ban is only about where"
        if demand.place:
            return StanceFit(scores.BANNED_PLACE_OTHER_DEMANDED, doubt)
        return StanceFit(scores.BANNED_PLACE_NONE_DEMANDED, doubt)
    if not only_wanted_in:
        return StanceFit(_ban_within_demand(demand, ban, words), NARROWER_BAN)
    if _differ_in_one_role(demand, ban):
        return StanceFit(_separate_cases(demand, ban, words), _OTHER_CASE)
    return StanceFit(_crossing_cases(demand, ban), _OTHER_CASE)


def _is_absolute(demand: Stance) -> bool:
    return demand.force == Force.ABSOLUTE and not demand.unless


def _demand_within_ban(demand: Stance, ban: Stance, *, is_narrower: bool) -> StanceFit:
    """Score "use X in tests" against "never X", which only room in the ban can reconcile."""
    if _may_only_say_how(demand, ban):
        return StanceFit(scores.DEMAND_MAY_ONLY_SAY_HOW, "the demand may only say how")
    if not is_narrower:
        return StanceFit(NO_DOUBT)
    if _is_absolute(demand):
        return StanceFit(scores.ABSOLUTE_DEMAND_WITHIN_BAN)
    if ban.unless:
        doubt = "the exception may cover it"
        # A routine demand is no "unless necessary", and a mere preference is no exception at all.
        if not demand.when and (ban.unless == UNNAMED_EXCEPTION or demand.force == Force.SOFT):
            return StanceFit(scores.DEMAND_MISSED_BY_EXCEPTION, doubt)
        return StanceFit(scores.DEMAND_MAY_BE_THE_EXCEPTION, doubt)
    if ban.force <= Force.SOFT and not ban.case:
        doubt = "the demand may be the rare case"
        has_one_purpose = demand.force > Force.SOFT and len(demand.purpose) <= 1
        if demand.when or (ban.rival and has_one_purpose):
            return StanceFit(scores.DEMAND_MAY_BE_RARE_CASE, doubt)
        return StanceFit(scores.DEMAND_WITHIN_SOFT_BAN, doubt)
    return StanceFit(scores.DEMAND_WITHIN_BAN)


def _may_only_say_how(demand: Stance, ban: Stance) -> bool:
    """Return whether the demand may say how to do a thing in the case that the ban excepts."""
    if not ban.unless or not demand.means or _is_absolute(demand):
        return False
    return not ban.head or ban.head in demand.thing - demand.names


def _only_bans_a_place(demand: Stance, ban: Stance, words: Vocabulary) -> bool:
    """Return whether the ban is on where a thing is put: "never store it in the repository"."""
    if ban.place <= demand.terms:
        return False
    if ban.rival or ban.place <= words.vague:
        return True
    return ban.action in words.producing and not ban.actor and not ban.settings


def _ban_within_demand(demand: Stance, ban: Stance, words: Vocabulary) -> float:
    """Score "always X" against "never X in backfills"."""
    only_banned_in = ban.case - demand.terms
    if RELATIVE_CLAUSE in only_banned_in:
        return scores.BAN_NARROWED_BY_RELATIVE_CLAUSE
    if _is_absolute(demand):
        return scores.BAN_WITHIN_ABSOLUTE_DEMAND
    share_a_case = demand.case or ban.case & demand.terms
    if share_a_case and only_banned_in <= words.common:
        return scores.BAN_BARELY_NARROWER
    return scores.BAN_WITHIN_DEMAND


def _differ_in_one_role(demand: Stance, ban: Stance) -> bool:
    """Return whether each names an actor, place, purpose or condition that the other lacks."""
    roles = (
        (demand.actor, ban.actor),
        (demand.place, ban.place),
        (demand.purpose, ban.purpose),
        (demand.when, ban.when),
    )
    return any(wanted - ban.terms and banned - demand.terms for wanted, banned in roles)


def _separate_cases(demand: Stance, ban: Stance, words: Vocabulary) -> float:
    """Score "X for orders" against "never X for refunds"."""
    if not demand.sweeping:
        return scores.SEPARATE_CASES
    # "All changes" takes in "hotfixes", since it is so general a word.
    is_general = demand.case - ban.terms <= words.common
    if is_general and not (demand.unless or ban.unless or ban.when):
        return scores.ALL_CASES_TAKE_IN_BANNED_CASE
    return scores.ALL_CASES_BESIDE_BANNED_CASE


def _crossing_cases(demand: Stance, ban: Stance) -> float:
    """Score "X for orders" against "never X in jobs". Nothing keeps a job from having orders."""
    if demand.unless or ban.unless or RELATIVE_CLAUSE in ban.case - demand.terms:
        return scores.CROSSING_CASES_WITH_ROOM
    if _is_absolute(demand):
        return scores.CROSSING_CASES_ABSOLUTE_DEMAND
    if ban.when or demand.when or ban.force < Force.PLAIN:
        return scores.CROSSING_CASES_WITH_ROOM
    return scores.CROSSING_CASES


def _insistence(demand: Stance, ban: Stance) -> StanceFit:
    """Return how surely neither gives way to the other."""
    if demand.excess:
        doubt = "one allows it only now and then"
        if ban.unless or ban.excess or ban.rival:
            return StanceFit(scores.RARE_LEAVE_AGAINST_LOOSE_BAN, doubt)
        return StanceFit(scores.RARE_LEAVE_AGAINST_FLAT_BAN, doubt)
    if ban.force == Force.ALLOWED:
        doubt = "one only makes it optional"
        if demand.force == Force.ABSOLUTE:
            return StanceFit(scores.WAIVER_AGAINST_ABSOLUTE_DEMAND, doubt)
        return StanceFit(scores.WAIVER_AGAINST_DEMAND, doubt)
    if ban.excess:
        doubt = "the ban is only on excess"
        if demand.force == Force.ABSOLUTE and demand.sweeping:
            return StanceFit(scores.EXCESS_BANNED_ALL_DEMANDED, doubt)
        return StanceFit(scores.ONLY_EXCESS_BANNED, doubt)
    if demand.force == ban.force == Force.SOFT and not (demand.rival or ban.rival):
        return StanceFit(scores.BOTH_SIDES_ARE_SOFT, "both leave room")
    weaker = min(demand.force, ban.force)
    if weaker == Force.ABSOLUTE:
        return StanceFit(NO_DOUBT)
    if weaker == Force.PLAIN:
        return StanceFit(scores.WEAKER_SIDE_IS_PLAIN)
    return StanceFit(scores.WEAKER_SIDE_IS_SOFT)
