"""A rule's mandates: the items under "Mandatory rules", or else its directive sentences."""

import re
from collections.abc import Iterator, Sequence

from akinator.formats.markdown import directives, tables
from akinator.formats.markdown.blocks import Block, TextLine
from akinator.formats.markdown.examples import with_examples
from akinator.formats.markdown.lead_ins import bare_title
from akinator.formats.markdown.sections import Page, name_of
from akinator.formats.markdown.sentences import sentences, statements, word_count
from akinator.formats.markdown.surroundings import PlacedBlock, Surroundings, placed
from akinator.model.documents import Mandate

# Names of sections.
_MANDATORY = r"[\W\d]*mandatory rules?"
_DECISION = r"[\d. ]*(?:the )?(?:decisions?(?: outcome)?|proposal)"
_ASIDES = (
    r"(?:table of )?contents|toc|references?|related|see also|(?:additional )?resources"
    r"|further reading|enforcement"
)
_DECISION_ASIDES = (
    r".*consequences|confirmation|validation|pros and cons.*|.*(?:options|alternatives).*"
)

# Lengths in words. A longer lead-in says something of its own, and a longer item is prose.
_LABEL_WITH_COLON = 3
_LABEL = 5
_TERSE_ITEM = 16


def of_rule(page: Page) -> tuple[Mandate, ...]:
    """Return the mandates of a rule file."""
    stated = page.under(_MANDATORY)
    if stated:
        return with_examples(page, _listed(stated))
    found = with_examples(page, _directives(_without(page.blocks, _ASIDES)))
    return found or _of_title(page)


def of_decision(page: Page) -> tuple[Mandate, ...]:
    """Return the mandates of a decision record.

    Only its Decision binds: its context and its options are full of what was not chosen.
    """
    stated = page.under(_MANDATORY)
    if stated:
        return with_examples(page, _listed(stated))
    decision = _without(page.under(_DECISION), _DECISION_ASIDES)
    return with_examples(page, _directives(decision, in_decision=True))


def _of_title(page: Page) -> tuple[Mandate, ...]:
    """Return the title as the only mandate, if it gives an order."""
    title = page.title
    if title is None:
        return ()
    text = bare_title(title.text)
    if directives.is_firm(text) or directives.has_modal(text):
        return (Mandate(text, title.line),)
    return ()


def _of_row(row: Sequence[Block], heading: str) -> Mandate:
    return Mandate(tables.row_text(row), row[0].line, heading, tables.orders_text(row))


def _without(blocks: Sequence[Block], asides: str) -> list[Block]:
    """Return the blocks outside the sections with these names. A title is never an aside."""
    kept = []
    # The level of the heading of the aside that is being skipped, or 0 outside of one.
    level = 0
    for block in blocks:
        if block.kind == "heading" and (not level or block.depth <= level):
            is_aside = block.depth > 1 and re.fullmatch(asides, name_of(block))
            level = block.depth if is_aside else 0
        if not level:
            kept.append(block)
    return kept


def _listed(blocks: Sequence[Block]) -> Iterator[Mandate]:
    """Yield each list item and table row whole, and each paragraph where there is no list."""
    has_list = any(block.kind == "item" for block in blocks)
    wanted_kind = "item" if has_list else "paragraph"
    rows = tables.rows(blocks)
    for block, surroundings, leads_in in placed(blocks):
        if block.kind == "cell":
            row = rows[block.line]
            if block is row[0] and not block.is_header and tables.row_text(row):
                yield _of_row(row, surroundings.heading)
            continue
        text = block.text if block.kind == wanted_kind else ""
        is_only_label = leads_in and len(block.lines) == 1 and word_count(text) <= _LABEL_WITH_COLON
        if text and not is_only_label:
            yield Mandate(text, block.line, surroundings.heading, on_lines=block.on_lines)


def _directives(blocks: Sequence[Block], *, in_decision: bool = False) -> Iterator[Mandate]:
    """Yield the sentences, headings and table rows that demand something."""
    rows = tables.rows(blocks)
    for entry in placed(blocks):
        block = entry.block
        if block.kind == "cell":
            row = rows[block.line]
            if block is row[0] and tables.is_directive(row):
                yield _of_row(row, entry.surroundings.heading)
        elif block.linked:
            continue
        elif block.kind == "heading" and len(block.lines) == 1:
            text = bare_title(block.text)
            if block.depth > 1 and directives.is_firm(text) and not text.endswith(":"):
                yield Mandate(text, block.line, entry.surroundings.heading)
        else:
            yield from _directive_sentences(entry, in_decision)


def _directive_sentences(entry: PlacedBlock, in_decision: bool) -> Iterator[Mandate]:
    block, surroundings, leads_in = entry
    groups = statements(block.lines)
    if leads_in and _is_only_label(groups[-1]):
        groups.pop()
    opens_item = block.kind == "item"
    for group in groups:
        for text, line in sentences(group):
            if (
                directives.is_directive(text)
                or (in_decision and directives.is_decision(text))
                or (opens_item and _is_terse_directive(text, surroundings))
            ):
                yield Mandate(text, line, surroundings.heading)
            opens_item = False
        # A "Never:" on a line of its own governs the lines that follow it in the paragraph.
        label = group[0].text
        is_label_line = len(group) == 1 and label.endswith(":") and block.kind != "item"
        if is_label_line and directives.is_prohibition(label):
            surroundings = surroundings.within(label)


def _is_only_label(group: list[TextLine]) -> bool:
    """Return whether a lead-in, like "You must never:", says nothing without its list."""
    text = group[0].text
    if len(group) > 1 or word_count(text) > _LABEL or text.lower().startswith("chosen option"):
        return False
    if text.endswith(":"):
        return word_count(text) <= _LABEL_WITH_COLON
    return not directives.is_firm(text)


def _is_terse_directive(text: str, surroundings: Surroundings) -> bool:
    """Return whether an item with no verb, like "camelCase for variables", demands something."""
    if text.endswith((":", "?")):
        return False
    if surroundings.commands or directives.names_mistake(text, surroundings.heading):
        return True
    if not 1 < word_count(text) <= _TERSE_ITEM:
        return False
    return surroundings.lists_conventions or directives.states_limit(text)
