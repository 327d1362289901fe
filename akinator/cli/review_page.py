"""A review as Markdown. The ledger's text stays text: never a link, image, mention or HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence

from akinator.conflicts.report import Conflict, grouped
from akinator.formats.markdown import code
from akinator.model.results import clipped, command, counted
from akinator.review.review import Citing, Governing, Review
from akinator.review.rule_changes import RuleChange, Version
from akinator.review.trust import Widening
from akinator.store.gaps import describe_gaps

# This limits the lists that only inform. What widens trust or changes a rule is never cut short.
_ITEMS_LISTED = 30
_TEXT_LENGTH = 2000
_TITLE_LENGTH = 300
_SHORT_COMMIT_LENGTH = 12
_DATE_LENGTH = len("2027-01-31")

_MARKUP = re.compile(
    r"""
      (?P<span> `(?<!``) [^`]+ `(?!`) )
    | (?P<address> \w+://\S+ | www\.\S+ | (?<!\w)@[\w/-]+ )
    | [\\`*\[\]<>&~$]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore is markup only at the edge of a word
    """,
    re.VERBOSE,
)


def page(review: Review) -> str:
    """Return the Markdown for a pull request. Empty sections are left out."""
    sections = {
        "Could not be read": [f"- {_text(line)}" for line in describe_gaps(review.gaps)],
        "Widens trust": [line for widening in review.trust for line in _widening(widening)],
        "Statements that this change makes stale": _stale(review),
        "Removed from the ledger": [
            f"- {_code(loss.file)}: {_text(loss.cause)} To restore it: {_code(loss.restore)}"
            for loss in review.losses
        ],
        "Rule changes": [line for change in review.rules for line in _rule_change(change)],
        "New conflicts": _conflicts(review),
        "Rules and lessons that govern the changed files": _capped(
            [_governing(record) for record in review.governing]
        ),
        "Decisions that cite changed rules": [
            line for citing in review.cited_by for line in _citing(citing)
        ],
    }
    parts = ["## Ledger review", " ".join(_summary(review))]
    for title, lines in sections.items():
        if lines:
            parts += [f"### {title}", "\n".join(lines).strip()]
    return "\n\n".join(parts) + "\n"


def _summary(review: Review) -> Iterator[str]:
    """Yield the sentences of the first paragraph. On a partial view, none says "nothing"."""
    commit = review.commit[:_SHORT_COMMIT_LENGTH]
    yield f"{counted(review.changed_files, 'file')} changed since {_code(review.base)} ({commit})."
    is_whole = not review.gaps
    if not is_whole:
        yield "**Part of the ledger could not be read, so this review is incomplete.**"
    if review.trust:
        yield f"**Trust widens in {counted(len(review.trust), 'place')}.**"
    elif is_whole:
        yield "Nothing widens trust."
    if review.stale:
        yield f"**It makes {counted(len(review.stale), 'statement')} stale.**"
    if review.rules:
        yield f"{counted(len(review.rules), 'rule')} changed."
    elif is_whole:
        yield "No rule changed."
    if review.conflicts:
        yield f"**{counted(len(grouped(review.conflicts)), 'new conflict')}.**"
    elif is_whole:
        yield "No new conflict."


def _text(text: str) -> str:
    """Return text on one line, with nothing left in it that a code host would act on."""
    inert = _MARKUP.sub(_disarmed, clipped(text, _TEXT_LENGTH))
    return " ".join(inert.split())


def _disarmed(markup: re.Match[str]) -> str:
    if markup["span"]:
        # Nothing inside a code span is active.
        return markup["span"]
    if markup["address"]:
        # A backslash would not stop a code host from making a link or a mention of it.
        return f" {_code(markup['address'])} "
    return f"\\{markup[0]}"


def _code(text: str) -> str:
    return code.span(" ".join(text.split()))


def _codes(texts: Iterable[str]) -> str:
    return ", ".join(map(_code, texts))


def _capped(items: list[str]) -> list[str]:
    if len(items) <= _ITEMS_LISTED:
        return items
    rest = len(items) - _ITEMS_LISTED
    return [*items[:_ITEMS_LISTED], f"- and {rest:,} more, which `--json` lists"]


def _widening(widening: Widening) -> Iterator[str]:
    label = f"**{_text(widening.kind)}**"
    if widening.id:
        label += f" {_code(widening.id)}"
    yield f"- {label}: {_text(widening.text)}"

    is_log_line = bool(widening.role)
    if widening.why:
        heading = "Why" if is_log_line else "Detail"
        yield f"  - {heading}: {_text(widening.why)}"
    if is_log_line:
        place = _code(f"{widening.file}:{widening.line}")
        place += f", by {_text(widening.by)} as {_text(widening.role)}"
    else:
        place = _code(widening.file)
    if widening.refs:
        place += f", about {_codes(widening.refs)}"
    yield f"  - In {place}"


def _stale(review: Review) -> list[str]:
    lines = _capped(
        [f"- {_code(f'{each.file}:{each.line}')} {_text(each.message)}" for each in review.stale]
    )
    if any(finding.edit for finding in review.stale):
        patch = command("check", "--since", review.base, "--diff")
        lines.append(f"\nFor a patch, run {_code(patch)}.")
    return lines


def _rule_change(change: RuleChange) -> Iterator[str]:
    latest = change.after or change.before
    assert latest
    yield f"#### {change.change.capitalize()}: {_code(change.id)} {_text(latest.title)}\n"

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
        yield f"- Replay: {_text(change.replay)}"
        yield from (f"  - Note: {_text(note)}" for note in change.replay_notes)

    before, after = _mandates_to_compare(change)
    if before != after:
        yield from _diff(before, after)
    elif has_both_sides and facts == former_facts:
        yield "- Its text changed; it states no mandate to compare."
    yield ""


def _facts(version: Version) -> dict[str, str]:
    return {
        "Id": _code(version.id),
        "Title": _text(version.title),
        "File": _code(version.file),
        "Status": _text(version.status),
        "Superseded by": _codes(version.successors),
        "Scope": _scope(version),
        "Enforcement": _codes(version.enforcement),
        "Caused": _codes(version.caused),
    }


def _scope(version: Version) -> str:
    if version.scope:
        return _codes(version.scope)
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
    fence = code.fence("\n".join(lines))
    yield f"\n{fence}diff"
    yield from (" ".join(line.splitlines()) for line in lines)
    yield fence


def _conflicts(review: Review) -> list[str]:
    lines = _capped([_conflict(group) for group in grouped(review.conflicts)])
    listing = ("conflicts", "--since", review.base)
    if review.conflicts:
        lines.append(f"\nFor the ways to settle them, run {_code(command(*listing))}.")
    if review.possible_conflicts:
        weaker = counted(review.possible_conflicts, "weaker match", "weaker matches")
        lines.append(f"\nTo see {weaker}, run {_code(command(*listing, '--possible'))}.")
    return lines


def _conflict(group: list[Conflict]) -> str:
    """Return one item for a disagreement, however many pairs of rules repeat it."""
    first, *repeats = group
    rules = " and ".join(map(_code, first.rules))
    reason = _text(first.reason).rstrip(".")
    item = f"- {rules} both govern {_code(first.example_path)}: {reason}."
    if repeats:
        item += f" The same disagreement comes {counted(len(repeats), 'more time')}."
    for side in first.mandates:
        place = _code(f"{side.file}:{side.line}")
        item += f"\n  - {place} {_text(side.text)}"
    return item


def _governing(record: Governing) -> str:
    where = "everywhere"
    if record.scope:
        where = _codes(record.files)
        if unnamed := record.count - len(record.files):
            where += f" and {unnamed:,} more"
    return f"- {_code(record.id)} {_text(clipped(record.title, _TITLE_LENGTH))} ({where})"


def _citing(citing: Citing) -> Iterator[str]:
    yield f"- {_code(citing.rule)}"
    for decision in citing.decisions:
        what = _text(clipped(decision.what, _TITLE_LENGTH))
        date = decision.at[:_DATE_LENGTH]
        yield f"  - {_code(decision.id)} {what} ({_text(decision.by)}, {date})"
    if earlier := citing.count - len(citing.decisions):
        yield f"  - and {earlier:,} earlier: {_code(command('graph', citing.rule))}"
