"""A review as Markdown. The ledger's text stays text: never a link, image, mention or HTML."""

from collections.abc import Iterator, Sequence

from akinator.cli import review_stakes
from akinator.cli.inert_markdown import TITLE_LENGTH, capped, code, codes, text
from akinator.conflicts.report import Conflict, grouped
from akinator.formats.markdown.code import fence
from akinator.model.results import command, counted
from akinator.model.times import date_of
from akinator.review.review import Citing, Review
from akinator.review.rule_changes import RuleChange, Version
from akinator.review.trust import Widening
from akinator.store.gaps import describe_gaps

_SHORT_COMMIT_LENGTH = 12


def page(review: Review, *, can_fold: bool) -> str:
    """Return the Markdown for a pull request. Empty sections are left out.

    :param can_fold: Whether its reader can open a folded list, as nobody can on a terminal.
    """
    sections = {
        "Could not be read": [f"- {text(line)}" for line in describe_gaps(review.gaps)],
        "Violations": review_stakes.findings(review.violations),
        "Reverted changes that come back": review_stakes.findings(review.returned),
        "Statements that this change makes stale": review_stakes.stale(review),
        "Rules and lessons that govern the changed files": review_stakes.scoped(review),
        "Past failures in the changed files": review_stakes.past_failures(review),
        "Widens trust": [line for widening in review.trust for line in _widening(widening)],
        "Removed from the ledger": [
            f"- {code(loss.file)}: {text(loss.cause)} To restore it: {code(loss.restore)}"
            for loss in review.losses
        ],
        "Rule changes": [line for change in review.rules for line in _rule_change(change)],
        "New conflicts": _conflicts(review),
        "Decisions that cite changed rules": [
            line for citing in review.cited_by for line in _citing(citing)
        ],
    }
    parts = ["## Ledger review", " ".join(_summary(review))]
    for title, lines in sections.items():
        if lines:
            parts += [f"### {title}", "\n".join(lines).strip()]
    parts += review_stakes.everywhere(review, can_fold=can_fold)
    return "\n\n".join(parts) + "\n"


def _summary(review: Review) -> Iterator[str]:
    """Yield the sentences of the first paragraph. On a partial view, none says "nothing"."""
    commit = review.commit[:_SHORT_COMMIT_LENGTH]
    yield f"{counted(review.changed_files, 'file')} changed since {code(review.base)} ({commit})."
    is_whole = not review.gaps
    if not is_whole:
        yield "**Part of the ledger could not be read, so this review is incomplete.**"
    yield from _alarms(review)
    if review.trust:
        yield f"**Trust widens in {counted(len(review.trust), 'place')}.**"
    elif is_whole:
        yield "Nothing widens trust."
    if review.rules:
        yield f"{counted(len(review.rules), 'rule')} changed."
    elif is_whole:
        yield "No rule changed."
    if review.conflicts:
        yield f"**{counted(len(grouped(review.conflicts)), 'new conflict')}.**"
    elif is_whole:
        yield "No new conflict."


def _alarms(review: Review) -> Iterator[str]:
    if errors := sum(finding.severity == "error" for finding in review.violations):
        yield f"**It has {counted(errors, 'violation')}.**"
    if certain := sum(not finding.possible for finding in review.returned):
        yield f"**It brings back {counted(certain, 'reverted change')}.**"
    if review.stale:
        yield f"**It makes {counted(len(review.stale), 'statement')} stale.**"


def _widening(widening: Widening) -> Iterator[str]:
    label = f"**{text(widening.kind)}**"
    if widening.id:
        label += f" {code(widening.id)}"
    yield f"- {label}: {text(widening.text)}"

    is_log_line = bool(widening.role)
    if widening.why:
        heading = "Why" if is_log_line else "Detail"
        yield f"  - {heading}: {text(widening.why)}"
    if is_log_line:
        place = code(f"{widening.file}:{widening.line}")
        place += f", by {text(widening.by)} as {text(widening.role)}"
    else:
        place = code(widening.file)
    if widening.refs:
        place += f", about {codes(widening.refs)}"
    # A note's id is its path, which need not be said twice.
    if place != code(widening.id):
        yield f"  - In {place}"


