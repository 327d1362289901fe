"""A promoted rule as a Markdown file that a person can review."""

import posixpath
import re
from collections.abc import Sequence

import msgspec

from akinator.formats.markdown.editing import compose
from akinator.formats.new_text import exact_text
from akinator.model import ids
from akinator.playbook.book import Book
from akinator.playbook.cases import PlaybookCase
from akinator.playbook.definition import Definition
from akinator.playbook.entries import as_data
from akinator.playbook.situations import spell_time

_MAX_STEM = 64
# Files with these names are not read as rules.
_RESERVED_STEMS = ("readme", "index")
_MARKUP_IN_CELL = r"[\\`*\[\]<>|&]"


def free_stem(book: Book, wanted: str) -> str:
    """Return a name like the wanted one that is no rule's yet, in the ledger or in the runtime."""
    taken = {*_RESERVED_STEMS, *(rule.definition.id for rule in book.rules)}
    for document in book.ctx.docs.rules():
        taken.add(ids.short(document.id).lower())
        taken.add(posixpath.basename(document.file).removesuffix(".md").lower())

    base = ids.slug(wanted, _MAX_STEM)
    stem = base
    number = 1
    while stem in taken:
        number += 1
        stem = f"{base}-{number}"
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
    """Stage a rule's file, and return the rule's id.

    :param remarks: Paragraphs for the reviewer.
    :param sources: The cases to list in a table.
    """
    # Redacting a secret would change what the condition means, so it is refused instead.
    exact_text(definition.when, "`when`")
    fields = {
        "status": status,
        "supersedes": [ids.short(rule) for rule in supersedes],
        # The file's `status` takes the place of `mode`.
        "playbook": as_data(msgspec.structs.replace(definition, mode="")),
    }
    diagnosis, intent, preset = definition.answer
    paragraphs = [
        f"# Answer {diagnosis} with {intent}",
        "Where `playbook.when` holds and each feature is inside `playbook.cap`, this rule "
        f"diagnoses `{diagnosis}` and recommends `{intent}` with the preset `{preset}`.",
        *remarks,
    ]
    if sources:
        paragraphs += ["## Source cases", _table(sources, list(definition.envelope))]
    file = f"{book.ctx.config.folders.rules}/{stem}.md"
    book.ctx.write.create(file, compose(fields, "\n\n".join(paragraphs)))
    return ids.qualified("rule", stem)


def _table(sources: Sequence[PlaybookCase], features: list[str]) -> str:
    header = ["Case", "Entity", "At", "Outcome", *features]
    rows = [header, ["---"] * len(header)]
    rows += [_row(case, features) for case in sources]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _row(case: PlaybookCase, features: list[str]) -> list[str]:
    situation = case.situation
    entity = re.sub(_MARKUP_IN_CELL, r"\\\g<0>", situation.entity)
    at = spell_time(situation.at).replace(".000Z", "Z")
    outcome = "verified" if case.is_verified else f"first taken for {case.answer.diagnosis}"
    values = {name: f"{value:.4g}" for name, value in situation.features.items()}
    return [case.id, entity, at, outcome, *(values.get(name, "") for name in features)]
