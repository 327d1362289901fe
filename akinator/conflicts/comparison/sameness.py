"""Judge how surely what a ban names is what a demand asks for.

The ban's *anchor* is the one term that it is most about: its head noun, or else its verb.
"""

from akinator.conflicts.comparison import scores
from akinator.conflicts.comparison.clash import NO_DOUBT, UNRELATED, StanceFit
from akinator.conflicts.grammar.claims import Force, Stance, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

NARROWER_BAN = "the ban is narrower"
_OTHER_THING = "they may mean different things"
_OTHER_ACTION = "they may mean different actions"
_NO_FIT = StanceFit(UNRELATED)


def fit(demand: Stance, ban: Stance, words: Vocabulary) -> StanceFit:
    """Return how well the two match, by how much of the ban's wording the demand has."""
    anchor = ban.head or ban.action or min(ban.means)
    telling = (ban.terms & demand.terms) - words.common
    if anchor not in demand.terms:
        return _without_anchor(demand, ban, telling)
    if not (ban.thing <= demand.terms and ban.means <= demand.terms):
        return _with_part_of_thing(demand, ban, anchor, telling, words)
    if ban.action and ban.action not in demand.terms:
        return StanceFit(_with_other_verb(demand, ban, telling, words), _OTHER_ACTION)
    return _FullOverlap(demand, ban, anchor, words).fit()


def named_terms(stance: Stance) -> Terms:
    """Return the terms of a stance's verb, thing and means."""
    terms = stance.thing | stance.means
    if stance.action:
        return terms | {stance.action}
    return terms


def _without_anchor(demand: Stance, ban: Stance, telling: Terms) -> StanceFit:
    if not telling:
        return _NO_FIT
    if ban.action in demand.heads:
        if demand.thing <= ban.terms:
            return StanceFit(scores.SAME_VERB_BAN_ADDS_OBJECT, NARROWER_BAN)
        return StanceFit(scores.SAME_VERB_OTHER_OBJECT, _OTHER_THING)
    if telling & (ban.thing | ban.means) & {demand.head, demand.action}:
        return StanceFit(scores.DEMAND_ONLY_QUALIFIES_BANNED_THING, _OTHER_THING)
    return _NO_FIT


def _with_part_of_thing(
    demand: Stance, ban: Stance, anchor: str, telling: Terms, words: Vocabulary
) -> StanceFit:
    is_one_sort = anchor in demand.heads and demand.thing <= ban.terms and not ban.means
    if is_one_sort and demand.action in (ban.action, ""):
        return StanceFit(_one_sort_banned(demand, ban, telling, words), NARROWER_BAN)
    if len(ban.terms & demand.terms) > 1:
        return StanceFit(scores.THINGS_PARTLY_ALIKE, _OTHER_THING)
    # With only the head in common they are two things: "the row lock" and "the table lock".
    if telling and anchor != demand.head:
        return StanceFit(scores.THINGS_PARTLY_ALIKE, _OTHER_THING)
    return _NO_FIT


def _one_sort_banned(demand: Stance, ban: Stance, telling: Terms, words: Vocabulary) -> float:
    """Score "log every request" against "never log health requests"."""
    if ban.action == demand.action:
        if demand.sweeping and demand.action and demand.case <= ban.terms:
            return scores.ONE_SORT_BANNED_ALL_DEMANDED
        # Nobody who asks for tests means the flaky ones too.
        is_special_sort = ban.code or ban.thing & words.pejorative
        if demand.force == Force.ABSOLUTE and telling and not is_special_sort:
            return scores.ONE_SORT_BANNED_ALWAYS_DEMANDED
    if telling:
        return scores.ONE_SORT_OF_TELLING_THING_BANNED
    return scores.ONE_SORT_OF_COMMON_THING_BANNED


def _with_other_verb(demand: Stance, ban: Stance, telling: Terms, words: Vocabulary) -> float:
    """Score two verbs, which can mean one act only if both just put the thing to use."""
    demand_uses = not demand.action or demand.action in words.producing
    if demand_uses and ban.action in words.producing:
        way = ban.place | ban.means
        # To "inject secrets as variables" is to "pass secrets through variables".
        if way and way in (demand.place, demand.means) and ban.head == demand.head:
            return scores.OTHER_VERB_SAME_WAY
        is_plain_use = not way and not demand.action and demand.terms <= ban.terms
        if is_plain_use and telling and len(ban.thing) > 1:
            return scores.PLAIN_USE_OF_BANNED_THING
    if telling:
        return scores.OTHER_VERB_SAME_THING
    return UNRELATED


