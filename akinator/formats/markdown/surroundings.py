"""What each block stands under: its heading, or the line that leads in to its list."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.formats.markdown import directives
from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.sentences import is_label, sentences, statements

# Each item repeats its heading, so an endless one would cost without bound.
_HEADING_LENGTH = 200


class Surroundings(NamedTuple):
    """The heading or lead-in over a block, and what it makes of a list item that has no verb."""

    heading: str = ""
    commands: bool = False
    lists_conventions: bool = False
    # A heading further up that says only "do not".
    prohibition: str = ""

    def within(self, text: str) -> "Surroundings":
        """Return the surroundings under a further heading or lead-in."""
        text = text[-_HEADING_LENGTH:]
        commands = directives.commands_its_items(text)
        if self.prohibition and not commands:
            # The "Do NOT" stays in the heading, or the items would turn into their opposite.
            heading = f"{self.prohibition.rstrip(':')}: {text}"
            return Surroundings(heading, commands=True, prohibition=self.prohibition)
        is_order_with_list = text.endswith(":") and directives.is_firm(text)
        return Surroundings(
            text,
            commands=commands or is_order_with_list,
            lists_conventions=directives.lists_conventions(text),
            prohibition=text if commands and directives.is_prohibition(text) else "",
        )


class PlacedBlock(NamedTuple):
    """A block, what it stands under, and whether it introduces the list that follows it."""

    block: Block
    surroundings: Surroundings
    leads_in: bool


class _Level(NamedTuple):
    """An open heading with its level, or an open lead-in with the depth of its items."""

    depth: int
    surroundings: Surroundings


def placed(blocks: Sequence[Block]) -> Iterator[PlacedBlock]:
    """Yield each block with its surroundings."""
    headings = [_Level(0, Surroundings())]
    lead_ins: list[_Level] = []

    def innermost() -> Surroundings:
        return (lead_ins or headings)[-1].surroundings

    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            lead_ins.clear()
            _close(headings, from_depth=block.depth)
            yield PlacedBlock(block, innermost(), leads_in=False)
            headings.append(_Level(block.depth, innermost().within(block.text)))
            continue
        _close(lead_ins, from_depth=block.depth + 1)
        lead_in = _lead_in(block, following)
        yield PlacedBlock(block, innermost(), leads_in=bool(lead_in))
        if lead_in and following:
            _close(lead_ins, from_depth=following.depth)
            lead_ins.append(_Level(following.depth, innermost().within(lead_in)))


def _close(levels: list[_Level], from_depth: int) -> None:
    while levels and levels[-1].depth >= from_depth:
        levels.pop()


def _lead_in(block: Block, following: Block | None) -> str:
    """Return the sentence with which a block introduces the items after it, if it does."""
    if following is None or following.kind != "item" or not block.lines:
        return ""
    is_parent = following.depth > block.depth
    # A label typed right below an item, with no empty line, is part of that item to Markdown.
    ends_with_stray_line = len(block.lines) > 1 and block.lines[-1].flush
    if not is_parent and not ends_with_stray_line:
        return ""
    groups = statements(block.lines)
    if not groups or (not is_parent and len(groups) == 1):
        return ""
    text = list(sentences(groups[-1]))[-1].text
    if block.kind == "item" and is_parent and not text.endswith(":"):
        leads_in = directives.is_prohibition(text)
    else:
        leads_in = is_label(text)
    return text if leads_in else ""
