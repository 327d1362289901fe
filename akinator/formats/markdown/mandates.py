"""A rule's mandates: the items under "Mandatory rules", or else its directive sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akinator.formats.markdown import directives
from akinator.formats.markdown.blocks import Block, Line
from akinator.formats.markdown.lead_ins import bare_title
from akinator.formats.markdown.sections import Page, name_of
from akinator.formats.markdown.sentences import is_label, sentences, statements
from akinator.model.documents import Mandate

_HEADING_LENGTH = 200  # each item repeats its heading, so an endless one would cost without bound
_ASIDES = r"(?:table of )?contents|toc|references?|related|see also|(?:additional )?resources|further reading|enforcement"
_ADR_ASIDES = r".*consequences|confirmation|validation|pros and cons.*|.*(?:options|alternatives).*"


class _Context(NamedTuple):
    """The heading or lead-in over a block, and what it makes of a list item that has no verb."""

    heading: str = ""
    commands: bool = False
    lists_conventions: bool = False
    prohibition: str = ""

    def within(self, text: str) -> "_Context":
        """A "Do NOT" further up stays in the heading, or the items under it would turn into their opposite."""
        text = text[-_HEADING_LENGTH:]
        commands = directives.commands_its_items(text)
        if self.prohibition and not commands:
            return _Context(
                f"{self.prohibition.rstrip(':')}: {text}", True, False, self.prohibition
            )
        prohibition = text if commands and directives.is_prohibition(text) else ""
        return _Context(
            text, commands or _leads_to_items(text), directives.lists_conventions(text), prohibition
        )


def _leads_to_items(text: str) -> bool:
    return text.endswith(":") and directives.is_firm(text)


def of_rule(page: Page) -> tuple[Mandate, ...]:
    if stated := _stated(page):
        return tuple(_items(stated))
    return tuple(_directives(_without(page.blocks, _ASIDES))) or _of_title(page)


def of_decision(page: Page) -> tuple[Mandate, ...]:
    """Only a decision record's Decision binds: its context and options are full of what was not chosen."""
    if stated := _stated(page):
        return tuple(_items(stated))
    decision = page.under(
        lambda name: re.fullmatch(r"[\d. ]*(?:the )?(?:decisions?(?: outcome)?|proposal)", name)
    )
    return tuple(_directives(_without(decision, _ADR_ASIDES), decided=True))


def _stated(page: Page) -> list[Block]:
    return page.under(lambda name: re.fullmatch(r"[\W\d]*mandatory rules?", name))


def _of_title(page: Page) -> tuple[Mandate, ...]:
    title = page.title
    text = bare_title(title.text) if title else ""
    return (
        (Mandate(text, title.line),)
        if title and (directives.is_firm(text) or directives.has_modal(text))
        else ()
    )


def _without(blocks: list[Block], asides: str) -> list[Block]:
    kept, level = [], 0
    for block in blocks:
        if block.kind == "heading" and (not level or block.depth <= level):
            level = block.depth if block.depth > 1 and re.fullmatch(asides, name_of(block)) else 0
        if not level:
            kept.append(block)
    return kept


def _in_context(blocks: list[Block]) -> Iterator[tuple[Block, _Context, bool]]:
    """Each block, what it stands under, and whether it introduces the list that follows it."""
    headings: list[tuple[int, _Context]] = [(0, _Context())]
    leads: list[tuple[int, _Context]] = []  # each with the depth of the items that it introduces
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            while headings[-1][0] >= block.depth:
                headings.pop()
            yield block, headings[-1][1], False
            headings.append((block.depth, headings[-1][1].within(block.text)))
            leads.clear()
            continue
        while leads and leads[-1][0] > block.depth:
            leads.pop()
        context = (leads or headings)[-1][1]
        lead = _lead_in(block, following)
        yield block, context, bool(lead)
        if lead and following:
            while leads and leads[-1][0] >= following.depth:
                leads.pop()
            leads.append((following.depth, (leads or headings)[-1][1].within(lead)))


def _lead_in(block: Block, following: Block | None) -> str:
    if not following or following.kind != "item" or not block.lines:
        return ""
    is_parent = following.depth > block.depth
    if not is_parent and not (len(block.lines) > 1 and block.lines[-1].flush):
        return ""
    groups = statements(block.lines)
    if not groups or (not is_parent and len(groups) == 1):
        return ""
    *_, (text, _) = sentences(groups[-1])
    if block.kind == "item" and is_parent and not text.endswith(":"):
        return text if directives.is_prohibition(text) else ""
    return text if is_label(text) else ""


def _items(blocks: list[Block]) -> Iterator[Mandate]:
    """Each list item whole, or each paragraph where there is no list."""
    kind = "item" if any(block.kind == "item" for block in blocks) else "paragraph"
    for block, context, leads in _in_context(blocks):
        text = block.text
        is_only_label = leads and len(block.lines) == 1 and text.count(" ") < 3
        if block.kind == kind and text and not is_only_label:
            yield Mandate(text, block.line, context.heading)


def _directives(blocks: list[Block], *, decided: bool = False) -> Iterator[Mandate]:
    for block, context, leads in _in_context(blocks):
        if block.linked:
            continue
        if block.kind == "cell" or (block.kind == "heading" and len(block.lines) == 1):
            text = bare_title(block.text)
            if (
                directives.is_firm(text)
                and not text.endswith(":")
                and (block.kind == "cell" or block.depth > 1)
            ):
                yield Mandate(text, block.line, context.heading)
            continue
        groups = statements(block.lines)
        for index, group in enumerate(groups):
            if leads and group is groups[-1] and _is_only_label(group):
                continue
            for place, (text, line) in enumerate(sentences(group)):
                opens_item = block.kind == "item" and not index and not place
                if (
                    directives.is_directive(text)
                    or (decided and directives.is_decision(text))
                    or (opens_item and _is_terse_directive(text, context))
                ):
                    yield Mandate(text, line, context.heading)
            if len(group) == 1 and group[0].text.endswith(":") and block.kind != "item":
                context = (
                    context.within(group[0].text)
                    if directives.is_prohibition(group[0].text)
                    else context
                )


def _is_only_label(group: list[Line]) -> bool:
    """Whether a lead-in, like "Test structure" or "You must never:", says nothing without its list."""
    text = group[0].text
    if len(group) > 1 or text.count(" ") > 4 or text.lower().startswith("chosen option"):
        return False
    return text.count(" ") < 3 if text.endswith(":") else not directives.is_firm(text)


def _is_terse_directive(text: str, context: _Context) -> bool:
    if text.endswith((":", "?")):
        return False
    is_terse = 1 <= text.count(" ") < 16
    return context.commands or (
        is_terse and (context.lists_conventions or directives.states_limit(text))
    )
