"""Tell which matches are new since a git ref.

Each match of today is judged again on the old files, so those need no search of their own.
"""

from akinator.conflicts.comparison.compare import strongest
from akinator.conflicts.matches import Match
from akinator.conflicts.rulebook import Rulebook
from akinator.conflicts.search.book import MandateRef
from akinator.conflicts.sides import Confirmed, Side
from akinator.model.documents import Rule
from akinator.store.context import Context


def new_since(ctx: Context, base: Context, current: list[Match]) -> list[Match]:
    """Return the matches that did not stand, or stood more weakly, in an earlier ledger."""
    if not current:
        return []
    past = _PastRules(ctx, base)
    return [match for match in current if not past.had(match)]


class _PastRules:
    """The rules as they were, in which the mandates of today can be looked up."""

    def __init__(self, ctx: Context, base: Context) -> None:
        today = ctx.docs.rules()
        self._book = Rulebook(base)
        self._confirmed = Confirmed(ctx)
        self._files = _earlier_files(today, self._book.rules)
        self._mandates: dict[Side, MandateRef | None] = {}
        self._unchanged: set[str] = set()
        # With another vocabulary, the same text may claim something else.
        if ctx.config.vocabulary == base.config.vocabulary:
            self._unchanged = {
                rule.file for rule in today if self._book.rules.get(rule.file) == rule
            }

    def had(self, match: Match) -> bool:
        """Return whether the match stood then too, undismissed and in no lower tier."""
        book = self._book
        is_unchanged = match.one.file in self._unchanged and match.other.file in self._unchanged
        # A confirmed match may have been a weaker one then, so it is judged again.
        if is_unchanged and not self._confirmed.covers(match.one, match.other):
            return not book.dismissed.covers(match.one, match.other)
        one = self._mandate(match.one)
        other = self._mandate(match.other)
        if one is None or other is None or not book.overlap(one, other):
            return False
        if book.dismissed.covers(book.side(one), book.side(other)):
            return False
        clash = strongest(book.claims(one), book.claims(other), book.parser.words)
        if clash:
            clash = book.weighed(clash, one, other)
        return clash is not None and (clash.certain or not match.clash.certain)

    def _mandate(self, side: Side) -> MandateRef | None:
        if side not in self._mandates:
            self._mandates[side] = self._find(side)
        return self._mandates[side]

    def _find(self, side: Side) -> MandateRef | None:
        """Return the mandate that had the same text, if possible under the same heading."""
        file = self._files.get(side.file)
        if file is None:
            return None
        mandates = self._book.mandates(file)
        same_text = [number for number, old in enumerate(mandates) if old.text == side.text]
        if not same_text:
            return None
        same_heading = [number for number in same_text if mandates[number].heading == side.heading]
        return MandateRef(file, (same_heading or same_text)[0])


def _earlier_files(today: list[Rule], old: dict[str, Rule]) -> dict[str, str]:
    """Return the file that each rule had. One that was moved is known by its id or its words."""
    files = {rule.file for rule in today}
    gone = [rule for file, rule in old.items() if file not in files]
    by_id = {rule.id: rule for rule in gone}
    by_digest = {rule.digest: rule for rule in gone}
    earlier_files = {}
    for rule in today:
        earlier = old.get(rule.file) or by_id.get(rule.id) or by_digest.get(rule.digest)
        if earlier is None and rule.stated_in:
            # It was adopted since, from a line that was there already.
            earlier = old.get(rule.stated_in[0].file)
        if earlier:
            earlier_files[rule.file] = earlier.file
    return earlier_files