class _FullOverlap:
    """A demand that has every word of a ban. Does it ask for that, or only mention it?"""

    def __init__(self, demand: Stance, ban: Stance, anchor: str, words: Vocabulary) -> None:
        self._demand = demand
        self._ban = ban
        self._anchor = anchor
        self._words = words
        self._banned = named_terms(ban)
        self._asked = demand.thing | demand.means | demand.heads
        self._same_verb = not demand.action or demand.action in ban.terms
        # The demand's thing has words that the ban lacks. A language does not count, nor does a
        # kind of the banned thing, as a password is of a secret.
        self._has_detail = any(
            anchor not in words.broader.get(term, ())
            for term in demand.thing - ban.terms - words.languages
        )

    def fit(self) -> StanceFit:
        """Return the first doubt that applies."""
        doubt = self._doubt_on_word() or self._doubt_on_action() or self._doubt_on_thing()
        if doubt:
            return doubt
        if self._has_detail or not self._same_verb:
            return StanceFit(scores.SAME_THING_WITH_MORE_DETAIL)
        return StanceFit(NO_DOUBT)

    def _doubt_on_word(self) -> StanceFit | None:
        """Return a doubt if the anchor may have another meaning in the demand."""
        demand = self._demand
        anchor = self._anchor
        # `require` is not "requirements".
        if self._ban.code and anchor not in demand.names | demand.heads and " " not in anchor:
            return StanceFit(scores.BANNED_CODE_AS_PLAIN_WORD, _OTHER_THING)
        # `scan` is not the last word of "security scans", even where the vocabulary equates them.
        if self._ban.code and self._is_part_of_plain_phrase():
            return StanceFit(scores.BANNED_CODE_AS_PLAIN_WORD, _OTHER_THING)
        # `input()` is not `@Input()`, though the two have one term.
        if anchor == demand.head and self._are_spelled_apart():
            return StanceFit(scores.BANNED_CODE_SPELLED_OTHERWISE, _OTHER_THING)
        if len(self._banned) != 1 or anchor not in self._words.common:
            return None
        # One common word is often short for something that the page said earlier.
        is_head = anchor == demand.head or anchor in demand.heads - demand.place - demand.means
        if is_head and self._ban.code and demand.code:
            return None
        if is_head and self._same_verb and not self._has_detail:
            return StanceFit(scores.SAME_COMMON_WORD, _OTHER_THING)
        if anchor in demand.heads:
            return StanceFit(scores.COMMON_WORD_IN_OTHER_USE, _OTHER_THING)
        return _NO_FIT

    def _are_spelled_apart(self) -> bool:
        """Return whether both heads are code, and differ in letter case or in a sigil."""
        wanted = self._demand.code
        banned = self._ban.code
        return wanted != banned and wanted.lstrip("@").lower() == banned.lstrip("@").lower()

    def _is_part_of_plain_phrase(self) -> bool:
        """Return whether a ban's only word is, in the demand, one of several that are no names."""
        demand = self._demand
        if " " in self._ban.says or demand.names or demand.action:
            return False
        return " " in demand.says and " " not in self._anchor

    def _doubt_on_action(self) -> StanceFit | None:
        """Return a doubt if the demand may do something else than the ban forbids."""
        demand = self._demand
        action = self._ban.action
        if self._anchor not in self._asked and action not in demand.heads:
            return StanceFit(scores.BANNED_THING_ONLY_MENTIONED, _OTHER_THING)
        uses_it = demand.action in self._words.producing or self._anchor in demand.means
        if not self._same_verb and not uses_it:
            # "Document globals" against "avoid globals"
            return StanceFit(scores.BANNED_THING_HANDLED_NOT_USED, _OTHER_ACTION)
        if action and action != demand.action and self._has_detail and action not in demand.means:
            if self._banned <= demand.thing and not self._banned <= self._words.common:
                return StanceFit(scores.BANNED_ACT_NAMED_IN_THING, _OTHER_ACTION)
            return StanceFit(scores.BANNED_ACT_ONLY_MENTIONED, _OTHER_ACTION)
        return None

    def _doubt_on_thing(self) -> StanceFit | None:
        """Return a doubt if the banned thing is not the demand's own thing."""
        demand = self._demand
        ban = self._ban
        if not ban.action and self._anchor in demand.place - demand.thing:
            # "Keep it in a global" against "no globals"
            if demand.action in ("store", "wrap", "") and ban.force >= Force.PLAIN:
                return StanceFit(scores.KEPT_IN_BANNED_PLACE, _OTHER_THING)
            return StanceFit(scores.ACTS_IN_BANNED_PLACE, _OTHER_THING)
        names_verb = ban.action or demand.action in self._banned
        if not names_verb and not self._banned <= self._asked | demand.place:
            return StanceFit(scores.BANNED_WORDS_SCATTERED, _OTHER_THING)
        if ban.force <= Force.SOFT and self._is_special_use():
            # A reserve about pointers says little about one sort of them, or one use.
            return StanceFit(scores.SOFT_BAN_AGAINST_SPECIAL_USE, _OTHER_THING)
        if self._has_detail and self._anchor not in demand.heads:
            # "Use Lombok annotations" against "avoid Lombok"
            if self._is_distinctive():
                return StanceFit(scores.BANNED_NAME_QUALIFIES_THING, _OTHER_THING)
            return StanceFit(scores.BANNED_WORD_QUALIFIES_THING, _OTHER_THING)
        return None

    def _is_special_use(self) -> bool:
        """Return whether the demand is for one sort of the banned thing, or for one use of it."""
        demand = self._demand
        if demand.sweeping or self._anchor in demand.means:
            return False
        if not self._same_verb:
            return True
        if self._has_detail and (demand.rival or not self._ban.rival):
            return True
        return self._anchor not in demand.thing | demand.place | {demand.action}

    def _is_distinctive(self) -> bool:
        """Return whether the ban's words mean the same wherever they stand, as a name does."""
        anchor = self._anchor
        if anchor in self._ban.names and (anchor in self._demand.names or " " in anchor):
            return True
        return len(self._banned) > 1 and not self._banned <= self._words.common
