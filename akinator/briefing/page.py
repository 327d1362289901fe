"""A briefing as Markdown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct, structs

from akinator.briefing.openings import opening
from akinator.formats.markdown.lead_ins import lead_in
from akinator.model.documents import Knowledge, Mandate, Rule
from akinator.model.errors import Refusal
from akinator.model.results import clipped, command
from akinator.rules import listing

RULES = "Rules"
KNOWLEDGE = "Knowledge"
BANS = "Known to fail: do not try these"
UNREADABLE = "unreadable (see `akinator check`)"

LEAST_BUDGET = 100
_LONGEST_TITLE = 120
# A short heading, such as "Do NOT", is safest beside each of its mandates.
_LONGEST_REPEATED_HEADING = 40
_LONGEST_WHOLE_NOTE = 1200
_NOTE_OPENING = 900


class Item(Struct, frozen=True):
    """The two ways to print a record. `brief` points to its mandates or How, and gives no part."""

    record: Rule | Knowledge
    heading: str
    whole: str
    brief: str


class Printed(NamedTuple):
    """An item, and the one of its two texts that there was room for."""

    item: Item
    text: str


def head(title: str, start_id: str, warnings: Sequence[str], budget: int) -> str:
    """Return the title line, and those of the warnings that fit in half of the budget."""
    if budget < LEAST_BUDGET:
        raise Refusal(
            f"a budget of {budget} characters is too small for a briefing",
            f"Give {LEAST_BUDGET} or more.",
        )
    text = f"# {clipped(title, min(_LONGEST_TITLE, budget // 3))}"
    if start_id:
        text += f" (start {start_id})"
    text += "\n"
    for warning in warnings:
        paragraph = f"\nWarning: {warning}\n"
        if len(text) + len(paragraph) <= budget // 2:
            text += paragraph
    return text


def rule_item(rule: Rule) -> Item:
    """Return a rule's item: its title, its scope and its mandates."""
    mandates = []
    for heading, siblings in groupby(rule.mandates, key=attrgetter("heading")):
        mandates += _list_under(heading, rule, list(siblings))
    if rule.origin and len(mandates) == 1 and rule.title.rstrip("…") in mandates[0]:
        # An adopted line is its own title, which an agent need not read twice.
        rule = structs.replace(rule, title=mandates.pop().removeprefix("- "))
    elif mandates == [f"- {rule.title}"]:
        # A rule that was added without a mandate has its title for one.
        mandates = []
    return _item(rule, RULES, _scope_label(rule), "Mandates", mandates)


def _list_under(heading: str, rule: Rule, siblings: Sequence[Mandate]) -> list[str]:
    """Return the lines of the mandates under one heading, which is said once if it is long."""
    lines = []
    opening_words = lead_in(rule.title, heading)
    if len(siblings) == 1 or len(opening_words) <= _LONGEST_REPEATED_HEADING:
        for mandate in siblings:
            lines += _list_item(listing.whole(rule, mandate), rule, mandate)
        return lines
    for mandate in siblings:
        lines += _list_item(mandate.as_typed, rule, mandate)
    return [f"- {opening_words}:", *(f"  {line}".rstrip() for line in lines)]


def _list_item(text: str, rule: Rule, mandate: Mandate) -> list[str]:
    """Return the lines of one mandate, with the code that it leads in to."""
    first, *steps = text.split("\n")
    steps += listing.example_lines(rule, mandate, with_line=True)
    return [f"- {first}", *(f"  {step}".rstrip() for step in steps)]


def knowledge_item(knowledge: Knowledge, doubts: Sequence[str]) -> Item:
    """Return a piece of knowledge's item: its statement, its labels and its How."""
    labels = [*_scope_label(knowledge), *doubts]
    if knowledge.kind not in ("lesson", "ban"):
        labels.insert(0, knowledge.kind)
    how = _how(knowledge).splitlines()
    if len(how) == 1:
        how = [f"How: {how[0]}"]
    elif how:
        how = ["How:", *how]
    heading = BANS if knowledge.kind == "ban" else KNOWLEDGE
    return _item(knowledge, heading, labels, "How", how)


def _how(knowledge: Knowledge) -> str:
    """Return the How. That of a note can run to pages, so a long one is given by its opening."""
    how = knowledge.how
    if not knowledge.is_note or len(how) <= _LONGEST_WHOLE_NOTE:
        return how
    if knowledge.holds_secret:
        # A secret that was cut in two might no longer be recognised.
        how = _redacted(how)
    return f"{opening(how, _NOTE_OPENING)}\n(The rest is in the file.)"


def _redacted(text: str) -> str:
    # Imported on use: the hook would pay for it at every access to a file.
    from akinator.formats.secrets import redact

    return redact(text)


def _scope_label(record: Rule | Knowledge) -> list[str]:
    if not record.scope:
        return []
    return [f"for {', '.join(record.scope)}"]


def _item(
    record: Rule | Knowledge, heading: str, labels: list[str], detail_name: str, detail: list[str]
) -> Item:
    title = record.title
    if isinstance(record, Knowledge):
        title = record.on_lines or title
    first, *steps = title.split("\n")
    line = f"- [{record.id}] {first}"
    if labels:
        line += f" ({'; '.join(labels)})"
    line += "".join(f"\n  {step}" for step in steps)
    whole = f"{line}\n" + "".join(map(_indented, detail))
    pointer = f"{line}\n  {detail_name} left out for length: {command('show', record.id)}\n"
    if record.holds_secret:
        whole = _redacted(whole)
        pointer = _redacted(pointer)
    return Item(record, heading, whole, brief=min(whole, pointer, key=len))


def _indented(line: str) -> str:
    return f"  {line}\n" if line else "\n"


def section(heading: str) -> str:
    """Return the lines that open a section."""
    return f"\n## {heading}\n"


def body(printed: Iterable[Printed]) -> str:
    """Return the texts, each under its heading."""
    by_heading: dict[str, list[str]] = {RULES: [], KNOWLEDGE: [], BANS: []}
    for item, text in printed:
        by_heading[item.heading].append(text)
    return "".join(
        section(heading) + "".join(texts) for heading, texts in by_heading.items() if texts
    )


def noun_for(count: int, noun: str) -> str:
    """Return a noun in the form that follows a count."""
    return noun if count == 1 else f"{noun}s"


def footer(left_out: Counter[str], is_terse: bool) -> str:
    """Return the line that counts what was left out, by reason unless it must be terse."""
    if not left_out.total():
        return ""
    if not is_terse:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
        return f"\nLeft out: {reasons}.\n"
    # However short the briefing, its reader must know that rules may be missing from it.
    if left_out[UNREADABLE]:
        return f"\nLeft out: {left_out.total():,} ({left_out[UNREADABLE]:,} unreadable).\n"
    return f"\nLeft out: {left_out.total():,}.\n"
