"""A promoted rule as a Markdown file that a person can review."""

from collections.abc import Sequence

import msgspec

from akinator.formats.markdown.editing import compose
from akinator.formats.new_text import exact_text
from akinator.model import ids
from akinator.playbook.book import Book
from akinator.playbook.cases import PlaybookCase
from akinator.playbook.definition import Definition
from akinator.playbook.entries import as_data
from akinator.playbook.situations import spelled


def free_stem(book: Book, wanted: str, taken: set[str]) -> str:
    """A name that is no rule's yet, in the ledger or in the runtime. It is added to `taken`."""
    used = {"readme", "index", *taken, *(rule.definition.id for rule in book.rules)}
    for document in book.ctx.docs.rules():
        used |= {
            ids.short(document.id).lower(),
            document.file.rpartition("/")[2].removesuffix(".md").lower(),
        }
    base = ids.slug(wanted, 64)
    stem = next(
        it for n in range(1, len(used) + 2) if (it := base if n == 1 else f"{base}-{n}") not in used
    )
    taken.add(stem)
    return stem


def create(
    book: Book,
    stem: str,
    definition: Definition,
    *,
    status: str,
    supersedes: Sequence[str],
    remarks: Sequence[str],
    sources: Sequence[PlaybookCase] = (),
) -> str:
    """Stage the file, and give the rule's id."""
    exact_text(definition.when, "`when`")
    block = as_data(msgspec.structs.replace(definition, mode=""))
    fields = {
        "status": status,
        "supersedes": [ids.short(it) for it in supersedes],
        "playbook": block,
    }
    diagnosis, intent, preset = definition.answer
    parts = [
        f"# Answer {diagnosis} with {intent}",
        f"Where `playbook.when` holds and each feature is inside `playbook.cap`, this rule diagnoses `{diagnosis}` "
        f"and recommends `{intent}` with the preset `{preset}`.",
        *remarks,
    ]
    if sources:
        parts += ["## Source cases", _table(sources, list(definition.envelope))]
    book.ctx.write.create(
        f"{book.ctx.config.folders.rules}/{stem}.md", compose(fields, "\n\n".join(parts))
    )
    return ids.qualified("rule", stem)


def _table(sources: Sequence[PlaybookCase], features: list[str]) -> str:
    rows = [["Case", "Entity", "At", "Outcome", *features], ["---"] * (4 + len(features))]
    for case in sources:
        situation = case.situation
        values = [
            f"{situation.features[name]:.4g}" if name in situation.features else ""
            for name in features
        ]
        outcome = (
            "verified"
            if case.standing == "verified"
            else f"first taken for {case.answer.diagnosis}"
        )
        entity = "".join(f"\\{char}" if char in "\\`*[]<>|&" else char for char in situation.entity)
        rows.append(
            [case.id, entity, spelled(situation.at).replace(".000Z", "Z"), outcome, *values]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
