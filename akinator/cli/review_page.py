"""A review as Markdown. Whatever the ledger's text holds, it stays text: no link, image, mention or HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence

from akinator.conflicts.report import Conflict, grouped
from akinator.model.results import clipped, command, counted
from akinator.review.review import Citing, Governing, Review
from akinator.review.rule_changes import RuleChange, Version
from akinator.review.trust import Widening

_LISTED = 30  # of what only informs. What widens trust or changes a rule is never cut short.
_ACTIVE = r"`(?<!``)([^`]+)`(?!`)|(\w+://\S+|www\.\S+|(?<!\w)@[\w/-]+)|[\\`*\[\]<>&~$]|(?<![^\W_])_|_(?![^\W_])"


def page(review: Review) -> str:
    sections = {
        "Widens trust": [line for it in review.trust for line in _widening(it)],
        "Removed from the ledger": [
            f"- {_code(it.file)}: {_loss(it.message)}" for it in review.losses
        ],
        "Rule changes": [line for it in review.rules for line in _rule_change(it)],
        "New conflicts": [*_conflicts(review)],
        "Rules and lessons that govern the changed files": _capped(
            [*map(_governing, review.governing)]
        ),
        "Decisions that cite changed rules": [
            line for it in review.cited_by for line in _citing(it)
        ],
    }
    against = f"{counted(review.changed_files, 'file')} changed since {_code(review.base)} ({review.commit[:12]})."
    parts = ["## Ledger review", f"{against} {_summary(review)}"]
    parts += [
        f"### {title}\n\n" + "\n".join(lines).strip() for title, lines in sections.items() if lines
    ]
    return "\n\n".join(parts) + "\n"


def _summary(review: Review) -> str:
    trust = (
        f"**Trust widens in {counted(len(review.trust), 'place')}.**"
        if review.trust
        else "Nothing widens trust."
    )
    rules = f"{counted(len(review.rules), 'rule') if review.rules else 'No rule'} changed."
    count = len(grouped(review.conflicts))
    return f"{trust} {rules} " + (
        f"**{counted(count, 'new conflict')}.**" if count else "No new conflict."
    )


def _text(text: str) -> str:
    """Code spans are kept, since nothing in them is active. Addresses and mentions become code spans."""

    def inert(match: re.Match[str]) -> str:
        return f" {_code(match[2])} " if match[2] else match[0] if match[1] else f"\\{match[0]}"

    return " ".join(re.sub(_ACTIVE, inert, clipped(text, 2000)).split())


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text or not text.strip() else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"


def _codes(texts: Iterable[str]) -> str:
    return ", ".join(map(_code, texts))


def _capped(lines: list[str]) -> list[str]:
    rest = len(lines) - _LISTED
    return [*lines[:_LISTED], f"- and {rest:,} more, which `--json` lists"] if rest > 0 else lines


def _widening(it: Widening) -> Iterator[str]:
    yield f"- **{_text(it.kind)}**{f' {_code(it.id)}' if it.id else ''}: {_text(it.text)}"
    if it.why:
        yield f"  - {'Why' if it.role else 'Detail'}: {_text(it.why)}"
    about = f", about {_codes(it.refs)}" if it.refs else ""
    who = f", by {_text(it.by)} as {_text(it.role)}" if it.role else ""
    yield f"  - In {_code(f'{it.file}:{it.line}' if it.role else it.file)}{who}{about}"


def _loss(message: str) -> str:
    cause, label, restore = message.partition(" To restore it: ")
    return f"{_text(cause)}{label}{_code(restore)}"


def _scope(version: Version) -> str:
    return _codes(version.scope) or ("on request" if version.on_request else "everywhere")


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


def _rule_change(it: RuleChange) -> Iterator[str]:
    latest = it.after or it.before
    assert latest
    yield f"#### {it.change.capitalize()}: {_code(it.id)} {_text(latest.title)}\n"
    now = _facts(latest)
    then = _facts(it.before) if it.before else now
    for name, value in now.items():
        if then[name] != value:
            yield (
                f"- {name}: {then[name]} → {value or 'none'}"
                if then[name]
                else f"- {name}: {value}"
            )
        elif name == "Scope" or (name in ("File", "Status") and not (it.before and it.after)):
            yield f"- {name}: {value}"
    if it.replay:
        yield f"- Replay: {_text(it.replay)}"
        yield from (f"  - Note: {_text(note)}" for note in it.replay_notes)
    before, after = _compared(it)
    if before != after:
        yield from _diff(before, after)
    elif then == now and it.before and it.after:
        yield "- Its text changed; it states no mandate to compare."
    yield ""


def _compared(it: RuleChange) -> tuple[Sequence[str], Sequence[str]]:
    """A rule that comes into force adds all its mandates, and one that leaves takes them all away."""
    before = it.before.mandates if it.before else ()
    after = it.after.mandates if it.after and it.change in ("added", "changed") else ()
    if it.before and it.after and it.before.in_force != it.after.in_force:
        return ((), after) if it.after.in_force else (before, ())
    return before, after


def _diff(before: Sequence[str], after: Sequence[str]) -> Iterator[str]:
    old, new = set(before), set(after)
    lines = [f"- {it}" for it in before if it not in new] + [
        f"+ {it}" for it in after if it not in old
    ]
    if kept := len(old & new):
        lines.append(f"  ({counted(kept, 'mandate')} unchanged)")
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", "".join(lines))))
    yield from ("", f"{fence}diff", *(" ".join(it.splitlines()) for it in lines), fence)


def _conflicts(review: Review) -> Iterator[str]:
    yield from _capped([*map(_conflict, grouped(review.conflicts))])
    listing = ("conflicts", "--since", review.base)
    if review.conflicts:
        yield f"\nFor the ways to settle them, run {_code(command(*listing))}."
    if review.possible_conflicts:
        weaker = counted(review.possible_conflicts, "weaker match", "weaker matches")
        yield f"\nTo see {weaker}, run {_code(command(*listing, '--possible'))}."


def _conflict(group: list[Conflict]) -> str:
    first = group[0]
    repeats = (
        f" The same disagreement comes {counted(len(group) - 1, 'more time')}." if group[1:] else ""
    )
    head = f"- {' and '.join(map(_code, first.rules))} both govern {_code(first.example_path)}:"
    sides = (f"  - {_code(f'{it.file}:{it.line}')} {_text(it.text)}" for it in first.mandates)
    return "\n".join([f"{head} {_text(first.reason).rstrip('.')}.{repeats}", *sides])


def _governing(it: Governing) -> str:
    more = f" and {it.count - len(it.files):,} more" if it.count > len(it.files) else ""
    return f"- {_code(it.id)} {_text(clipped(it.title, 300))} ({_codes(it.files) + more if it.scope else 'everywhere'})"


def _citing(it: Citing) -> Iterator[str]:
    yield f"- {_code(it.rule)}"
    for decision in it.decisions:
        what = _text(clipped(decision.what, 300))
        yield f"  - {_code(decision.id)} {what} ({_text(decision.by)}, {decision.at[:10]})"
    if rest := it.count - len(it.decisions):
        yield f"  - and {rest:,} earlier: {_code(command('graph', it.rule))}"
