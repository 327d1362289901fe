"""How surely what a ban names is what a demand asks for."""

from akinator.conflicts.grammar.types import Force, Stance, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

Fit = tuple[float, str]  # from 0 to 1, and the doubt if there is one

NARROWER = "the ban is narrower"
_OTHER_THING = "they may mean different things"
_OTHER_ACTION = "they may mean different actions"


def fit(demand: Stance, ban: Stance, shared: Terms, words: Vocabulary) -> Fit:
    core = ban.thing | ban.means
    anchor = ban.head or ban.action or min(ban.means)
    telling = shared - words.common
    if anchor not in demand.terms:
        if telling and ban.action in demand.heads:
            return (0.6, NARROWER) if demand.thing <= ban.terms else (0.3, _OTHER_THING)
        return (0.3 if telling & core & {demand.head, demand.action} else 0.0), _OTHER_THING
    if not core <= demand.terms:
        if (
            anchor in demand.heads
            and demand.thing <= ban.terms
            and demand.action in (ban.action, "")
            and not ban.means
        ):
            return _one_kind(demand, ban, bool(telling), words), NARROWER
        siblings = anchor == demand.head and len(shared) == 1  # "the row lock" and "the table lock"
        return (0.3 if (telling or len(shared) > 1) and not siblings else 0.0), _OTHER_THING
    if ban.action and ban.action not in demand.terms:
        return _other_verb(demand, ban, bool(telling), words), _OTHER_ACTION
    return _whole(demand, ban, anchor, words)


def _one_kind(demand: Stance, ban: Stance, telling: bool, words: Vocabulary) -> float:
    """The ban is on one kind of the thing: "log every request" against "never log health requests"."""
    if ban.action == demand.action:
        if demand.sweeping and demand.action and demand.case <= ban.terms:
            return 0.8
        if (
            demand.force == Force.ABSOLUTE
            and telling
            and not (ban.thing & words.pejorative or ban.code)
        ):
            return 0.78
    return 0.5 if telling else 0.3


def _other_verb(demand: Stance, ban: Stance, telling: bool, words: Vocabulary) -> float:
    """To "inject secrets as variables" is to "pass secrets through variables": the rest must leave no doubt."""
    if ban.action in words.producing and (not demand.action or demand.action in words.producing):
        way = ban.place | ban.means
        if way and way in (demand.place, demand.means) and ban.head == demand.head:
            return 0.85
        if (
            not (way or demand.action)
            and len(ban.thing) > 1
            and telling
            and demand.terms <= ban.terms
        ):
            return 0.8
    return 0.35 if telling else 0.0


def _whole(demand: Stance, ban: Stance, anchor: str, words: Vocabulary) -> Fit:
    """The demand holds every word that the ban names. Is that what it asks for, or only something that it mentions?"""
    named = ban.thing | ban.means | ({ban.action} - {""})
    extra = [
        it
        for it in demand.thing - ban.terms - words.languages
        if anchor not in words.broader.get(it, ())
    ]
    same_verb = not demand.action or demand.action in ban.terms
    asked = demand.thing | demand.means | demand.heads
    if ban.code and anchor not in demand.names | demand.heads and " " not in anchor:
        return 0.3, _OTHER_THING  # `require` is not "requirements"
    if len(named) == 1 and anchor in words.common:
        # One common word is often short for something that the page said earlier.
        is_head = anchor == demand.head or anchor in demand.heads - demand.place - demand.means
        if not (ban.code and demand.code and is_head):
            return (
                0.88
                if same_verb and is_head and not extra
                else 0.3
                if anchor in demand.heads
                else 0
            ), _OTHER_THING
    if anchor not in asked and ban.action not in demand.heads:
        return 0.4, _OTHER_THING
    if not same_verb and demand.action not in words.producing and anchor not in demand.means:
        return 0.5, _OTHER_ACTION  # "document globals" against "avoid globals"
    if ban.action and ban.action != demand.action and extra and ban.action not in demand.means:
        return (0.75 if named <= demand.thing and not named <= words.common else 0.5), _OTHER_ACTION
    if (
        anchor in demand.place - demand.thing and not ban.action
    ):  # "keep it in a global" against "no globals"
        return (
            0.85 if demand.action in ("store", "wrap", "") and ban.force >= Force.PLAIN else 0.5
        ), _OTHER_THING
    if not named <= asked | demand.place and not (ban.action or demand.action in named):
        return 0.6, _OTHER_THING
    is_special = (
        not same_verb
        or (extra and (demand.rival or not ban.rival))
        or anchor not in demand.thing | demand.place | {demand.action}
    )
    if (
        is_special
        and ban.force <= Force.SOFT
        and not demand.sweeping
        and anchor not in demand.means
    ):
        return (
            0.65,
            _OTHER_THING,
        )  # a reserve about pointers says little about one sort of them, or one use
    if anchor not in demand.heads and extra:  # "use Lombok annotations" against "avoid Lombok"
        is_name = anchor in ban.names and (anchor in demand.names or " " in anchor)
        return (
            0.85 if is_name or (len(named) > 1 and not named <= words.common) else 0.55
        ), _OTHER_THING
    return (0.89 if extra or not same_verb else 1.0), ""