def _rule_change(change: RuleChange) -> Iterator[str]:
    latest = change.after or change.before
    assert latest
    yield f"#### {change.change.capitalize()}: {code(change.id)} {text(latest.title)}\n"

    facts = _facts(latest)
    former_facts = _facts(change.before or latest)
    has_both_sides = bool(change.before and change.after)
    always_shown = ("Scope",) if has_both_sides else ("Scope", "File", "Status")
    for name, value in facts.items():
        former = former_facts[name]
        if former and former != value:
            yield f"- {name}: {former} → {value or 'none'}"
        elif former != value or name in always_shown:
            yield f"- {name}: {value}"

    if change.replay:
        yield f"- Replay: {text(change.replay)}"
        yield from (f"  - Note: {text(note)}" for note in change.replay_notes)

    before, after = _mandates_to_compare(change)
    if before != after:
        yield from _diff(before, after)
    elif has_both_sides and facts == former_facts:
        yield "- Its text changed; it states no mandate to compare."
    yield ""


def _facts(version: Version) -> dict[str, str]:
    return {
        "Id": code(version.id),
        "Title": text(version.title),
        "File": code(version.file),
        "Status": text(version.status),
        "Superseded by": codes(version.successors),
        "Scope": _scope(version),
        "Enforcement": codes(version.enforcement),
        "Caused": codes(version.caused),
    }


def _scope(version: Version) -> str:
    if version.scope:
        return codes(version.scope)
    return "on request" if version.on_request else "everywhere"


def _mandates_to_compare(change: RuleChange) -> tuple[Sequence[str], Sequence[str]]:
    """Return the mandates before and after.

    A rule that comes into force adds all its mandates, and one that ends takes them all away.
    """
    before: Sequence[str] = ()
    after: Sequence[str] = ()
    if change.before:
        before = change.before.mandates
    if change.after and change.change in ("added", "changed"):
        after = change.after.mandates
    if change.before and change.after and change.before.in_force != change.after.in_force:
        if change.after.in_force:
            return (), after
        return before, ()
    return before, after


def _diff(before: Sequence[str], after: Sequence[str]) -> Iterator[str]:
    kept = set(before) & set(after)
    lines = [f"- {mandate}" for mandate in before if mandate not in kept]
    lines += [f"+ {mandate}" for mandate in after if mandate not in kept]
    if kept:
        lines.append(f"  ({counted(len(kept), 'mandate')} unchanged)")
    marks = fence("\n".join(lines))
    yield f"\n{marks}diff"
    yield from (" ".join(line.splitlines()) for line in lines)
    yield marks


def _conflicts(review: Review) -> list[str]:
    lines = capped([_conflict(group) for group in grouped(review.conflicts)])
    listing = ("conflicts", "--since", review.base)
    if review.conflicts:
        lines.append(f"\nFor the ways to settle them, run {code(command(*listing))}.")
    if review.possible_conflicts:
        weaker = counted(review.possible_conflicts, "weaker match", "weaker matches")
        lines.append(f"\nTo see {weaker}, run {code(command(*listing, '--possible'))}.")
    return lines


def _conflict(group: list[Conflict]) -> str:
    """Return one item for a disagreement, however many pairs of rules repeat it."""
    first, *repeats = group
    rules = " and ".join(map(code, first.rules))
    reason = text(first.reason).rstrip(".")
    item = f"- {rules} both govern {code(first.example_path)}: {reason}."
    if repeats:
        item += f" The same disagreement comes {counted(len(repeats), 'more time')}."
    for side in first.mandates:
        place = code(f"{side.file}:{side.line}")
        item += f"\n  - {place} {text(side.text)}"
    return item


def _citing(citing: Citing) -> Iterator[str]:
    yield f"- {code(citing.rule)}"
    for decision in citing.decisions:
        what = text(decision.what, TITLE_LENGTH)
        date = date_of(decision.at)
        yield f"  - {code(decision.id)} {what} ({text(decision.by)}, {date})"
    if earlier := citing.count - len(citing.decisions):
        yield f"  - and {earlier:,} earlier: {code(command('graph', citing.rule))}"
