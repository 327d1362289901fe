"""A briefing as Markdown."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from akinator.model.documents import Knowledge, Rule
from akinator.model.results import command
from akinator.rules import listing

RULES, KNOWLEDGE, BANS = "Rules", "Knowledge", "Known to fail: do not try these"


class Item(Struct, frozen=True):
    """A record as it is printed. `brief` points to the mandates or the How in place of giving a part of them."""

    record: Rule | Knowledge
    heading: str
    whole: str
    brief: str


def item(record: Rule | Knowledge, doubts: Sequence[str] = ()) -> Item:
    labels = [f"for {', '.join(record.scope)}"] if record.scope else []
    if isinstance(record, Rule):
        heading, detail, name = (
            RULES,
            [f"- {listing.whole(record, it)}" for it in record.mandates],
            "Mandates",
        )
    else:
        heading, detail, name = BANS if record.kind == "ban" else KNOWLEDGE, _how(record), "How"
        detail = [f"How: {detail[0]}"] if len(detail) == 1 else detail and ["How:", *detail]
        labels = [*([] if record.kind in ("lesson", "ban") else [record.kind]), *labels, *doubts]
    label = f" ({'; '.join(labels)})" if labels else ""
    line = f"- [{record.id}] {record.title}{label}\n"
    whole = line + "".join(f"  {it}\n" if it else "\n" for it in detail)
    pointer = f"{line}  {name} left out for length: {command('show', record.id)}\n"
    return Item(record, heading, whole, pointer if len(pointer) < len(whole) else whole)


def _how(knowledge: Knowledge) -> list[str]:
    """As it was typed: in the file, a shell comment has a backslash that keeps it from being a heading."""
    if "\\" not in knowledge.how:
        return knowledge.how.splitlines()
    from akinator.formats.markdown.sections import unescaped

    return list(map(unescaped, knowledge.how.splitlines()))


def section(heading: str) -> str:
    return f"\n## {heading}\n"


def body(printed: Sequence[tuple[str, str]]) -> str:
    """Each (heading, text) under its heading."""
    texts = {
        heading: "".join(text for it, text in printed if it == heading)
        for heading in (RULES, KNOWLEDGE, BANS)
    }
    return "".join(section(heading) + text for heading, text in texts.items() if text)


def footer(left_out: Counter[str], is_terse: bool) -> str:
    if not left_out.total():
        return ""
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
    return f"\nLeft out: {f'{left_out.total():,}' if is_terse else reasons}.\n"
